"""Learn readable programs from examples, and a sense of validity from a checker."""

from importlib import import_module
from typing import TYPE_CHECKING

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

if TYPE_CHECKING:
    from cdlang.api.models import Model, learn
    from cdlang.api.networks import CheckerWarning, Network, train
    from cdlang.api.scripts import Run, load, run
    from cdlang.support.errors import CdlangError
    from cdlang.validity.mask import Mask
else:
    # Each name is imported when first used, so that torch and numba cost only those who need them.
    _HOMES = {
        **dict.fromkeys(["Model", "learn"], "cdlang.api.models"),
        **dict.fromkeys(["CheckerWarning", "Network", "train"], "cdlang.api.networks"),
        **dict.fromkeys(["Run", "load", "run"], "cdlang.api.scripts"),
        "CdlangError": "cdlang.support.errors",
        "Mask": "cdlang.validity.mask",
    }

    def __getattr__(name):
        if name not in _HOMES:
            raise AttributeError(f"module 'cdlang' has no attribute {name!r}")
        return getattr(import_module(_HOMES[name]), name)

    def __dir__():
        return [*__all__, *globals()]
