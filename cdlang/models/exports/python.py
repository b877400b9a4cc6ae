"""A model as Python functions: for `standalone` to print, and for `bulk` to run."""

from collections import Counter
from collections.abc import Callable, Iterator
from functools import cache, lru_cache
from unicodedata import normalize

from cdlang.models.cd.program import CD, End, Require, Until, loops, nodes
from cdlang.models.exports.linking import Linker
from cdlang.models.exports.python_cd import cd_function, indented, literal, literals, parameters
from cdlang.models.exports.python_rule import RuleWriter
from cdlang.models.limits import GROWN_WORDS, GROWTH, Limits
from cdlang.models.model import Model, Program
from cdlang.models.rules.expressions import Rule
from cdlang.models.rules.rounds import next_word
from cdlang.models.words import cells_of, is_letters, join_words, question_of, split_text

OWN_NAMES = """answer_words ask decide solve words out word said text result limit cells
count_made count_read count_turn only_letters sys
END FACTS TEXT_FACTS MAX_DEPTH MAX_TURNS MAX_WORDS""".split()  # noqa: SIM905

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


ENTRY_HELP = '    """The answer to a question, or None where the model has none."""'

Block = list[str]


class ModelWriter:
    """Writes the functions of a model. The one called `name` takes the cells of a question."""

    def __init__(
        self,
        model: Model,
        name: str,
        limits: Limits,
        linker: Linker,
        asker: Callable[[str, Model], str],
        metered: bool = False,
        counts_turns: bool = False,
    ) -> None:
        self.model, self.name, self.limits = model, name, limits
        self.counts_turns = counts_turns
        self.link, self.names = linker.link, linker.names
        self.rules = RuleWriter(linker, asker, metered)
        self.functions = {
            each: self.names.fresh(f"{'rule' if isinstance(each, Rule) else 'cd'}_{each.name}")
            for each in model.programs
        }
        self.in_words = reads_words(model)
        self.deep = model.is_deep
        self.ends = model.many or any(isinstance(cd.answer, End) for cd in model.cds)
        self.split = literal(model.split)
        named = model.rules[0].parameters if model.rules else model.columns
        self.cells = (
            [self.rules.local(cell) for cell in named]
            if model.rules
            else [self.names.fresh(cell) for cell in named] * (len(named) > 1) or ["text"]
        )
        self.facts, self.text_facts = model.fact_tables

    def blocks(self) -> list[Block]:
        blocks = [self._function(program, name) for program, name in self.functions.items()]
        if self.in_words:
            decide = [
                f"def decide(words, out{', solve' * self.deep}):",
                '    """The word on which the defined cases agree, or None."""',
                *indented(self._cases()),
            ]
            blocks += [decide, list(self._ask()), *[SOLVER.split("\n")] * self.deep]
        body = self._in_words() if self.in_words else self._in_text()
        entry = [f"def {self.name}({', '.join(self.cells)}):", ENTRY_HELP, *indented(body)]
        return [block for block in (list(self._constants()), *blocks, entry) if block]

    def _function(self, program: Program, name: str) -> Block:
        if isinstance(program, CD):
            return cd_function(program, name, self.counts_turns)
        once = [f"@{self.link(lru_cache)}"] if self.model.many else []
        return [*once, *self.rules.function(program, name)]

    def _constants(self) -> Iterator[str]:
        cds = self.model.cds
        tests = (
            x.condition for cd in cds for x in nodes(cd.body) if isinstance(x, Require | Until)
        )
        if any(getattr(test, "kind", "") == "letters" for test in tests):
            yield f"only_letters = {self.link(is_letters)}"
        if self.ends:
            yield "END = object()"
        if not all(loop.advances for cd in cds for loop in loops(cd.body)):
            yield f"MAX_TURNS = {self.limits.steps:_}"
        if self.deep:
            yield from (f"MAX_DEPTH = {self.limits.depth:_}", f"MAX_WORDS = {self.limits.words:_}")
        yield from self.rules.constants
        for name, table in (("FACTS", self.facts), ("TEXT_FACTS", self.text_facts)):
            if table:
                entries = (f"{literals(key)}: {self._answer(table[key])}," for key in table)
                yield from (f"{name} = {{", *indented(entries), "}")

    def _answer(self, words: tuple[str, ...]) -> str:
        return literals(words) if self.in_words else literal(join_words(words, self.model.split))

    def _cases(self) -> Iterator[str]:
        cases = self.model.cases
        results = {program: self._call(program) for program in self.functions}
        if len(cases) == 1 and not cases[0].negatives:
            yield f"return {results[cases[0].positive]}"
            return
        always_run = {case.checks[0][0] for case in cases}
        for program, uses in Counter(x for case in cases for x, _ in case.checks).items():
            if uses > 1 and program in always_run:
                name = self.names.fresh(program.name)
                yield f"{name} = {results[program]}"
                results[program] = name
            elif uses > 1 and program.is_deep:
                name = self.names.fresh(program.name)
                yield f"{name} = {self.link(cache)}(lambda: {results[program]})"
                results[program] = f"{name}()"
        yield "said = set()"
        for case in cases:
            tests = (
                f"(word := {results[each]}) is not None" if wanted else f"{results[each]} is None"
                for each, wanted in case.checks
            )
            yield from (f"if {' and '.join(tests)}:", "    said.add(word)")
        yield "return said.pop() if len(said) == 1 else None"

    def _call(self, program: Program) -> str:
        function = self.functions[program]
        if isinstance(program, CD):
            return f"{function}({parameters(program)})"
        if not self.in_words:
            return f"{function}({', '.join(self.cells)})"
        call = f"{function}(*{self.link(cells_of)}(words, {self.split}))"
        if len(self.cells) > 1:  # a subproblem has one cell
            call = f"(None if type(words) is tuple else {call})"
        many = self.model.many
        return f"{self.link(next_word)}({call}, out, {self.split}, END)" if many else call

    def _ask(self) -> Iterator[str]:
        if self.deep:
            yield "def ask(words, solve):"
        else:
            yield "def answer_words(words):"
            yield '    """The answer to a tuple of words, or None."""'
        if self.text_facts:
            yield f"    if (cells := {self.link(cells_of)}(words, {self.split})) in TEXT_FACTS:"
            yield "        return TEXT_FACTS[cells]"
        if self.facts:
            yield from ("    if words in FACTS:", "        return FACTS[words]")
        body = (MANY_ROUNDS if self.model.many else ONE_ROUND).format(
            arguments=f"words, {'out' if self.model.many else '()'}{', solve' * self.deep}",
            answer="() if word is END else (word,)" if self.ends else "(word,)",
            most=GROWN_WORDS,
            growth=GROWTH,
        )
        yield from indented(body.split("\n"))

    def _in_words(self) -> Iterator[str]:
        if self.model.has_rules or self.text_facts or len(self.cells) > 1:
            words = f"{self.link(question_of)}(({', '.join(self.cells)},), {self.split})"
        else:
            words = f"{self.link(split_text)}(text, {self.split})"
        call = f"answer_words({words})"
        yield from (DEEP_CALL if self.deep else "result = {call}").format(call=call).split("\n")
        separator = literal(" " if self.model.split == "words" else "")
        yield f"return None if result is None else {separator}.join(result)"

    def _in_text(self) -> Iterator[str]:
        for cell in self.cells:
            yield f'{cell} = {self.link(normalize)}("NFC", {cell})'
        if self.text_facts:
            yield f"if (cells := ({', '.join(self.cells)},)) in TEXT_FACTS:"
            yield "    return TEXT_FACTS[cells]"
        yield from self._cases()


def reads_words(model: Model) -> bool:
    """Whether a question has to be cut. A model of rules alone is spared that."""
    return bool(model.cds) or model.many or not model.has_rules
