"""Showing what a checker raised, and the strings on which it failed."""

from pathlib import Path

from rich.text import Text

from cdlang.display.text import first_few, plain
from cdlang.support.text import counted, printable, quoted, shortened
from cdlang.validity.findings import Finding, Incidents

MOST_FINDINGS = 20
LONGEST_SHOWN = 200


def incident_lines(incidents: Incidents, folder: Path | None, unsorted: bool) -> list[Text]:
    """`unsorted` says that every exception was taken to mean "invalid"."""
    return [*_exceptions(incidents, unsorted), *_findings(incidents.findings, folder)]


def _exceptions(incidents: Incidents, unsorted: bool) -> list[Text]:
    exceptions = incidents.exceptions
    if not exceptions:
        return []
    width = max(map(len, exceptions))
    counts = max(len(f"{raised.count:,}") for raised in exceptions.values())
    report = [Text("the checker raised:")]
    for name, raised in exceptions.items():
        row = Text(f"  {printable(name):<{width}}  {raised.count:>{counts},}")
        report.append(row.append(f"  as on {quoted(shortened(raised.example))}", "dim"))
    if unsorted and len(exceptions) > 1:
        advice = "  all count as invalid; list the expected ones in `raises` to find the bugs"
        report.append(Text(advice, "yellow"))
    return report


def _findings(findings: tuple[Finding, ...], folder: Path | None) -> list[Text]:
    if not findings:
        return []
    kept = f"kept in {folder}" if folder else 'keep the strings with `failures = "folder"`'
    report = [plain(f"{counted(len(findings), 'finding')}, counted as invalid; {kept}", "yellow")]
    shown = [_finding(finding) for finding in findings[:MOST_FINDINGS]]
    return report + first_few(shown, len(findings))


def _finding(finding: Finding) -> Text:
    where = f", at {finding.place}" if finding.place else ""
    return Text.assemble(
        (f"  {quoted(shortened(finding.text, LONGEST_SHOWN))}", "bold"),
        f"  {printable(shortened(finding.reason, LONGEST_SHOWN))}",
        (printable(f"{where} ({counted(finding.count, 'string')})"), "dim"),
    )
