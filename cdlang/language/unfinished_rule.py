"""What is known at the end of a rule that is still being typed, for completion.

The rule is finished with a made-up name and the brackets that it lacks, and is built as usual
until the builder meets that name.
"""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass

from lark import Token, UnexpectedToken

from cdlang.language.literals import Node
from cdlang.language.rule_builder import RuleBuilder, Typed, Variables
from cdlang.language.source import Source
from cdlang.language.tokens import Parser, as_meant, open_brackets, tokens_of
from cdlang.models.rules.types import Type
from cdlang.support.errors import CdlangError

GAP = "what_comes_next"
CLOSING = {"(": ")", "[": "]", "{": "}"}


@dataclass
class Gap(Exception):
    variables: Variables
    receiver: Type | None = None
    """After a dot, the type of what stands before it."""


def gap_after(tokens: Sequence[Token]) -> Gap | None:
    """None where no name can come next, or the rule has an error already."""
    closing = [CLOSING[tokens[at]] for at in reversed(open_brackets(tokens))]
    gap = GAP + "()" * (tokens[-1] == ".")
    source, parser = Source(" ".join([*tokens, gap, *closing])), Parser()
    with suppress(UnexpectedToken, CdlangError):
        for token, following in tokens_of(source.text):
            parser.feed(as_meant(token, following, parser.choices))
        _, parameters, body, _ = parser.finish().children[0].children
        try:
            _GapFinder(source).build("", parameters, body)
        except Gap as found:
            return found
    return None


class _GapFinder(RuleBuilder):
    def variable(self, name: Token, variables: Variables) -> Typed:
        if name == GAP:
            raise Gap(variables)
        return super().variable(name, variables)

    def call(self, name: Token, nodes: Sequence[Node], variables: Variables) -> Typed:
        if name == GAP:
            raise Gap(variables, self.typed(nodes[0], variables).type)
        return super().call(name, nodes, variables)
