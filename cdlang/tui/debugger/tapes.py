"""The question, the memories and the answer so far as tapes with pointers, and the queue."""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from rich.cells import cell_len
from rich.text import Text

from cdlang.display.reasons import answer_text
from cdlang.models.cd.instructions import ANSWER_SO_FAR, FIRST_MEMORY, NO_TAPE, QUESTION
from cdlang.models.cd.program import OUT, operands, written
from cdlang.models.model import Model
from cdlang.models.words import Words, cells_of
from cdlang.support.text import printable, shortened
from cdlang.tui.debugger.cells import draw_cell
from cdlang.tui.debugger.timeline import Moment
from cdlang.tui.rows import Lines

LABEL_WIDTH = 10
LONGEST_WORD = 24
MOST_MEMORIES = 3
MOST_CELLS = 4
DIVIDER = (" │ ", "bright_black")
COLOURS = ("cyan", "magenta", "green", "blue", "red", "yellow")


class Mark(NamedTuple):
    name: str
    position: int
    style: str
    active: bool
    """Whether the current node reads or moves it."""


def shown_word(word: str) -> str:
    """A word that takes up cells, whatever it holds."""
    text = printable(shortened(word, LONGEST_WORD)).replace(" ", "␣")
    return text if text and cell_len(text[0]) else f"◌{text}"


class Tape:
    """Draws a window on some words, which moves only when the pointer at work would leave it."""

    def __init__(self) -> None:
        self.first = -1
        """`S` is at -1, and `E` just past the last word."""

    def draw(self, words: Words, marks: list[Mark], width: int) -> list[Text]:
        at: dict[int, list[Mark]] = defaultdict(list)
        for mark in marks:
            at[max(-1, min(mark.position, len(words)))].append(mark)
        self.first = min(self.first, len(words))
        window = self._window(words, at, self.first, width)
        follow = max(
            at, key=lambda x: (any(mark.active for mark in at[x]), x in window), default=self.first
        )
        if len(words) in self._window(words, at, -1, width):
            self.first = -1
        elif follow not in window:
            self.first = follow
            while self.first > -1 and follow in self._window(words, at, self.first - 1, width // 2):
                self.first -= 1
        window = self._window(words, at, self.first, width)
        before = [mark for mark in marks if mark.position < window.start and window.start > -1]
        after = [mark for mark in marks if mark.position >= window.stop <= len(words)]
        cells, pointers = Text(), Text()
        if window.start > -1:
            _column(cells, pointers, Text(f"…{window.start:,}", "dim"), _label("◀", before))
        for position in window:
            _column(cells, pointers, *self._cell(words, position, at.get(position, [])))
        if window.stop <= len(words):
            left = Text(f"{len(words) - window.stop:,}…", "dim")
            _column(cells, pointers, left, _label("▶", after))
        cells.right_crop(len(DIVIDER[0]))
        return [cells, pointers]

    def _window(self, words: Words, at: dict[int, list[Mark]], first: int, width: int) -> range:
        """The positions from `first` that fit, beside the counts of the words left out."""
        edge = len(f"…{len(words):,}") + len(DIVIDER[0])
        names = sum(len(mark.name) + 1 for marks in at.values() for mark in marks)
        edge = min(max(edge, names + 1), width // 4)
        used = edge if first > -1 else 0
        for position in range(first, len(words) + 1):
            word = shown_word(words[position]) if 0 <= position < len(words) else "S"
            label = sum(len(mark.name) + 1 for mark in at.get(position, ()))
            used += max(cell_len(word) + len(DIVIDER[0]), label + 1)
            if used > width - (edge if position < len(words) else 0):
                return range(first, max(position, first + 1))
        return range(first, len(words) + 1)

    def _cell(self, words: Words, position: int, marks: list[Mark]) -> tuple[Text, Text]:
        if 0 <= position < len(words):
            word = Text(shown_word(words[position]))
        else:
            word = Text("S" if position < 0 else "E", "italic" if marks else "dim italic")
        if marks:
            lead = max(marks, key=lambda mark: mark.active)
            word.stylize(f"bold {lead.style}{' reverse' * lead.active}")
        return word, _label("▲", marks)


def _label(arrow: str, marks: list[Mark]) -> Text:
    names = Text(",").join(Text(mark.name, f"bold {mark.style}") for mark in marks)
    return Text.assemble((arrow, marks[0].style), names) if marks else names


def _column(cells: Text, pointers: Text, word: Text, label: Text) -> None:
    """A label starts in the very cell that its word does, and widens the column if it must."""
    padding = max(0, label.cell_len + 1 - word.cell_len - len(DIVIDER[0]))
    cells.append_text(word).append(" " * padding).append(*DIVIDER)
    pointers.append_text(label).append(" " * (word.cell_len + padding + 3 - label.cell_len))


class Tapes(Lines):
    def __init__(self, model: Model) -> None:
        super().__init__(id="tapes", classes="pane")
        self.model = model
        self.lines: list[Text] = []
        self._title = self.border_title = "tapes"
        self._tapes: dict[int, Tape] = defaultdict(Tape)
        self._memories = min(MOST_MEMORIES, max((len(cd.memories) for cd in model.cds), default=0))
        self._has_queue = any(cd.is_deep for cd in model.cds)

    def get_content_height(self, *_: object) -> int:
        """Room for the CD that needs most, so that nothing jumps about between steps."""
        cells = len(self.model.cell_names) if self.model.has_rules else 1
        return (
            2 * max(min(cells, MOST_CELLS), 1 + self.model.many + self._memories) + self._has_queue
        )

    def text_at(self, y: int) -> Text:
        return self.lines[y] if y < len(self.lines) else Text()

    def view(self, moment: Moment) -> None:
        width = max(20, self.size.width - LABEL_WIDTH)
        in_text = moment.rule_run or (self.model.has_rules and not moment.run)
        self.lines = self._cells(moment, width) if in_text else self._words(moment, width)
        title = "question" if in_text else "tapes"
        title += f" at depth {moment.frame.depth:,}" * bool(moment.frame.depth)
        if title != self._title:
            self._title = self.border_title = title
        self.refresh()

    def _cells(self, moment: Moment, width: int) -> list[Text]:
        spans = moment.rule_recording.steps[moment.step].spans if moment.rule_run else ()
        names = moment.rule_run.program.parameters if moment.rule_run else self.model.cell_names
        cells = cells_of(moment.frame.trace.question, self.model.split)
        marked = {span.cell for span in spans}
        lines = []
        for at in sorted(sorted(range(len(cells)), key=lambda x: x not in marked)[:MOST_CELLS]):
            text, marks = draw_cell(cells[at], [x for x in spans if x.cell == at], width - 1)
            lines += [_labelled(printable(names[at]), text), _labelled("", marks)]
        return lines

    def _words(self, moment: Moment, width: int) -> list[Text]:
        marks, run = _marks(moment), moment.cd_run
        names = {QUESTION: "question"} | ({ANSWER_SO_FAR: OUT} if self.model.many else {})
        memories = enumerate(run.program.memories if run else (), FIRST_MEMORY)
        busiest = sorted(memories, key=lambda each: not any(x.active for x in marks[each[0]]))
        names |= {number: memory.name for number, memory in sorted(busiest[: self._memories])}
        tapes, lines = moment.tapes, []
        for number, name in names.items():
            cells, pointers = self._tapes[number].draw(tapes[number], marks[number], width)
            lines += [_labelled(name, cells), _labelled("", pointers)]
        if self._has_queue:
            lines += [Text()] * (self.get_content_height() - 1 - len(lines))
            lines.append(_labelled("queue", self._queue(moment, marks[NO_TAPE], width)))
        return lines

    def _queue(self, moment: Moment, solved: list[Mark], width: int) -> Text:
        if not moment.run:
            return Text()
        variables = Text()
        for mark in solved:
            answer = answer_text(moment.run.subproblems[mark.position], self.model.split, 20)
            variables.append(f"   {mark.name} = ", f"bold {mark.style}").append_text(answer)
        queue = moment.recording.queue(moment.step)
        words: list[Text] = []
        room = width - variables.cell_len - len(f"…{len(queue):,} │ ")
        for word in reversed(queue):
            room -= cell_len(shown_word(word)) + len(DIVIDER[0])
            if room < 0:
                words.append(Text(f"…{len(queue) - len(words):,}", "dim"))
                break
            words.append(Text(shown_word(word), "yellow"))
        cells = Text.assemble(DIVIDER).join(reversed(words)) if words else Text("empty", "dim")
        return Text.assemble(cells, variables)


def _labelled(label: str, line: Text) -> Text:
    name = Text(label, "dim")
    name.truncate(LABEL_WIDTH - 2, overflow="ellipsis", pad=True)
    return Text.assemble(" ", name, " ", line)


def _marks(moment: Moment) -> dict[int, list[Mark]]:
    """For each tape, the variables that are on it."""
    marks: dict[int, list[Mark]] = defaultdict(list)
    for tape, mark in _pointers(moment):
        marks[tape].append(mark)
    return marks


def _pointers(moment: Moment) -> Iterator[tuple[int, Mark]]:
    if not (run := moment.cd_run):
        return
    node = run.code.graph[moment.vertex].node
    touched = [written(node)] if written(node) else operands(node)
    active = {getattr(each, "name", None) for each in touched}
    step = moment.step - (moment.phase == "asking")
    for slot, name in enumerate(run.code.variables):
        if pointer := moment.recording.pointer(slot, step):
            colour = COLOURS[slot % len(COLOURS)]
            yield pointer.tape, Mark(name, pointer.position, colour, name in active)
