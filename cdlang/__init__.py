"""Learn readable programs from examples, and a sense of validity from a checker."""

lazy from cdlang.api.models import Model, learn
lazy from cdlang.api.networks import CheckerWarning, Network, train
lazy from cdlang.api.scripts import Run, load, run
lazy from cdlang.support.errors import CdlangError
lazy from cdlang.validity.mask import Mask

__all__ = [
    "CdlangError",
    "CheckerWarning",
    "Mask",
    "Model",
    "Network",
    "Run",
    "learn",
    "load",
    "run",
    "train",
]
