"""A CD as it was written, before a model says how its memories are cut into words."""

from dataclasses import dataclass, replace

from cdlang.models.cd.program import CD, OUT, Assign, Boundary, End, Memory, nodes
from cdlang.models.model import Case, Model
from cdlang.models.words import Split, Words, composed, split_text


def as_words(written: str | Words, split: Split) -> Words:
    """A string is cut by `split`; a list is its words already."""
    return split_text(written, split) if isinstance(written, str) else tuple(map(composed, written))


@dataclass(frozen=True)
class WrittenCD:
    bare: CD
    """The CD without its memories."""
    memories: tuple[tuple[str, str | Words], ...] = ()

    def build(self, split: Split = "words") -> CD:
        memories = tuple(Memory(name, as_words(text, split)) for name, text in self.memories)
        return replace(self.bare, memories=memories)

    def as_model(self) -> Model:
        return Model((Case(self.build()),), many=self.needs_many)

    @property
    def needs_many(self) -> bool:
        """Whether it reads or ends the answer so far, which only a many-word model has."""
        origins = (node.origin for node in nodes(self.bare.body) if isinstance(node, Assign))
        return isinstance(self.bare.answer, End) or any(
            isinstance(origin, Boundary) and origin.tape == OUT for origin in origins
        )
