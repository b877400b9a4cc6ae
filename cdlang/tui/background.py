"""Work that must not hold up the screen."""

import asyncio
from collections.abc import Callable
from concurrent.futures import Future
from threading import Thread


async def in_background[T](job: Callable[[], T]) -> T:
    """Like `asyncio.to_thread`, except that leaving the program never waits for the job."""
    outcome: Future[T] = Future()
    outcome.set_running_or_notify_cancel()

    def run() -> None:
        try:
            outcome.set_result(job())
        except Exception as error:
            outcome.set_exception(error)

    # Wrapped first, or a quick job's result would overtake the messages that the job posted.
    result = asyncio.wrap_future(outcome)
    Thread(target=run, daemon=True).start()
    return await result
