"""Whatever stands in for an operator during the search is held to the operator itself."""

import itertools

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from cdlang.learning.rules.lists.deduction.witnesses import LIST_EDITS, MEASURES, PICKS
from cdlang.learning.rules.lists.grammar import HOLES, grammar_for
from cdlang.learning.rules.lists.lambdas.formulas import KERNELS, Formulas
from cdlang.learning.rules.lists.lambdas.predicates import Predicates
from cdlang.learning.rules.lists.programs import COUNT, NUMBER, TEXT, Work, constant, priced
from cdlang.learning.rules.lists.running import on_each, value_or_none
from cdlang.models.rules.expressions import Variable

SMALL = st.integers(-6, 6)
LISTS = st.lists(st.integers(0, 3), max_size=5).map(tuple)


@given(st.integers(-1000, 1000), st.integers(-1000, 1000) | SMALL)
def test_kernels_agree_with_their_operators(first, second):
    for function, kernel in KERNELS.items():
        with np.errstate(all="ignore"):
            found = kernel(np.array([float(first)]), np.array([float(second)]))[0]
        (wanted,) = on_each(function, [first], [second])
        assert not np.isfinite(found) if wanted is None else found == pytest.approx(float(wanted))


def test_formulas_and_tests_have_the_values_of_their_expressions():
    xs, ys = [7, -2, 0, 12, 5], [1, 2, 3, 4, 5]
    atoms = [(priced(Variable("x")), xs), (priced(Variable("y")), ys), (constant(2), [2] * 5)]
    formulas = Formulas(atoms, 600, False, Work(10**9, lambda: None))
    predicates = Predicates(formulas, (), 600)
    for owner, table in (formulas, formulas.values), (predicates, predicates.truths):
        assert len(table) > 20
        for index, values in enumerate(table.tolist()):
            expression = owner.program(index).expression
            scopes = ({"x": x, "y": y} for x, y in zip(xs, ys, strict=True))
            assert [value_or_none(expression, scope) for scope in scopes] == values


def test_productions_compute_what_their_expressions_do():
    samples = {COUNT: [2, -1], NUMBER: [3, 0], TEXT: ["b"], "[number]": [(3, 1, 3, 12), ()]}
    samples |= {"[text]": [("b", "Ab", "b")], "[[number]]": [((3, 1), (2,))]}
    samples |= {"[[text]]": [(("b", "a"), ("c",))]}
    for production in grammar_for({NUMBER, TEXT}, True, {}, " "):
        for values in itertools.product(*[samples[kind] for kind in production.kinds]):
            scope = {hole.name: value for hole, value in zip(HOLES, values, strict=False)}
            found = on_each(production.function, *[[value] for value in values])
            assert found == (value_or_none(production.template, scope),), production.template


@given(LISTS, SMALL, SMALL)
def test_a_witness_names_the_arguments_that_gave_a_result(items, first, second):
    for edit in (*LIST_EDITS, *PICKS, *MEASURES):
        arguments = (first, second)[: len(edit.kinds)]
        (result,) = on_each(edit.function, [items], *[[each] for each in arguments])
        if result is not None and (found := edit.witness(items, result)) is not None:
            assert found, edit.function
            for each in found:
                assert edit.function(items, *each) == result, edit.function
