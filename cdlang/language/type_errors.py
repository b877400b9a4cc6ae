"""The wording of errors about the types in a rule."""

from collections.abc import Sequence

from cdlang.models.rules.catalogue import BY_NAME, is_method, methods_of, usage
from cdlang.models.rules.types import DATE, NUMBER, TEXT, TRUTH, Bindings, Type, match, resolved
from cdlang.support.errors import did_you_mean
from cdlang.support.text import counted, listed

OTHER_SPELLINGS = {
    "strip": "trim",
    "len": "length",
    "size": "length",
    "substring": "chars",
    "substr": "chars",
    "mid": "chars",
    "left": "first",
    "right": "last",
    "zfill": "pad_start",
    "proper": "title",
    "int": "number",
    "float": "number",
    "str": "text",
    "strftime": "format",
    "strptime": "date",
    "unique": "distinct",
    "average": "mean",
}
"""What Python and spreadsheets call an operator, where the letters alone would not suggest ours."""

Problem = tuple[int | None, str, str | None]
"""The argument to point at (None for the operator), the message and the hint."""


def how_to_write(type: Type) -> str | None:
    """How a value of this type becomes text."""
    if type.name == "list":
        return 'join its items: `.join(", ")`'
    return {
        NUMBER: 'write it with `.text()` or `.format("0.00")`',
        DATE: 'write it with `.format("yyyy-MM-dd")`',
        TRUTH: 'choose a text by it: `"yes" if ... else "no"`',
    }.get(type)


def how_to_convert(type: Type, wanted: Type) -> str | None:
    if wanted == TEXT:
        return how_to_write(type)
    if wanted == TRUTH:
        return 'a test is a comparison, or an operator such as `.contains("@")`'
    if type == TEXT and wanted.name == "list":
        return 'make a list of it with `.words()`, `.split(",")`, `.characters()` or `.numbers()`'
    readers = {NUMBER: "read it with `.number()`", DATE: 'read it with `.date("d MMM yyyy")`'}
    return readers.get(wanted) if type == TEXT else None


def no_operator(name: str, given: Sequence[Type]) -> Problem:
    """Why no operator of this name takes these arguments."""
    named, receiver = BY_NAME.get(name), given[0]
    if not named:
        own = [operator.name for operator in methods_of(receiver)]
        meant = OTHER_SPELLINGS.get(name, name.lower())
        hint = did_you_mean(meant, own) or "`help rule` lists the operators"
        return None, f"{receiver.with_article} has no `{name}`", hint
    if not is_method(named[0]):
        return _no_sign(name, given)
    fitting = [each for each in named if match(each.parameters[0], receiver, {})]
    if not fitting:
        takers = dict.fromkeys(resolved(each.parameters[0], {}) for each in named)
        kinds = listed(each.with_article for each in takers)
        hints = (how_to_convert(receiver, each) for each in takers)
        advice = next(filter(None, hints), None)
        if receiver.name == "list" and receiver.of[0] in takers:
            advice = f"for each item, write `.map(x => x.{name}(...))`"
        return None, f"`{name}` is for {kinds}, and this is {receiver.with_article}", advice
    usages = "write " + listed(f"`{usage(each)}`" for each in fitting)
    for operator in fitting:
        bindings = Bindings()
        for position, wanted in enumerate(operator.parameters_for(len(given))):
            if not match(wanted, type := given[position], bindings):
                wanted = resolved(wanted, bindings)
                message = f"`{name}` takes {wanted.with_article} here, not {type.with_article}"
                return position, message, usages
    return None, f"`{name}` is given {counted(len(given) - 1, 'argument')} here", usages


def _no_sign(sign: str, given: Sequence[Type]) -> Problem:
    message = f"`{sign}` cannot take {listed((each.with_article for each in given), 'and')}"
    others = [each for each in given if each != TEXT]
    if sign in ("not", "and", "or"):
        return None, message, how_to_convert(given[0], TRUTH)
    if sign == "+" and len(others) == 1:
        return None, message, f"the {others[0].name} is not text yet: {how_to_write(others[0])}"
    if TEXT in given and all(each == NUMBER for each in others):
        return None, message, "text is read as a number with `.number()`"
    return None, message, None
