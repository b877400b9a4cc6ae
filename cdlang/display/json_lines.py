"""Results as lines of JSON."""

import json
import math
from collections.abc import Iterator, Mapping

from cdlang.cd.words import join_words
from cdlang.runtime.model_results import Traced
from cdlang.runtime.results import Record


def json_line(record: Record) -> str | None:
    """The line for a record, if it has one. It is ASCII, so no terminal acts on it."""
    statement, result = record.statement, record.result
    fields = result.fields()
    if fields is None:
        return None
    whole = {"statement": statement.keyword, "line": statement.place.line, **fields}
    line = json.dumps(_finite(whole))
    if isinstance(result, Traced):
        return line.removesuffix("}") + "".join(_subproblems(result))
    return line


def _finite(value: object) -> object:
    """JSON has no NaN and no infinity."""
    if isinstance(value, float):
        return value if math.isfinite(value) else None
    if isinstance(value, Mapping):
        return {key: _finite(item) for key, item in value.items()}
    return [_finite(item) for item in value] if isinstance(value, list | tuple) else value


def _subproblems(result: Traced) -> Iterator[str]:
    """The rest of an open object. They nest too deep for `json.dumps`, which recurses."""
    split, previous = result.model.split, -1
    for depth, trace in result.trace.walk():
        if depth <= previous:
            yield "]}" * (previous - depth + 1) + ", "
        if depth:
            answer = None if trace.answer is None else join_words(trace.answer, split)
            entry = {"question": join_words(trace.question, split), "answer": answer}
            yield json.dumps(entry).removesuffix("}")
        yield ', "subproblems": ['
        previous = depth
    yield "]}" * (previous + 1)
