import asyncio
import threading

from cdlang.tui.background import in_background


async def test_what_a_quick_job_posts_arrives_before_its_result(monkeypatch):
    start = threading.Thread.start
    monkeypatch.setattr(threading.Thread, "start", lambda thread: (start(thread), thread.join()))
    loop, posted = asyncio.get_running_loop(), []
    await in_background(lambda: loop.call_soon_threadsafe(posted.append, "message"))
    assert posted == ["message"]
