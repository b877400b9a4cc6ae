"""New names for the CDs and rules of a model."""

from collections.abc import Mapping, Set
from dataclasses import replace
from itertools import chain, count

from cdlang.models.model import Case, Model, Program


def renamed(model: Model, names: Mapping[Program, str]) -> Model:
    """`model` with new names for some of its CDs and rules."""
    new = {each: replace(each, name=names.get(each, each.name)) for each in model.programs}
    cases = (Case(new[x.positive], tuple(new[each] for each in x.negatives)) for x in model.cases)
    return replace(model, cases=tuple(cases))


def with_distinct_names(model: Model, in_use: Set[str] = frozenset()) -> Model:
    taken, seen = {*in_use, *(each.name for each in model.programs)}, set(in_use)
    names = {}
    for each in model.programs:
        if each.name in seen:
            names[each] = unused_name(each.name, taken)
            taken.add(names[each])
        seen.add(each.name)
    return renamed(model, names) if names else model


def unused_name(name: str, taken: Set[str]) -> str:
    return next(x for x in chain([name], (f"{name}_{n}" for n in count(2))) if x not in taken)
