import os
from pathlib import Path

import pytest

from cdlang.support.errors import CdlangError
from cdlang.support.files import read_text, replacing, writing


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16-le", "utf-16-be", "utf-32-le"])
@pytest.mark.parametrize("named", [None, "cp1252"])
def test_a_mark_declares_the_encoding(tmp_path, encoding, named):
    (tmp_path / "a").write_bytes("\ufeffZoé\r\n語".encode(encoding))
    assert read_text(tmp_path / "a", named) == "Zoé\n語"
    assert read_text(tmp_path / "a", named, newline="") == "Zoé\r\n語"


def test_other_bytes_need_their_encoding_named(tmp_path):
    (tmp_path / "a").write_bytes("x\nZoé €".encode("cp1252"))
    with pytest.raises(CdlangError, match=r'0xE9 after "Zo".*encoding = "cp1252"'):
        read_text(tmp_path / "a")
    assert read_text(tmp_path / "a", "cp1252") == "x\nZoé €"
    for name in ("klingon", "base64", "a\0"):
        with pytest.raises(CdlangError, match="no encoding called"):
            read_text(tmp_path / "a", name)


def test_an_open_stream_is_added_to_and_never_replaced(tmp_path):
    log = tmp_path / "log"
    log.write_text("old\n")
    with log.open("a") as stream:
        (tmp_path / "link").symlink_to(f"/dev/fd/{stream.fileno()}")
        with writing(Path(f"/dev/fd/{stream.fileno()}")) as out:
            out.write(b"one\n")
        with replacing(tmp_path / "link") as draft:
            draft.write_text("two\n")
    assert log.read_text() == "old\none\ntwo\n"


def test_a_named_pipe_is_written_to(tmp_path):
    os.mkfifo(tmp_path / "pipe")
    reader = os.open(tmp_path / "pipe", os.O_RDONLY | os.O_NONBLOCK)
    with writing(tmp_path / "pipe") as out:
        out.write(b"one")
    assert os.read(reader, 9) == b"one"
    os.close(reader)


@pytest.mark.parametrize("name", ["loop", "loop/below", "folder", "missing/a", "n" * 300])
def test_what_cannot_be_written_is_an_error(tmp_path, name):
    (tmp_path / "loop").symlink_to("loop")
    (tmp_path / "folder").mkdir()
    with pytest.raises(CdlangError, match="cannot write"), replacing(tmp_path / name) as draft:
        draft.write_text("x")
    assert len(list(tmp_path.iterdir())) == 2
