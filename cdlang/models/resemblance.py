"""Whether a question resembles an example: whether the cells that a model reads have its shapes."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import chain, islice, repeat, zip_longest
from operator import itemgetter

from cdlang.models.model import Model
from cdlang.models.rules.expressions import Variable
from cdlang.models.rules.shapes import KIND_OF_CHARACTER, shape, without_repeats
from cdlang.models.words import Cells

BETWEEN_CELLS = " | "
MOST_KEPT = 1_000
"""A model whose examples have more shapes than this does not go by shape."""


def cells_read(model: Model) -> tuple[int, ...]:
    """The positions of the cells that its answers depend on."""
    read = {
        rule.parameters.index(each.name)
        for rule in model.rules
        for each in rule.body.walk()
        if isinstance(each, Variable) and each.name in rule.parameters
    }
    return tuple(sorted(read) if read and not model.cds else range(len(model.cell_names)))


def text_shapes(texts: Sequence[str], exact: bool = False) -> list[str]:
    """`shape` of each, with the characters of all of them looked up in one call."""
    kinds = "\0".join(texts).translate(KIND_OF_CHARACTER).split("\0")
    if len(kinds) != len(texts):
        return [shape(text, exact) for text in texts]
    return list(map(without_repeats, kinds, repeat(exact)))


def question_shapes(model: Model, questions: Sequence[Cells], exact: bool = False) -> list[str]:
    first, *others = (
        text_shapes(list(map(itemgetter(at), questions)), exact) for at in cells_read(model)
    )
    return list(map(BETWEEN_CELLS.join, zip(first, *others, strict=True))) if others else first


def example_shapes(model: Model, questions: Iterable[Cells]) -> tuple[str, ...]:
    """What `Model.shapes` holds for a model that was learned from these questions."""
    shapes = set(question_shapes(model, list(questions)))
    return tuple(sorted(shapes)) if len(shapes) <= MOST_KEPT else ()


def unlike_examples(model: Model, questions: Sequence[Cells]) -> list[int]:
    """The positions of the questions that resemble no example. An empty one is not counted."""
    if not model.shapes:
        return []
    shapes, known = question_shapes(model, questions), set(model.shapes)
    unknown = {each for each in set(shapes) - known if not is_blank(each)}
    return [at for at, each in enumerate(shapes) if each in unknown] if unknown else []


def is_blank(question_shape: str) -> bool:
    return not question_shape.replace(BETWEEN_CELLS, "").strip()


def sample_of(questions: Sequence[Cells], model: Model, most: int) -> list[int]:
    """The positions of some questions, in order: half taken evenly, and half a shape at a time."""
    if len(questions) <= most:
        return list(range(len(questions)))
    by_shape = defaultdict(list)
    for at, its_shape in enumerate(question_shapes(model, questions)):
        by_shape[its_shape].append(at)
    commonest = sorted(by_shape.values(), key=len, reverse=True)[: most // 2]
    in_turn = (at for at in chain.from_iterable(zip_longest(*commonest)) if at is not None)
    evenly = (at * len(questions) // (most // 2) for at in range(most // 2))
    return sorted({*evenly, *islice(in_turn, most // 2)})
