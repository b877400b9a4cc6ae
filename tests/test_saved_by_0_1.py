"""Files that release 0.1 saved give the answers that it gave, which are in `answers.json`."""

import json
from pathlib import Path

import pytest

import cdlang

SAVED = Path(__file__).parent / "fixtures" / "saved-0.1"
THEN = json.loads((SAVED / "answers.json").read_text(encoding="utf-8"))


@pytest.mark.parametrize("file", THEN["models"])
def test_a_model_answers_as_it_did(file, tmp_path):
    model, wanted = cdlang.load(SAVED / file), THEN["models"][file]
    model.save(tmp_path / "again.cd")
    exec(model.export(), exported := {})
    for ask in (model, cdlang.load(tmp_path / "again.cd"), exported[model.name]):
        assert {question: ask(question) for question in wanted} == wanted


@pytest.mark.parametrize(
    "file", [x.name for name in THEN["datasets"] for x in SAVED.glob(f"{name}.*")]
)
def test_a_dataset_holds_the_words_that_it_did(file):
    wanted = THEN["datasets"][Path(file).stem]
    reading = f"dataset d from '{SAVED / file}' with split = '{wanted['split']}'"
    run = cdlang.run(f"load d from '{SAVED / file}'" if file.endswith(".cd") else reading)
    dataset = run.scope.dataset("d").in_words()
    rows = {
        part: [[row.question, row.answer] for row in getattr(dataset, part)]
        for part in ("train", "test")
    }
    found = {"split": dataset.split, "memories": dataset.memories, **rows}
    assert json.loads(json.dumps(found)) == wanted
