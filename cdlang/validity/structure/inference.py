"""Inferring a grammar: each valid string that it cannot derive yet teaches it one thing."""

import random
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from itertools import compress
from statistics import fmean

from cdlang.validity.structure.derivation import derive, write
from cdlang.validity.structure.explanation import explain
from cdlang.validity.structure.exploration import Explorer
from cdlang.validity.structure.generation import Generator
from cdlang.validity.structure.grammar import ROOT, Grammar, Lexemes
from cdlang.validity.structure.lexicon import Lexicon
from cdlang.validity.structure.merging import merged
from cdlang.validity.structure.pruning import prune_edges, prune_phrases, reserve_keywords
from cdlang.validity.structure.questions import Ask, OutOfCalls, Questioner
from cdlang.validity.structure.recognizer import Recognizer
from cdlang.validity.structure.reduction import reduce
from cdlang.validity.structure.substitution import Substitutions
from cdlang.validity.structure.tokens import word_tokens

# How much of the budget may be gone by the end of each stage. The network gets the rest.
EXAMPLES_SHARE, EXPLORING_SHARE, CHECKING_SHARE, MEASURING_SHARE = 0.7, 0.55, 0.75, 0.85
BRIEF = 0.25
"""Scales exploring and checking where the LSTM draws by itself, and needs the calls more."""
SURVEYED = 30
"""Examples from which free space and brackets are found."""
COUNTED, LONGEST_COUNTED, MOST_TOKENS_COUNTED = 100, 300, 150
"""Examples, and the characters and tokens in each, from which samples take their habits."""
MOST_PHRASES, MOST_KEYWORDS = 300, 300
"""Past these, a grammar is only listing its examples."""
LESSONS_FOR_EACH_TOKEN = 5
"""Shrinking one string may lead to other novelties first, but not without end."""
LONGEST_PHRASE = 60
"""A string that cannot be shrunk to this many tokens has no phrases that could be found."""
EXPLORED_PHRASES = 60
"""Exploring stops when it has added this many: the later ones are ever odder."""
BARREN_VARIANTS = 4_000
EDITS = 1_000
VARIANTS_AT_ONCE = 250
ASSUMPTIONS_CHECKED = 4_000
MEASURED = 300
"""Strings asked about for each of precision and recall."""
EARLY_CHECK = 8
"""After this many examples have taught it something, the grammar must show that it generalises."""
LEAST_RECALL, LEAST_PRECISION = 0.55, 0.02
"""A worse grammar would hinder the network. A generous one helps, as the network narrows it."""
LEAST_REJECTION = 0.5
"""A grammar that lets most slips pass says little, and the network does better by itself."""
GOOD_RECALL = 0.9
EXACT, FEW_PHRASES = 0.95, 15
"""A grammar with less precision, and more phrases, is simplified for export."""
RARE_KEYWORDS = 0.2
"""If this share of the keywords occur in only one example, others occur in none (Good-Turing)."""

FREE_TEXT = "the strings are mostly free text, of which a grammar says little"
OUT_OF_CALLS = "the budget or the time ran out before one was found"


def new_grammar(characters: str) -> Grammar:
    return Grammar(characters, fillers=list(word_tokens(characters)))


class Inference:
    def __init__(self, grammar: Grammar, ask: Ask, seed: int) -> None:
        self.grammar = grammar
        self.ask = ask
        self.rng = random.Random(seed)
        self.questioner = Questioner(grammar, ask)
        self.lexicon = Lexicon(grammar, ask)
        self.table = Substitutions(self.questioner, self.rng)
        self._recognizer = Recognizer(grammar)
        self._cut: dict[str, Lexemes] = {}

    def run(self, examples: Sequence[str], briefly: bool = False) -> str:
        """Grows the grammar. Gives the reason why it is of no use, or else the empty string."""
        examples, scale = sorted(examples, key=len), BRIEF if briefly else 1.0
        self.ask.share = EXAMPLES_SHARE
        with suppress(OutOfCalls):
            if self.grammar.slots[ROOT].default < 0:
                self.lexicon.survey(_spread(examples, SURVEYED))
            if not self._learn_examples(examples):
                return "the strings have no words and phrases that could be found"
            self._tidy(examples)
        if briefly and self._is_mostly_text():
            return FREE_TEXT
        self.ask.share = scale * EXPLORING_SHARE
        with suppress(OutOfCalls):
            self._explore(examples)
        self.ask.share = scale * CHECKING_SHARE
        with suppress(OutOfCalls):
            self.table.fill_in()
            self.table.check_assumptions(min(ASSUMPTIONS_CHECKED, self.ask.left // 3))
            self._tidy(examples)
            self._cross(examples)
        self.ask.share = MEASURING_SHARE
        try:
            return self._measure(examples)
        except OutOfCalls:
            return OUT_OF_CALLS

    def learn(self, text: str, warily: bool = False) -> bool:
        """Makes the grammar derive a valid text. False if nothing changed.

        `warily`, a text that may be valid only by some quirk is passed over.
        """
        if self.derives(text) and text not in self._cut:
            return False
        version = self.grammar.version
        if not (lexemes := self.cut(text)):
            self.grammar.empty = True
            self.grammar.version += 1
        reserve_keywords(self.questioner)
        explained = set()
        for _ in range(LESSONS_FOR_EACH_TOKEN * len(lexemes)):
            if self.questioner.parser.parses(lexemes) or self.overgrown:
                break
            smallest = reduce(self.questioner, self.lexicon, lexemes)
            if len(smallest) > LONGEST_PHRASE or smallest in explained:  # that lesson did not hold
                break
            if not explain(self.questioner, smallest, warily):
                break
            explained.add(smallest)
            self.table.fill_in()
            reserve_keywords(self.questioner)
        self.table.spread_dependents()
        return self.grammar.version != version

    def derives(self, text: str) -> bool:
        coded = self.ask.space.alphabet.encode(text)
        return coded is not None and self.recognizer.derives(coded)

    def cut(self, text: str) -> Lexemes:
        if text not in self._cut:
            self._cut[text] = self.lexicon.cut(text)
            self.questioner.note(self._cut[text])
        return self._cut[text]

    @property
    def recognizer(self) -> Recognizer:
        if self._recognizer.parser.version != self.grammar.version:
            self._recognizer = Recognizer(self.grammar)
        return self._recognizer

    @property
    def overgrown(self) -> bool:
        keywords = self.grammar.family("keyword").bit_count()
        return len(self.grammar.phrases) > MOST_PHRASES or keywords > MOST_KEYWORDS

    def _learn_examples(self, examples: Sequence[str]) -> bool:
        """False if the grammar turns out only to list them."""
        lessons = []
        for text in examples:
            if self.overgrown:
                break
            if len(self._cut) < SURVEYED and len(text) <= LONGEST_COUNTED:
                self.cut(text)  # a keyword in it may have passed for a name
            if self.learn(text):
                lessons.append(text)
                if len(lessons) == EARLY_CHECK and self._agreement(lessons)[0] < LEAST_RECALL:
                    return False
        return True

    def _is_mostly_text(self) -> bool:
        tokens = self.grammar.tokens
        lexemes = [lexeme for cut in self._cut.values() for lexeme in cut]
        bare = sum(len(text) for text, token, _ in lexemes if tokens[token].is_bare)
        return 2 * bare > sum(len(lexeme.text) for lexeme in lexemes)

    def _tidy(self, examples: Sequence[str]) -> None:
        prune_edges(self.questioner)
        prune_phrases(self.questioner)
        self._learn_examples(examples)

    def _explore(self, examples: Sequence[str]) -> None:
        explorer = Explorer(self.grammar, self.rng)
        shown = list(self.grammar.phrases)
        most = len(shown) + EXPLORED_PHRASES
        self._learn_valid(explorer.close_variants(shown), most)
        self._learn_valid(explorer.close_variants(list(self.grammar.phrases)[len(shown) :]), most)
        self._learn_valid(explorer.edits(examples, EDITS), most)
        self._learn_valid(explorer.far_variants(shown, named=False), most, BARREN_VARIANTS)
        self._learn_valid(explorer.far_variants(shown, named=True), most, BARREN_VARIANTS)

    def _cross(self, examples: Sequence[str]) -> None:
        """Finds the combinations of known phrases that are still missing."""
        cut = [self._cut[text] for text in examples if text in self._cut]
        crossings = Explorer(self.grammar, self.rng).crossings(
            cut, min(EDITS * 2, self.ask.left // 2)
        )
        self._learn_valid(
            sorted(crossings, key=len), len(self.grammar.phrases) + EXPLORED_PHRASES // 6
        )

    def _learn_valid(self, texts: Sequence[str], most: int, patience: int = 10**9) -> None:
        barren = 0
        for start in range(0, len(texts), VARIANTS_AT_ONCE):
            batch = texts[start : start + VARIANTS_AT_ONCE]
            barren += len(batch)
            for text in compress(batch, self.ask(batch)):
                if len(self.grammar.phrases) >= most or self.overgrown:
                    return
                barren *= not self.learn(text, warily=True)
            if barren >= patience:
                return

    def _measure(self, examples: Sequence[str]) -> str:
        grammar = self.grammar
        if grammar.slots[ROOT].default < 0:
            raise OutOfCalls
        short = [text for text in examples if len(text) <= LONGEST_COUNTED] or examples[:1]
        cut = [self.cut(text) for text in _spread(short, COUNTED)]
        small = [lexemes for lexemes in cut if len(lexemes) <= MOST_TOKENS_COUNTED]
        grammar.derivations = [d for x in small if (d := derive(self.questioner.parser, x))]
        keywords = grammar.family("keyword")
        counts = Counter(n for x in cut for n in {t for _, t, _ in x} if keywords >> n & 1)
        rare = list(counts.values()).count(1)
        grammar.open_vocabulary = rare > RARE_KEYWORDS * len(counts)
        grammar.precision, grammar.merged_precision = self._precision(grammar, short), None
        if grammar.precision < EXACT and len(grammar.phrases) > FEW_PHRASES:
            grammar.merged_precision = self._precision(merged(grammar), short)
        grammar.recall, rejection = self._agreement(short)
        derived = sum(map(self.derives, examples)) / len(examples)
        grammar.thorough = derived == 1 and grammar.recall >= GOOD_RECALL
        if min(grammar.recall, derived) < LEAST_RECALL:
            return "the one that was found missed too many valid strings"
        if grammar.precision < LEAST_PRECISION:
            return "the one that was found derived hardly any valid strings"
        return FREE_TEXT if rejection < LEAST_REJECTION else ""

    def _precision(self, grammar: Grammar, examples: Sequence[str]) -> float:
        generator = Generator(grammar, self.rng)
        lengths = self.rng.choices([len(text) for text in examples], k=self._affordable)
        drawn = [write(grammar, generator.draw(length)) for length in lengths]
        drawn = [text for text in drawn if len(text) in self.ask.space.lengths]
        return sum(self.ask(drawn)) / max(1, len(drawn))

    def _agreement(self, examples: Sequence[str]) -> tuple[float, float]:
        """The share of valid edits that it derives, and of invalid ones that it refuses."""
        edits = Explorer(self.grammar, self.rng).edits(examples, self._affordable)
        agreed: dict[bool, list[bool]] = {True: [], False: []}
        for text, valid in zip(edits, self.ask(edits), strict=True):
            if text not in examples:
                agreed[valid].append(self.derives(text) == valid)
        return fmean(agreed[True] or [1]), fmean(agreed[False] or [1])

    @property
    def _affordable(self) -> int:
        return max(1, min(MEASURED, self.ask.left // 2))


def _spread(texts: Sequence[str], most: int) -> Sequence[str]:
    return texts[:: (len(texts) - 1) // most + 1]
