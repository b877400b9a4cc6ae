"""The rows that no rule explains, and the likeliest cause."""

from collections.abc import Sequence

from rich.text import Text

from cdlang.display.text import first_few, plain
from cdlang.language.printer import row_source
from cdlang.models.dataset import WordDataset, WordExample
from cdlang.models.words import Split, join_words, split_text
from cdlang.support.text import counted, printable, quoted, shortened

MOST_FACTS = 20


def unexplained_rows(rows: Sequence[WordExample], dataset: WordDataset) -> list[Text]:
    if not rows:
        return []
    kept = "a fact" if len(rows) == 1 else "facts"
    headline = f"no rule explains {counted(len(rows), 'row')}, kept as {kept}"
    advice = _advice(rows, dataset) if 2 * len(rows) > len(dataset.train) else None
    shown = []
    for row in rows[:MOST_FACTS]:
        where = printable(f"{row.place.file}:{row.place.line}: ") if row.place else ""
        shown.append(Text.assemble((f"  {where}", "dim"), row_source(row.as_text(dataset.split))))
    return [
        Text(f"{headline}:" if advice else f"{headline}; look for a slip:", "yellow"),
        *first_few(shown, len(rows)),
        *([plain(advice, "yellow")] if advice else []),
    ]


def _advice(rows: Sequence[WordExample], dataset: WordDataset) -> str:
    """So many rows are no slips. Mostly their answers have words that no pointer can reach."""
    reachable = {word for memory in dataset.memories for word in memory}
    if len(rows) > 1:
        reachable |= set(rows[0].answer).intersection(*(row.answer for row in rows))
    missing = [
        (word, join_words(row.question, dataset.split))
        for row in rows[:MOST_FACTS]
        for word in row.answer
        if word not in row.question and word not in reachable and any(map(str.isalnum, word))
    ]
    if not missing:
        return "more rows, or a higher `effort`, may show a rule"
    cause = f"{quoted(shortened(missing[0][0]))} is not a word of its question"
    if all(word not in text and word.casefold() in text.casefold() for word, text in missing):
        return f'{cause}; letter case needs `split = "chars"`, and a `memory` for each case'
    for split in ("tokens", "chars"):
        if all(_spells(question, word, split) for word, question in missing):
            return f'{cause}; try the dataset `with split = "{split}"`'
    return f"{cause}; a rule can only copy words, or look them up in a `memory`"


def _spells(question: str, word: str, split: Split) -> bool:
    """Whether, under this split, the question has all of the word but its marks."""
    pieces = {piece for piece in split_text(word, split) if piece.isalnum()}
    return pieces <= set(split_text(question, split))
