"""Showing checks, training, prefixes, samples and scores."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import groupby

from rich.cells import cell_len
from rich.console import Group, RenderableType
from rich.table import Table
from rich.text import Text

from cdlang.display import repair as repair  # it registers how repairs are shown
from cdlang.display.curve import Curve
from cdlang.display.findings import incident_lines
from cdlang.display.levels import Level, figures, level_of, levels, remarks
from cdlang.display.render import render
from cdlang.display.text import first_few, lines, plain
from cdlang.runtime.validity_results import (
    Evaluated,
    NetworkShown,
    PrefixRead,
    Sampled,
    TextChecked,
    Trained,
)
from cdlang.support.text import counted, printable, quoted, shortened
from cdlang.validity.history import Moment
from cdlang.validity.reading import Next, Reading
from cdlang.validity.settings import describe_lengths
from cdlang.validity.verdict import Verdict
lazy from cdlang.validity.examples import Skipped
lazy from cdlang.validity.summary import Summary

MOST_RANKED = 8
MOST_LISTED = 40
MOST_SKIPPED = 3
MOST_ROWS = 12
BAR = 20
PRINTABLE_ASCII = set(map(chr, range(32, 127)))

TRAINING_ENDINGS = {
    "converged": "it stopped early, as nothing more was being learned",
    "exhausted": "there was no new string left to ask about",
    "timeout": "it ran out of time, and the network so far is kept",
    "interrupted": "it was stopped, and the network so far is kept",
}
SAMPLING_ENDINGS = {
    "dry": "no more could be found",
    "timeout": "it ran out of time",
    "interrupted": "it was stopped",
}
ORIGINS = {
    "examples": "from the examples",
    "uniform": "drawn uniformly",
    "walks": "found by random edits of known ones",
}


def coloured(reading: Reading) -> Text:
    return Text.assemble(*((printable(symbol), level.style) for symbol, level in levels(reading)))


@render.register
def _checked(result: TextChecked) -> RenderableType:
    valid = result.verdict is Verdict.VALID
    verdict = Text("valid", "green") if valid else Text("invalid", "red")
    if result.verdict >= Verdict.TIMEOUT:
        verdict.append(", and a finding", "yellow")
    where = f", at {result.place}" if result.place else ""
    return verdict + plain(f": {result.reason}{where}") if result.reason else verdict


@render.register
def _trained(result: Trained) -> RenderableType:
    spell = result.spell
    headline = (
        f"trained {result.name} on {counted(spell.calls, 'call')} in {spell.seconds:.1f} s: "
        f"{spell.valid:,} valid"
    )
    if spell.examples:
        headline += f", {counted(spell.examples, 'example')} among them"
    report = [plain(headline, "bold")]
    if result.total_calls > spell.calls:
        report.append(plain(f"{counted(result.total_calls, 'call')} in all"))
    if spell.ending in TRAINING_ENDINGS:
        report.append(plain(TRAINING_ENDINGS[spell.ending]))
    if spell.warning:
        report.append(plain(spell.warning, "yellow"))
    report += _skipped(spell.skipped)
    report += incident_lines(spell, result.settings.failures, result.unsorted)
    return _with_curve(report, result.history if result.total_valid else ())


@render.register
def _network(result: NetworkShown) -> RenderableType:
    network, space = result.network, result.network.space
    facts = {
        "validator": network.trained_by + ("" if network.validator else " (not attached)"),
        "alphabet": _alphabet(network.alphabet.symbols),
        "length": "any" if space.any_length else describe_lengths(space.lengths),
        "training": f"{counted(network.calls, 'call')}, {network.valid:,} valid, "
        f"{network.seconds:.1f} s, seed {network.seed}",
        "LSTM": f"{network.model.width} units",
    }
    table = Table.grid(padding=(0, 0, 0, 2), pad_edge=True)
    table.add_column(no_wrap=True)
    table.add_column(overflow="fold")
    for label, fact in (facts | _structure(result.summary)).items():
        if fact:
            table.add_row(Text(label, "dim"), plain(fact))
    heading = plain(f"network {result.name}, strategy {network.strategy}", "bold")
    return Group(heading, table, *([Curve(network.history)] if len(network.history) > 2 else []))


def _alphabet(symbols: Sequence[str]) -> str:
    if not set(symbols) >= PRINTABLE_ASCII:
        return shortened(" ".join(map(_symbol, symbols)), 200)
    others = " ".join(_symbol(symbol) for symbol in symbols if symbol not in PRINTABLE_ASCII)
    return "printable ASCII" + (f", and {shortened(others, 200)}" if others else "")


def _structure(summary: Summary) -> dict[str, str]:
    def some(rows: Sequence[str]) -> str:
        more = [f"and {len(rows) - MOST_ROWS:,} more"] if len(rows) > MOST_ROWS else []
        return "\n".join([*map(printable, rows[:MOST_ROWS]), *more])

    shares = (
        (summary.precision, "of its strings are valid"),
        (summary.recall, "of the valid strings that were tried are in it"),
    )
    agreement = ", and ".join(f"{share:.0%} {what}" for share, what in shares if share is not None)
    return {
        "keywords": " ".join(map(_symbol, summary.keywords)),
        "alike": some([" ".join(map(_symbol, words)) for words in summary.classes]),
        "tokens": some([f"{name}  {shortened(pattern)}" for name, pattern in summary.tokens]),
        "brackets": " ".join(map(printable, summary.brackets)),
        "spaces": "free between tokens" if summary.free_space else "",
        "phrases": some(summary.phrases),
        "grammar": f"none: {summary.no_grammar}"
        if summary.no_grammar
        else "; ".join(filter(None, [agreement, 'see it with `format = "lark"`'])),
    }


@render.register
def _prefix(result: PrefixRead) -> RenderableType:
    reading = result.reading
    report = [Text('"') + coloured(reading) + Text(f'"   {figures(reading)}')]
    if marks := _marks(reading):
        report.append(marks)
    report += [Text(f"  {remark}") for remark in remarks(reading)]
    if reading.dead_at is None:
        report += _ranking(reading.next)
    if result.ending:
        report.append(Text("  could end: ", "dim") + Text(quoted(reading.text + result.ending)))
    return lines(report)


def _marks(reading: Reading) -> Text | None:
    """Carets beneath the text, for where there are no colours."""
    signs = {Level.DOUBTFUL: "~", Level.FIRST_DEAD: "^", Level.UNKNOWN: "?"}
    marks = Text(" ")
    for symbol, level in levels(reading):
        marks.append(signs.get(level, " ") * cell_len(printable(symbol)), level.colour)
    marks.rstrip()
    return marks or None


def _ranking(steps: Sequence[Next]) -> list[Text]:
    """Symbols that the network rates alike share a row."""
    alive = [step for step in steps if level_of(step.health) is not Level.DEAD]
    if not alive:
        return [Text("  no symbol can follow", "dim")] if steps else []
    best = max(step.chance for step in alive) or 1.0
    rows = [list(row) for _, row in groupby(alive, lambda step: _rating(step, best))]
    names = [" ".join(_symbol(step.symbol) for step in row) for row in rows]
    width = min(max(map(cell_len, names[:MOST_RANKED])), 30)
    report = [Text(f"  {'next':<{max(width, 4)}}  viable  chance", "dim")]
    for name, (step, *_) in zip(names[:MOST_RANKED], rows, strict=False):
        row = Text("  ").append(name, level_of(step.health).colour)
        row.pad_right(max(width, 4) - cell_len(name))
        viable = "-" if step.viable is None else f"{step.viable:.2f}"
        row.append(f"  {viable:>6}  {step.chance:<8.2g} ")
        report.append(row.append("▇" * max(1, round(BAR * step.chance / best)), "cyan"))
    rest = [step for row in rows[MOST_RANKED:] for step in row]
    for label, others in (("also", rest), ("dead", [s for s in steps if s not in alive])):
        if others:
            report.append(Text(f"  {label}: ", "dim") + _listing(others))
    return report


def _rating(step: Next, best: float) -> tuple[float, int]:
    return round(step.health, 1), round(3 * (step.chance / best) ** 0.5)


def _listing(steps: Sequence[Next]) -> Text:
    names = [Text(_symbol(s.symbol), level_of(s.health).colour) for s in steps[:MOST_LISTED]]
    more = len(steps) - len(names)
    return Text("").append(Text(" ").join(names)).append(f" and {more:,} more" if more else "")


def _symbol(symbol: str) -> str:
    return symbol if symbol.isprintable() and " " not in symbol else quoted(symbol)


@render.register
def _sampled(result: Sampled) -> RenderableType:
    sampling, settings = result.sampling, result.settings
    kind = "distinct confirmed string" if settings.verify else "raw draw"
    summary = counted(sampling.found, kind)
    summary += f" of {sampling.drawn:,} drawn" if settings.verify else ""
    summary += f" in {sampling.seconds:.2f} s"
    summary += "" if sampling.entropy is None else f", entropy {sampling.entropy:.1f} nats"
    summary += f", written to {result.into}" if result.into else ""
    report = [] if result.into else [Text(printable(string)) for string in result.strings]
    report.append(plain(summary, "" if result.into else "dim"))
    if sampling.ending in SAMPLING_ENDINGS:
        why = SAMPLING_ENDINGS[sampling.ending]
        report.append(plain(f"fewer than the {settings.count:,} asked for: {why}", "yellow"))
    return lines([*report, *incident_lines(sampling, settings.failures, result.unsorted)])


@render.register
def _evaluated(result: Evaluated) -> RenderableType:
    scores = result.scores
    valid = f"of {counted(scores.valid, 'unseen valid string')}"
    valid += f", {ORIGINS[scores.origin]}" if scores.valid else ": training saw all that were found"
    valid = scores.no_coverage or valid
    entropy = f"of raw samples, at an entropy of {scores.entropy:.1f} nats"
    rows = (
        ("AUC", scores.auc, ".3f", "mean over prefixes"),
        ("coverage", scores.coverage, ".1%", valid),
        (
            "rejection",
            scores.rejection,
            ".1%",
            f"of {scores.invalid:,} unseen invalid, drawn uniformly",
        ),
        ("", scores.edit_rejection, ".1%", f"of {scores.edits:,} that are one edit from valid"),
        ("validity", scores.validity, ".1%", entropy),
    )
    report = [
        Text.assemble(
            f"{label:<10}",
            (f"{'-' if score is None else format(score, layout):>6}", "bold"),
            (f"  {remark}", "dim"),
        )
        for label, score, layout, remark in rows
    ]
    return lines([*report, *_skipped(scores.skipped)])


def _with_curve(report: list[Text], history: Sequence[Moment]) -> RenderableType:
    return Group(lines(report), Curve(history)) if len(history) > 2 else lines(report)


def _skipped(skipped: Sequence[Skipped]) -> list[Text]:
    by_cause = defaultdict(list)
    for skip in skipped:
        by_cause[skip.why].append(skip)
    report = []
    for why, skips in by_cause.items():
        report.append(plain(f"skipped {counted(len(skips), 'example')}: {why}", "yellow"))
        shown = [
            plain(
                f"  {skip.example.origin}  {quoted(shortened(skip.example.text))}"
                + (f" ({skip.detail})" if skip.detail else "")
            )
            for skip in skips[:MOST_SKIPPED]
        ]
        report += first_few(shown, len(skips))
    return report
