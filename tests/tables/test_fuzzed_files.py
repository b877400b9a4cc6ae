"""Whatever is done to a file, only our own errors come out. CDLANG_FUZZ=N tries N of each."""

import os
from contextlib import suppress
from random import Random
from zipfile import ZipFile

import pytest

from cdlang.models.dataset import Dataset, Example
from cdlang.support.errors import CdlangError
from cdlang.tables.datasets import read_dataset
from cdlang.tables.saving import write_dataset
from tests.models.samples import model_of
from tests.tables.applying import apply_model

FILES = int(os.environ.get("CDLANG_FUZZ", "200"))
SEEDS = {
    ".csv": b'Title\r\nn,question,output,cdlang_role\r\n1,"id a,b","x\ny",test\r\n\r\n2,id 7,,\r\n',
    ".tsv": b'input\toutput\nid "a"\tb\n"id c"\td\n',
    ".jsonl": b'{"input": "id 1", "output": [1, "b"]}\n\n{"input": 2.0, "cdlang_role": "test"}\n',
    ".dat": b"(0)\n2\na b c\nd e\n1\nf g\n",
}
PIECES = [bytes([byte]) for byte in b"\0\xff\r\n\t,;|\"'\\[]{}:( )09"]
PIECES += [b"\xef\xbb\xbf", b"sep=", b"sep= \n", b"\\ud800", b"null", b"input", "語\x85".encode()]


def mutated(data, random):
    for _ in range(random.randint(1, 5)):
        start = random.choice([0, random.randint(0, len(data)), random.randint(0, len(data))])
        stop = start + random.choice([0, 0, 1, 5, 1000])
        data = data[:start] + random.choice([b"", data[start:stop] * 2, *PIECES]) + data[stop:]
    return data


@pytest.mark.parametrize("suffix", SEEDS)
def test_damaged_files(tmp_path, monkeypatch, suffix):
    monkeypatch.setattr(os, "fsync", lambda descriptor: None)
    random, path, model = Random(1), tmp_path / f"in{suffix}", model_of("after_id")
    read = 0
    for _ in range(FILES):
        path.write_bytes(mutated(SEEDS[suffix], random))
        with suppress(CdlangError):
            dataset = read_dataset(path, holdout=0.3)
            read += 1
            write_dataset(dataset, tmp_path / "saved.csv")
        with suppress(CdlangError):
            apply_model(model, path, tmp_path / f"out{suffix}")
        with suppress(CdlangError):
            apply_model(model, path, tmp_path / f"out{suffix}", column=0)
    assert 0 < read < FILES


def test_damaged_workbooks(tmp_path):
    random, path, model = Random(1), tmp_path / "in.xlsx", model_of("after_id")
    write_dataset(Dataset((Example(("id 1",), "1"),)), path)
    with ZipFile(path) as whole:
        parts = {name: whole.read(name) for name in whole.namelist()}
    read = 0
    for _ in range(FILES // 5):
        damaged = random.choice(list(parts))
        with ZipFile(path, "w") as archive:
            for name, part in parts.items():
                archive.writestr(name, mutated(part, random) if name == damaged else part)
        with suppress(CdlangError):
            read += apply_model(model, path, tmp_path / "out.xlsx", "new").rows
    assert 0 < read < FILES // 5
