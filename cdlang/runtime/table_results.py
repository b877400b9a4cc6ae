"""The results of the statements about tables."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from cdlang.models.dataset import Dataset, Example
from cdlang.models.model import Model
from cdlang.runtime.model_results import ModelLearned
from cdlang.runtime.results import Result
from cdlang.runtime.scope import Provenance

if TYPE_CHECKING:
    from cdlang.tables import apply
    from cdlang.tables.review import Group, Review
    from cdlang.tables.rows import TableRows


@dataclass(frozen=True)
class DatasetRead(Result):
    name: str
    dataset: Dataset


@dataclass(frozen=True)
class Applied(Result):
    path: Path
    counts: apply.ApplyReport
    took_the_output: bool = False
    """Whether the table went to standard output, where no report may join it."""

    def fields(self) -> Mapping[str, object]:
        columns = [
            {"column": each.name, "undefined": each.undefined.rows, "unseen": each.unlike.rows}
            for each in self.counts.columns
        ]
        return {
            "rows": self.counts.rows,
            "undefined": sum(each.undefined.rows for each in self.counts.columns),
            "unseen": sum(each.unlike.rows for each in self.counts.columns),
            **({"columns": columns} if len(columns) > 1 else {}),
        }


@dataclass(frozen=True)
class Reviewed(Result):
    name: str
    rows: TableRows
    model: Model
    review: Review

    def fields(self) -> Mapping[str, object]:
        return {"rows": len(self.rows.cells), "groups": list(map(self._of, self.review.groups))}

    def _of(self, group: Group) -> Mapping[str, object]:
        row = group.rows[0]
        cells = self.rows.cells[row]
        return {
            "shape": group.shape,
            "rows": len(group.rows),
            "example": cells[0] if len(cells) == 1 else list(cells),
            "answer": self.review.answers[row],
            "seen": group.seen,
            "line": self.rows.lines[row],
            "case": group.origin + 1 if isinstance(group.origin, int) else group.origin,
            "doubts": [str(doubt.name).lower() for doubt in group.doubts],
        }


@dataclass(frozen=True)
class Corrected(Result):
    """What was done in the grid."""

    name: str
    corrections: tuple[Example, ...]
    provenance: Provenance | None
    written: tuple[Path, ...]


@dataclass(frozen=True)
class ModelTaught(Result):
    name: str
    provenance: Provenance
    asked: int
    added: int
    settled: bool
    """Whether nothing was left to ask."""
    unseen: int | None
    """The rows that still resemble no example, if there were rows to ask about."""

    @property
    def learned(self) -> ModelLearned:
        return ModelLearned(self.name, self.provenance)

    def fields(self) -> Mapping[str, object]:
        own = {"asked": self.asked, "settled": self.settled, "unseen": self.unseen}
        return {**own, **self.learned.fields()}
