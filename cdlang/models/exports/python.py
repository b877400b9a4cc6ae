"""A model as a Python module that needs nothing but the standard library."""

from collections import Counter
from collections.abc import Iterator

from cdlang.models.cd.program import CD, End, Require, Until, loops, nodes
from cdlang.models.exports.python_cd import (
    Names,
    cd_function,
    indented,
    literal,
    literals,
    parameters,
)
from cdlang.models.limits import GROWN_WORDS, GROWTH, LIMITS, Limits
from cdlang.models.model import Model
from cdlang.models.words import LETTERS, TOKEN

OWN_NAMES = """answer_words ask decide solve words out word said text result limit
is_letters cache re sys END FACTS TOKEN MAX_DEPTH MAX_TURNS MAX_WORDS""".split()  # noqa: SIM905

SPLITTING = {"words": "text.split()", "chars": "text", "tokens": "TOKEN.findall(text)"}

ONE_ROUND = """\
word = decide({arguments})
return None if word is None else {answer}"""

MANY_ROUNDS = """\
out = []
while (word := decide({arguments})) is not END:
    if word is None:
        return None
    out.append(word)
    if len(out) > {most} + {growth} * len(words):
        raise RuntimeError("endless answer")
return tuple(out)"""

SOLVER = f'''\
def answer_words(words):
    """The answer to a tuple of words, or None."""
    in_progress, solved, circles = {{words}}, {{}}, 0
    longest = min(MAX_WORDS, {GROWN_WORDS} + {GROWTH} * len(words))

    def solve(queue):
        nonlocal circles
        question = tuple(queue)
        queue.clear()
        if question in in_progress:
            circles += 1
            return None
        if question in solved:
            return solved[question]
        if len(in_progress) > MAX_DEPTH or len(question) > longest:
            raise RecursionError("runaway recursion")
        circles_before = circles
        in_progress.add(question)
        result = ask(question, solve)
        in_progress.remove(question)
        word = result[0] if result is not None and len(result) == 1 else None
        if circles == circles_before:  # or the answer depends on who is asking
            solved[question] = word
        return word

    return ask(words, solve)'''

DEEP_CALL = """\
limit = sys.getrecursionlimit()
sys.setrecursionlimit(limit + 6 * MAX_DEPTH)
try:
    result = {call}
finally:
    sys.setrecursionlimit(limit)"""


def to_python(model: Model, name: str, limits: Limits = LIMITS) -> str:
    """Source in which `name(text)` answers text, and `answer_words` a tuple of words."""
    return _Module(model, name, limits).source()


class _Module:
    def __init__(self, model: Model, name: str, limits: Limits) -> None:
        self.model = model
        self.limits = limits
        self.names = Names(OWN_NAMES)
        self.name = self.names.fresh(name)
        self.functions = {cd: self.names.fresh(f"cd_{cd.name}") for cd in model.cds}
        self.deep = any(cd.is_deep for cd in model.cds)
        self.ends = model.many or any(isinstance(cd.answer, End) for cd in model.cds)
        self.always_run = dict.fromkeys(case.checks[0][0] for case in model.cases)
        uses = Counter(cd for case in model.cases for cd, _ in case.checks)
        self.shared = {cd for cd, count in uses.items() if count > 1}
        self.memoised = {cd for cd in self.shared if cd.is_deep and cd not in self.always_run}

    def source(self) -> str:
        functions = [cd_function(cd, name) for cd, name in self.functions.items()]
        blocks = [
            list(self._heading()),
            *functions,
            list(self._decide()),
            list(self._ask()),
            *([[SOLVER]] if self.deep else []),
            list(self._entry()),
        ]
        return "\n\n\n".join("\n".join(block) for block in blocks) + "\n"

    def _heading(self) -> Iterator[str]:
        yield f'"""A model exported by cdlang. Call {self.name}(text)."""'
        tokens = self.model.split == "tokens"
        letters = any(
            isinstance(node, Require | Until) and getattr(node.condition, "kind", "") == "letters"
            for cd in self.model.cds
            for node in nodes(cd.body)
        )
        stalls = not all(loop.advances for cd in self.model.cds for loop in loops(cd.body))
        imports = ["import re"] * (tokens or letters) + ["import sys"] * self.deep
        imports += ["from functools import cache"] * bool(self.memoised)
        constants = [f'TOKEN = re.compile(r"{TOKEN.pattern}", re.DOTALL)'] * tokens
        constants += [f'is_letters = re.compile(r"{LETTERS.pattern}").fullmatch'] * letters
        constants += ["END = object()"] * self.ends
        constants += [f"MAX_TURNS = {self.limits.steps:_}"] * stalls
        if self.deep:
            constants += [
                f"MAX_DEPTH = {self.limits.depth:_}",
                f"MAX_WORDS = {self.limits.words:_}",
            ]
        if facts := self.model.facts:
            entries = (f"{literals(fact.question)}: {literals(fact.answer)}," for fact in facts)
            constants += ["FACTS = {", *indented(entries), "}"]
        for group in filter(None, (imports, constants)):
            yield from ("", *group)

    def _decide(self) -> Iterator[str]:
        yield f"def decide(words, out{', solve' * self.deep}):"
        yield '    """The word on which the defined cases agree, or None."""'
        yield from indented(self._cases())

    def _cases(self) -> Iterator[str]:
        cases = self.model.cases
        results = {cd: self._call(cd) for cd in self.functions}
        if len(cases) == 1 and not cases[0].negatives:
            yield f"return {results[cases[0].positive]}"
            return
        for cd in self.functions:
            if cd in self.memoised:
                name = self.names.fresh(cd.name)
                yield f"{name} = cache(lambda: {results[cd]})"
                results[cd] = f"{name}()"
            elif cd in self.shared and cd in self.always_run:
                name = self.names.fresh(cd.name)
                yield f"{name} = {results[cd]}"
                results[cd] = name
        yield "said = set()"
        for case in cases:
            tests = (
                f"(word := {results[cd]}) is not None" if wanted else f"{results[cd]} is None"
                for cd, wanted in case.checks
            )
            yield from (f"if {' and '.join(tests)}:", "    said.add(word)")
        yield "return said.pop() if len(said) == 1 else None"

    def _call(self, cd: CD) -> str:
        return f"{self.functions[cd]}({parameters(cd)})"

    def _ask(self) -> Iterator[str]:
        if self.deep:
            yield "def ask(words, solve):"
        else:
            yield from (
                "def answer_words(words):",
                '    """The answer to a tuple of words, or None."""',
            )
        if self.model.facts:
            yield from ("    if words in FACTS:", "        return FACTS[words]")
        body = (MANY_ROUNDS if self.model.many else ONE_ROUND).format(
            arguments=f"words, {'out' if self.model.many else '()'}{', solve' * self.deep}",
            answer="() if word is END else (word,)" if self.ends else "(word,)",
            most=GROWN_WORDS,
            growth=GROWTH,
        )
        yield from indented(body.split("\n"))

    def _entry(self) -> Iterator[str]:
        call = f"answer_words(tuple({SPLITTING[self.model.split]}))"
        separator = literal(" " if self.model.split == "words" else "")
        yield f"def {self.name}(text):"
        yield '    """The answer to a question, or None where the model has none."""'
        yield from indented(
            (DEEP_CALL if self.deep else "result = {call}").format(call=call).split("\n")
        )
        yield f"    return None if result is None else {separator}.join(result)"
