"""CSV and TSV as spreadsheets and people save them."""

from collections.abc import Iterator, Sequence
from operator import itemgetter

from cdlang.support.errors import CdlangError
from cdlang.support.files import BYTE_ORDER_MARK
from cdlang.tables.columns import folded
from cdlang.tables.dialect import width_of
from cdlang.tables.formulas import NO_ANSWER, guarded, may_need_guard, unguarded
from cdlang.tables.headers import Header
from cdlang.tables.stray_quotes import Records
from cdlang.tables.table import Answers, Block, Gap, TableFile, Target
from cdlang.tables.text_table import LineReader, TextTable, with_gaps


class Delimited(TextTable):
    """The rows of its blocks are lists of cells, which may be fewer than the header's."""

    def __init__(self, file: TableFile, lines: LineReader, header: Header) -> None:
        super().__init__(file, lines)
        start, self.names, self.columns, self.dialect = header
        self._trusted = file.quotes is not None or self.dialect.always_quoted
        batch = lines.take()
        _, count = Records(lines, batch, self.dialect, trusted=True).record(start, 0)
        self._title, self._header = batch[:start], "".join(batch[start : start + count])
        self._title_lines = {line.rstrip("\r\n") for line in self._title}
        self.header_place = self.place(start + 1, self._header)
        lines.put_back(batch[start + count :])

    def blocks(self) -> Iterator[Block]:
        while batch := self.lines.take():
            yield self._tidy_block(batch) or self._untidy_block(batch)

    def column(self, block: Block, index: int) -> list[str]:
        try:
            cells = list(map(itemgetter(index), block.rows))
        except IndexError:
            cells = [row[index] if index < len(row) else "" for row in block.rows]
        is_padded = self.names[index].endswith(" ")
        return [cell.rstrip(" ") for cell in cells] if is_padded else cells

    def as_saved(self, text: str) -> str:
        return unguarded(text, self.dialect.delimiter)

    def _tidy_block(self, batch: list[str]) -> Block | None:
        """The usual case, in a few passes that run in C: every line is a full row."""
        rows = self.dialect.sample(batch)
        if (
            len(rows) == len(batch)
            and set(map(len, rows)) == {len(self.names)}
            and (all(map(str.strip, map(itemgetter(0), rows))) or all(map(width_of, rows)))
            and self.names not in rows
            and BYTE_ORDER_MARK not in "".join(batch)
            and set(self._title).isdisjoint(batch if self._title else ())
        ):
            return Block(range(self.lines.number - len(batch), self.lines.number), rows, batch)
        return None

    def _untidy_block(self, batch: list[str]) -> Block:
        lines: list[int] = []
        block, width = Block(lines, [], []), len(self.names)
        for line, raw, cells in Records(self.lines, batch, self.dialect, self._trusted).read(width):
            filled, is_header = width_of(cells), self._is_header(line, raw, cells)
            if is_header or not filled or self._is_title(raw, filled):
                block.gaps.append(Gap(len(lines), raw, is_header))
            elif filled > width:
                raise CdlangError(
                    f"this row has {filled} cells, and the header has {width}",
                    self.place(line, raw),
                    hint=f"a cell that holds {self.dialect.delimiter!r} needs double quotes",
                )
            else:
                lines.append(line)
                block.rows.append(cells)
                block.raw.append(raw)
        return block

    def _is_header(self, line: int, raw: str, cells: list[str]) -> bool:
        """Whether a second file was joined on here. Its byte-order mark gives it away."""
        if not raw.startswith(BYTE_ORDER_MARK):
            return cells == self.names and len(cells) > 1
        names, wanted = (list(map(folded, x[: width_of(x)])) for x in (cells, self.names))
        if names != wanted and 2 * len(set(names) & set(wanted)) >= len(wanted) > 1:
            raise CdlangError(
                "a second file was joined on here, and its columns are not those of the first",
                self.place(line, raw),
                hint="give both files the same columns, in the same order",
            )
        return names == wanted

    def _is_title(self, raw: str, filled: int) -> bool:
        is_marked = raw.startswith(BYTE_ORDER_MARK) and bool(self._title)
        is_repeated = raw.rstrip("\r\n") in self._title_lines
        return (is_marked or is_repeated) and (filled < len(self.names) or "sep=" in raw)

    def heading(self, targets: Sequence[Target]) -> str:
        return self.lines.mark + "".join(self._title) + self._extended(self._header, targets)

    def rewritten(self, block: Block, targets: Sequence[Target], answers: Sequence[Answers]) -> str:
        raws, rows, width = list(block.raw), block.rows, len(self.names)
        added = []
        for target, column in zip(targets, answers, strict=True):
            if isinstance(target, str):
                added.append(self.dialect.written(self._guarded(column, NO_ANSWER)))
                continue
            rows = list(rows)
            for at, text in enumerate(self._guarded(column, "")):
                if column[at] is not None:
                    raws[at], rows[at] = self._filled(raws[at], rows[at], target, text)
        if added:
            if set(map(len, rows)) != {width}:
                raws = [
                    self._as_wide(x, len(row), width) for x, row in zip(raws, rows, strict=True)
                ]
            raws = _appended(raws, list(map("".join, zip(*added, strict=True))))
        gaps = [(at, self._extended(x, targets) if head else x) for at, x, head in block.gaps]
        return with_gaps(raws, gaps)

    def _guarded(self, answers: Answers, missing: str) -> list[str]:
        texts = [answer or "" for answer in answers]
        if may_need_guard(texts):
            before, texts = texts, [guarded(text, self.dialect.delimiter) for text in texts]
            self.guarded += sum(map(str.__ne__, before, texts))
        if None not in answers:
            return texts
        return [missing if x is None else text for x, text in zip(answers, texts, strict=True)]

    def _extended(self, header: str, targets: Sequence[Target]) -> str:
        names = [guarded(x, self.dialect.delimiter) for x in targets if isinstance(x, str)]
        return _appended([header], ["".join(self.dialect.written(names))])[0]

    def _filled(self, raw: str, cells: list[str], index: int, text: str) -> tuple[str, list[str]]:
        """The row with one cell replaced, and no other byte."""
        if index >= len(cells):
            raw = self._as_wide(raw, len(cells), index + 1)
            cells = cells + [""] * (index + 1 - len(cells))
        mark = BYTE_ORDER_MARK * raw.startswith(BYTE_ORDER_MARK)
        raw, cell = raw.removeprefix(mark), self.dialect.cell(text)
        start, end = self.dialect.span(raw, cells, index)
        before = raw[:start].rstrip(" ") if cell.startswith('"') else raw[:start]
        return mark + before + cell + raw[end:], [*cells[:index], text, *cells[index + 1 :]]

    def _as_wide(self, raw: str, cells: int, width: int) -> str:
        """The row with empty cells added to its end, or taken from it."""
        body = raw.rstrip("\r\n")
        kept = body.rsplit(self.dialect.delimiter, max(0, cells - width))[0]
        return kept + self.dialect.delimiter * (width - cells) + raw[len(body) :]


def _appended(raws: list[str], texts: list[str]) -> list[str]:
    """Each row with a text before its line end."""
    return [
        (body := raw.rstrip("\r\n")) + text + raw[len(body) :]
        for raw, text in zip(raws, texts, strict=True)
    ]
