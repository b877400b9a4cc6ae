"""Results as lines of JSON."""

import json
import math
from collections.abc import Iterator, Mapping
from typing import Any

from cdlang.runtime.results import Record

NESTED = "subproblems"


def json_line(record: Record) -> str | None:
    """The line for a record, if it has one. It is ASCII, so no terminal acts on it."""
    fields = record.fields()
    return None if fields is None else "".join(_pieces(fields))


def _pieces(fields: Mapping[str, Any]) -> Iterator[str]:
    """Subproblems nest too deep for `json.dumps`, which recurses."""
    pending: list[Mapping[str, Any] | str] = [fields]
    while pending:
        item = pending.pop()
        if isinstance(item, str):
            yield item
        elif NESTED not in item:
            yield json.dumps(_finite(item))
        else:
            flat = json.dumps({key: value for key, value in item.items() if key != NESTED})
            yield f'{flat.removesuffix("}")}, "{NESTED}": ['
            pending.append("]}")
            pending += [piece for sub in reversed(item[NESTED]) for piece in (", ", sub)][1:]


def _finite(value: object) -> object:
    """JSON has no NaN and no infinity."""
    if isinstance(value, float):
        return value if math.isfinite(value) else None
    if isinstance(value, Mapping):
        return {key: _finite(item) for key, item in value.items()}
    return [_finite(item) for item in value] if isinstance(value, list | tuple) else value
