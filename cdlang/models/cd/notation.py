"""How the parts of a model are written, in source, drawings and traces alike."""

from cdlang.models.cd.program import (
    Answer,
    Assign,
    Boundary,
    Condition,
    Constant,
    End,
    IsKind,
    Move,
    Node,
    Operand,
    Push,
    Require,
    Solve,
    Until,
    Variable,
)
from cdlang.models.words import Split, Words, cells_of
from cdlang.support.text import quoted, quoted_cells


def operand_text(operand: Operand | Boundary | End) -> str:
    match operand:
        case Variable(name):
            return name
        case Constant(word):
            return quoted(word)
        case Boundary(side, tape):
            return f"{tape}.{side}" if tape else side
        case End():
            return "end"


def condition_text(condition: Condition) -> str:
    left = condition.left.name
    if isinstance(condition, IsKind):
        return f"{left} {'is not' if condition.negated else 'is'} {condition.kind}"
    return f"{left} {'!=' if condition.negated else '=='} {operand_text(condition.right)}"


def node_text(node: Node | Answer) -> str:
    match node:
        case Assign(target, origin, 0):
            return f"{target.name} = {operand_text(origin)}"
        case Assign(target, origin, step):
            return f"{target.name} = {operand_text(origin)} {'+' if step > 0 else '-'} 1"
        case Move(target, step):
            return f"{target.name} {'+=' if step > 0 else '-='} 1"
        case Require(condition):
            return f"require {condition_text(condition)}"
        case Until(condition):
            return f"until {condition_text(condition)}"
        case Push(operand):
            return f"push {operand_text(operand)}"
        case Solve(target):
            return f"{target.name} = solve"
        case Answer(operand):
            return f"answer {operand_text(operand)}"


def words_text(words: Words, split: Split) -> str:
    return quoted_cells(cells_of(words, split))
