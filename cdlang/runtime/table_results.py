"""The results of the statements about tables."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from cdlang.models.dataset import Dataset
from cdlang.runtime.results import Result

if TYPE_CHECKING:
    from cdlang.tables import apply


@dataclass(frozen=True)
class DatasetRead(Result):
    name: str
    dataset: Dataset


@dataclass(frozen=True)
class Applied(Result):
    path: Path
    counts: "apply.Applied"

    def fields(self) -> Mapping[str, object]:
        return {"rows": self.counts.rows, "undefined": self.counts.undefined}
