"""JSON Lines: an object a line. Numbers stay as they were written, and a list is its words."""

import json
import re
from collections.abc import Iterator, Sequence
from typing import Any

from cdlang.models.words import text_of
from cdlang.support.errors import CdlangError, Place
from cdlang.support.files import BYTE_ORDER_MARK
from cdlang.support.text import quoted
from cdlang.tables.columns import Wanted, folded, taken_column
from cdlang.tables.table import Answers, Block, Gap, TableFile, Target
from cdlang.tables.text_table import LineReader, TextTable, with_gaps

DECODER = json.JSONDecoder(parse_int=str, parse_float=str, parse_constant=str)
PUNCTUATION = re.compile(r"[\s:,]*")


class JsonLines(TextTable):
    """The rows of its blocks are dictionaries."""

    noun = "key"

    def __init__(self, file: TableFile, lines: LineReader, wanted: Wanted) -> None:
        super().__init__(file, lines)
        sample = [(line, raw) for line, raw in enumerate(lines.sample(), 1) if raw.strip()]
        if not sample:
            raise CdlangError(f"{self.path} is empty")
        names: dict[str, None] = {}
        seen: set[str] = set()
        for line, raw in sample:  # a later row may spell a key in another way
            new = [key for key in self._object(line, raw) if folded(key) not in seen]
            names |= dict.fromkeys(new)
            seen.update(map(folded, new))
        self.names, self.header_place = list(names), self.place(*sample[0])
        self.columns = self.find(wanted)
        self._wanted = wanted

    def blocks(self) -> Iterator[Block]:
        while batch := self.lines.take():
            lines: list[int] = []
            block = Block(lines, [], [])
            for line, raw in enumerate(batch, self.lines.number - len(batch)):
                if raw.strip():
                    lines.append(line)
                    block.rows.append(self._object(line, raw))
                    block.raw.append(raw)
                else:
                    block.gaps.append(Gap(len(lines), raw))
            yield block

    def column(self, block: Block, index: int) -> list[str]:
        cells = self.answers(block, index)
        is_needed = self._wanted.labelled and self.columns.question == (index,)
        if is_needed and not self._wanted.every_column and None in cells:
            at = cells.index(None)
            place = self.place(block.lines[at], block.raw[at])
            raise CdlangError(f"this row has no {quoted(self.names[index])}", place)
        return [cell or "" for cell in cells]

    def answers(self, block: Block, index: int) -> list[str | None]:
        key = self.names[index]
        return [
            value if type(value := record.get(key)) is str else self._cell(block, at, index)
            for at, record in enumerate(block.rows)
        ]

    def heading(self, targets: Sequence[Target]) -> str:
        return self.lines.mark

    def rewritten(self, block: Block, targets: Sequence[Target], answers: Sequence[Answers]) -> str:
        raws = list(block.raw)
        for target, column in zip(targets, answers, strict=True):
            for at, (record, answer) in enumerate(zip(block.rows, column, strict=True)):
                value = "null" if answer is None else quoted(answer)
                if isinstance(target, str):
                    if target in record:
                        raise taken_column(target, self.place(block.lines[at], block.raw[at]))
                    raws[at] = _with_member(raws[at], target, value)
                elif answer is not None:
                    key = _spelling(self.names[target], record)
                    raws[at] = (_with_value if key in record else _with_member)(
                        raws[at], key, value
                    )
        return with_gaps(raws, [(gap.before_row, gap.raw) for gap in block.gaps])

    def _object(self, line: int, raw: str) -> dict[str, Any]:
        hint = "JSON Lines has one whole object on each line"
        try:
            record = DECODER.decode(raw.removeprefix(BYTE_ORDER_MARK))
        except json.JSONDecodeError as error:
            text = self.place(line, raw).text
            place = Place(str(self.path), line, min(error.pos, len(text)) + 1, 1, text)
            raise CdlangError(f"this is not JSON: {error.msg}", place, hint=hint) from error
        except RecursionError as error:
            raise CdlangError("this JSON nests too deeply", self.place(line, raw)) from error
        if not isinstance(record, dict):
            raise CdlangError("this row is not a JSON object", self.place(line, raw), hint=hint)
        return record

    def _cell(self, block: Block, at: int, index: int) -> str | None:
        key = _spelling(self.names[index], block.rows[at])
        value = block.rows[at].get(key)
        if value is None or isinstance(value, str):
            return value
        if isinstance(value, bool):
            return json.dumps(value)
        if isinstance(value, list) and all(isinstance(word, str | bool) for word in value):
            words = tuple(word if isinstance(word, str) else json.dumps(word) for word in value)
            return text_of(words, self.file.split)
        if self._wanted.every_column and index != self.columns.answer:
            return None  # nobody asked for this key by name
        place = self.place(block.lines[at], block.raw[at])
        raise CdlangError(f"{quoted(key)} has to be text, a number or a list of those", place)


def _spelling(key: str, record: dict[str, Any]) -> str:
    """The key as this row writes it."""
    return key if key in record else next((x for x in record if folded(x) == folded(key)), key)


def _with_member(raw: str, key: str, value: str) -> str:
    brace = raw.rindex("}")
    comma = "" if raw[:brace].rstrip().endswith("{") else ", "
    return f"{raw[:brace]}{comma}{quoted(key)}: {value}{raw[brace:]}"


def _with_value(raw: str, key: str, value: str) -> str:
    def next_item(after: int) -> tuple[object, int, int]:
        skipped = PUNCTUATION.match(raw, after)
        start = skipped.end() if skipped else after
        item, end = DECODER.raw_decode(raw, start)
        return item, start, end

    name, start, end = None, 0, raw.index("{") + 1
    while name != key:
        name, _, end = next_item(end)
        _, start, end = next_item(end)
    return raw[:start] + value + raw[end:]
