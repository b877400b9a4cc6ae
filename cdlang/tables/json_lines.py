"""JSON Lines: an object a line. Numbers stay as they were written, and a list is its words."""

import json
from collections.abc import Container, Iterator
from pathlib import Path
from typing import Any, TextIO

from cdlang.support.errors import CdlangError, Place
from cdlang.support.text import quoted
from cdlang.tables.columns import ROLE, Wanted, folded, taken_column
from cdlang.tables.table import Cell, Row, Table

DECODER = json.JSONDecoder(parse_int=str, parse_float=str, parse_constant=str)


class JsonLines(Table):
    def __init__(self, path: Path, stream: TextIO, wanted: Wanted) -> None:
        super().__init__(path, stream)
        sample = [(line, raw) for line, raw in enumerate(self.sample, 1) if raw.strip()]
        names: dict[str, None] = {}
        seen: set[str] = set()
        for line, raw in sample:  # a later row may spell a key in another way
            new = [key for key in self._object(line, raw) if folded(key) not in seen]
            names |= dict.fromkeys(new)
            seen.update(map(folded, new))
        self.names = list(names)
        self._keys: Container[str] = ()
        """Those of the row that was read last."""
        place = self.place(*sample[0])
        only_key = len(names) == 1 and not wanted.labelled and wanted.question is None
        wanted = Wanted(self.names[0], labelled=False) if only_key else wanted
        columns = wanted.find(self.names, place)
        if columns is None:
            raise wanted.not_found(self.names, place, "key")
        self.columns = columns

    def rows(self) -> Iterator[Row]:
        question_key = self.names[self.columns.question]
        answer_key = None if self.columns.answer is None else self.names[self.columns.answer]
        for line, raw in enumerate(self.lines, 1):
            if not raw.strip():
                yield Row(line, raw)
                continue
            record = self._object(line, raw)
            question = self._cell(record, question_key, line, raw)
            answer = None if answer_key is None else self._cell(record, answer_key, line, raw)
            if question is None and answer_key is not None:
                raise CdlangError(f"this row has no {quoted(question_key)}", self.place(line, raw))
            self._keys = record.keys()
            yield Row(line, raw, question or "", answer, str(record.get(ROLE, "")), len(record))

    def heading(self, column: str) -> str:
        return self.mark

    def extended(self, row: Row, column: str, answer: str | None) -> str:
        if column in self._keys:
            raise taken_column(column, self.place(row.line, row.raw))
        brace = row.raw.rindex("}")
        entry = f"{quoted(column)}: {'null' if answer is None else quoted(answer)}"
        return f"{row.raw[:brace]}{', ' if row.cells else ''}{entry}{row.raw[brace:]}"

    def _object(self, line: int, raw: str) -> dict[str, Any]:
        hint = "JSON Lines has one whole object on each line"
        try:
            record = DECODER.decode(raw)
        except json.JSONDecodeError as error:
            text = self.place(line, raw).text
            place = Place(str(self.path), line, min(error.pos, len(text)) + 1, 1, text)
            raise CdlangError(f"this is not JSON: {error.msg}", place, hint=hint) from error
        except RecursionError as error:
            raise CdlangError("this JSON nests too deeply", self.place(line, raw)) from error
        if not isinstance(record, dict):
            raise CdlangError("this row is not a JSON object", self.place(line, raw), hint=hint)
        return record

    def _cell(self, record: dict[str, Any], key: str, line: int, raw: str) -> Cell | None:
        if key not in record:
            key = next((other for other in record if folded(other) == folded(key)), key)
        value = record.get(key)
        if value is None or isinstance(value, str):
            return value
        if isinstance(value, bool):
            return json.dumps(value)
        if isinstance(value, list) and all(isinstance(word, str | bool) for word in value):
            return tuple(word if isinstance(word, str) else json.dumps(word) for word in value)
        raise CdlangError(
            f"{quoted(key)} has to be text, a number or a list of those", self.place(line, raw)
        )
