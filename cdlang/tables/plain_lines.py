"""A file with no header, such as a log: each line is a question."""

from collections.abc import Iterator, Sequence

from cdlang.support.errors import CdlangError, Place
from cdlang.support.files import BYTE_ORDER_MARK
from cdlang.support.text import counted
from cdlang.tables.columns import QUESTION_NAMES, Columns, Wanted
from cdlang.tables.table import Answers, Block, TableFile, Target
from cdlang.tables.text_table import LineReader, TextTable


class PlainLines(TextTable):
    """Its copy has each line's answer in its place. Tabs part the cells of a question."""

    noun = "cell"

    def __init__(self, file: TableFile, lines: LineReader, names: Sequence[str] = ()) -> None:
        super().__init__(file, lines)
        self.names = list(names if len(names) > 1 else QUESTION_NAMES[:1])
        self.columns = Columns(tuple(range(len(self.names))))
        self.header_place = Place(str(self.path), 1)

    def blocks(self) -> Iterator[Block]:
        while batch := self.lines.take():
            numbers = range(self.lines.number - len(batch), self.lines.number)
            yield Block(numbers, [x.rstrip("\r\n").lstrip(BYTE_ORDER_MARK) for x in batch], batch)

    def find(self, wanted: Wanted) -> Columns:
        is_same_width = (len(wanted.question or wanted.remembered) or 1) == len(self.names)
        return self.columns if is_same_width else super().find(wanted)

    def column(self, block: Block, index: int) -> list[str]:
        if len(self.names) == 1:
            return block.rows
        rows = [text.split("\t") if text else [""] * len(self.names) for text in block.rows]
        for line, raw, cells in zip(block.lines, block.raw, rows, strict=True):
            if len(cells) != len(self.names):
                raise CdlangError(
                    f"this line has {counted(len(cells), 'cell')}, "
                    f"and the model reads {len(self.names)}",
                    self.place(line, raw),
                    hint=f"put a tab between the cells: {', '.join(self.names)}",
                )
        return [cells[index] for cells in rows]

    @property
    def encoding_of_copy(self) -> str:
        """Nothing of the file is kept byte for byte, and other tools expect UTF-8."""
        return "utf-8"

    def heading(self, targets: Sequence[Target]) -> str:
        return ""

    def rewritten(self, block: Block, targets: Sequence[Target], answers: Sequence[Answers]) -> str:
        columns = [[answer or "" for answer in column] for column in answers]
        text = "\n".join(map("\t".join, zip(*columns, strict=True))) + "\n"
        breaks = text.count("\n") + text.count("\r") + (len(columns) > 1) * text.count("\t")
        if breaks != len(block.rows) * len(columns):
            columns = [[_on_one_line(x, len(columns) > 1) for x in column] for column in columns]
            text = "\n".join(map("\t".join, zip(*columns, strict=True))) + "\n"
        return text


def _on_one_line(answer: str, among_others: bool) -> str:
    """A line break in an answer would put all later answers beside the wrong questions."""
    answer = answer.replace("\n", "\\n").replace("\r", "\\r")
    return answer.replace("\t", "\\t") if among_others else answer
