"""A kernel is compiled again when anything that it depends on changes, and only then."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

CALLEE = """
from cdlang.learning.cds.compiled import helper
OFFSET, FACTOR = {offset}, {factor}

@helper
def scaled(number):
    return number * FACTOR {sign} 1
"""
CALLER = """
import callee
from callee import scaled
from cdlang.learning.cds.compiled import kernel, load_kernels
from cdlang.support.progress import Monitor

@kernel
def entry(number: int) -> int:
    return scaled(number) + callee.OFFSET

load_kernels(Monitor())
print(entry(10), "compiled" if entry.stats.cache_misses else "cached")
"""


@pytest.fixture
def run(tmp_path):
    (tmp_path / "caller.py").write_text(CALLER)
    home = {"HOME": str(tmp_path / "home"), "XDG_CACHE_HOME": str(tmp_path / "home" / "cache")}
    env = {key: value for key, value in os.environ.items() if key != "NUMBA_CACHE_DIR"}
    env |= home | {"PYTHONPATH": str(Path(__file__).parents[2])}

    def run(offset=0, factor=2, sign="+"):
        (tmp_path / "callee.py").write_text(CALLEE.format(offset=offset, factor=factor, sign=sign))
        command = [sys.executable, "-B", tmp_path / "caller.py"]
        ran = subprocess.run(command, env=env, capture_output=True, text=True, check=True)
        return (ran.stdout + ran.stderr).strip()

    return run


def test_a_change_in_another_file_is_seen(run, tmp_path):
    assert run() == "21 compiled"
    assert run(factor=3) == "31 compiled"
    assert run(factor=3, sign="-") == "29 compiled"
    assert run(factor=3, sign="-", offset=100) == "129 compiled"
    assert run(factor=3, sign="-", offset=100) == "129 cached"
    (data,) = tmp_path.glob("__pycache__/*.nbc")
    data.write_bytes(data.read_bytes()[:100])
    assert run(factor=3, sign="-", offset=100) == "129 compiled"


def test_an_install_that_cannot_be_written_to(run, tmp_path):
    """A file where a folder has to be stops even root."""
    (tmp_path / "__pycache__").touch()
    (tmp_path / "home").touch()
    assert run() == "21 compiled"
    (tmp_path / "home").unlink()
    assert (run(), run()) == ("21 compiled", "21 cached")
