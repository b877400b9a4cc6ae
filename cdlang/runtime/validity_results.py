"""What the statements about validity give back. Importing this imports neither torch nor numpy."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from cdlang.runtime.results import Result
from cdlang.validity.findings import Incidents
from cdlang.validity.history import Moment
from cdlang.validity.reading import Reading
from cdlang.validity.repair.difference import Repair
from cdlang.validity.settings import SampleSettings, TrainSettings
from cdlang.validity.verdict import Verdict

if TYPE_CHECKING:
    from cdlang.validity.evaluation import Evaluation
    from cdlang.validity.network import Network
    from cdlang.validity.sampling import Sampling
    from cdlang.validity.summary import Summary
    from cdlang.validity.training import Training


@dataclass(frozen=True)
class TextChecked(Result):
    text: str
    verdict: Verdict
    reason: str
    place: str

    def fields(self) -> Mapping[str, object]:
        return {"valid": self.verdict is Verdict.VALID, "reason": self.reason or None}


@dataclass(frozen=True)
class Trained(Result):
    name: str
    spell: Training
    settings: TrainSettings
    history: tuple[Moment, ...]
    """This, and the totals, cover earlier training too."""
    total_calls: int
    total_valid: int
    unsorted: bool
    """Whether every exception was taken to mean "invalid"."""

    def fields(self) -> Mapping[str, object]:
        spell = self.spell
        return {
            **_attributes(spell, "calls", "valid", "seconds", "ending", "warning"),
            **_incidents(spell),
            "total_calls": self.total_calls,
            "examples": spell.examples,
            "skipped": len(spell.skipped),
            "history": [asdict(moment) for moment in self.history],
        }


@dataclass(frozen=True)
class PrefixRead(Result):
    reading: Reading
    chances: tuple[float, ...]
    ending: str | None

    def fields(self) -> Mapping[str, object]:
        reading = self.reading
        return {
            "viable": None if reading.viable is None else self._for_each_symbol(reading.viable),
            "chance": self._for_each_symbol(self.chances),
            "dead_at": reading.dead_at,
            "complete": reading.complete,
            "next": {step.symbol: _attributes(step, "viable", "chance") for step in reading.next},
            "symbols": list(reading.symbols),
            "unknown": [reading.symbols[index] for index in reading.unknown],
            "unknown_at": reading.unknown[0] if reading.unknown else None,
            "ending": self.ending,
            "expected": list(reading.expected),
            **_attributes(reading, "untried_at", "outside"),
        }

    def _for_each_symbol(self, values: Sequence[float]) -> list[float | None]:
        return [*values, *[None] * (len(self.reading.symbols) - len(values))]


@dataclass(frozen=True)
class Repaired(Result):
    repair: Repair

    def fields(self) -> Mapping[str, object]:
        return _attributes(self.repair, "repaired", "edits", "calls")


@dataclass(frozen=True)
class Sampled(Result):
    strings: tuple[str, ...]
    sampling: Sampling
    settings: SampleSettings
    into: Path | None
    unsorted: bool

    def fields(self) -> Mapping[str, object]:
        return {
            "strings": list(self.strings),
            **_attributes(self.sampling, "drawn", "entropy", "seconds", "found", "ending"),
            **_incidents(self.sampling),
        }


@dataclass(frozen=True)
class Evaluated(Result):
    scores: Evaluation

    def fields(self) -> Mapping[str, object]:
        return {
            **_attributes(self.scores, "auc", "coverage", "rejection", "validity", "entropy"),
            **_attributes(self.scores, "edit_rejection", "origin"),
            "no_coverage": self.scores.no_coverage or None,
            "unseen": _attributes(self.scores, "valid", "invalid", "edits"),
            "skipped": len(self.scores.skipped),
        }


@dataclass(frozen=True)
class NetworkShown(Result):
    name: str
    network: Network
    summary: Summary


def _incidents(incidents: Incidents) -> dict[str, object]:
    return {
        **_attributes(incidents, "timeouts", "crashes"),
        "exceptions": {name: asdict(raised) for name, raised in incidents.exceptions.items()},
        "findings": [
            {
                "kind": finding.verdict.name.lower(),
                "type": finding.raised or None,
                "place": finding.place or None,
                "example": finding.text,
                **_attributes(finding, "reason", "count", "first_call"),
            }
            for finding in incidents.findings
        ],
    }


def _attributes(source: object, *names: str) -> dict[str, object]:
    return {name: getattr(source, name) for name in names}
