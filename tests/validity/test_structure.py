"""Inferring grammars, held against checkers whose languages are known."""

import configparser
import json
import random
import re
import tomllib
from xml.etree import ElementTree

import lark
import pytest

from cdlang.support.progress import Monitor
from cdlang.validity.alphabet import Alphabet
from cdlang.validity.checking.checker import InProcess
from cdlang.validity.functions import Parses
from cdlang.validity.ledger import Ledger
from cdlang.validity.oracle import Oracle
from cdlang.validity.space import ANY_LENGTH, Space
from cdlang.validity.structure.continuation import draw_ending
from cdlang.validity.structure.derivation import write
from cdlang.validity.structure.generation import Generator
from cdlang.validity.structure.inference import FREE_TEXT, OUT_OF_CALLS, Inference, new_grammar
from cdlang.validity.structure.lark_export import to_lark
from cdlang.validity.structure.merging import merged
from cdlang.validity.structure.questions import Ask
from cdlang.validity.structure.recognizer import MOST_THREADS
from cdlang.validity.structure.records import from_record, to_record

JSON = ["{}", '{"a": 1, "b c": [true, null]}', "[1.5, -2]", '"x\\n"', '{"k": {"j": false}}']
XML = ["<a/>", "<p>hi <b>you</b>!</p>", '<q k="v" j="w">x</q>', "<ul><li>1</li><li/></ul>"]
TOML = ["a = 1", '[t]\nb = "x"\nc = [1, 2]', "# note\nd = true", "e.f = { g = 2.5 }"]


def infer(parse, examples, budget=12_000):
    alphabet = Alphabet.printable(examples)
    oracle = Oracle(InProcess(Parses(parse)), alphabet, Ledger(), Monitor(), budget=budget)
    ask = Ask(oracle, Space(alphabet, ANY_LENGTH), lambda *_: None)
    inference = Inference(new_grammar("".join(alphabet.symbols)), ask, seed=0)
    return inference, inference.run(examples)


def matching(pattern):
    return lambda text: re.fullmatch(pattern, text).group()


@pytest.fixture(scope="module")
def of_json():
    inference, trouble = infer(json.loads, JSON)
    assert not trouble
    return inference


@pytest.mark.parametrize(
    ("parse", "examples", "valid", "invalid"),
    [
        (
            json.loads,
            JSON,
            ["[]", '[ {"x" :[[0]]} ,"\\u00e9\\"" ]', '{"a": 1, "b": 2, "c": 3e5}'],
            ["[1,]", "{1: 2}", '["a]', "[01]", "[tru]", '{"a": 1, 2}', "[1}"],
        ),
        (
            ElementTree.fromstring,
            XML,
            ["<body><i>a, b</i> c</body>", '<x y="1" z="2" w="3"><long>t</long></x>'],
            ["<a>x</b>", "<ab>x</a>", "<a><b>x</a></b>", "<a k=v>x</a>"],
        ),
        (
            tomllib.loads,
            TOML,
            ['x = [[1], "y"]', "[a.b]\nk = true", "n   =   7"],
            ["a = ", "[t\nb = 1", "a = 1 2", "a = yes"],
        ),
        (
            matching(r"(?i:get|put) /[a-z]+( \d+(ms|s))?"),
            ["GET /a", "PUT /home 20ms", "GET /x 5s"],
            ["put /other 7s", "Get /b"],
            ["GOT /a", "GET a", "GET /a 5", "GET  /a"],
        ),
    ],
)
def test_it_generalises_from_a_few_examples(parse, examples, valid, invalid):
    inference, trouble = infer(parse, examples)
    assert not trouble
    assert [text for text in examples + valid if not inference.derives(text)] == []
    assert [text for text in invalid if inference.derives(text)] == []


def test_depth_and_length_cost_no_more_than_their_size(of_json):
    assert of_json.derives("[" * 2_000 + "]" * 2_000)
    assert not of_json.derives("[" * 2_000 + "]" * 1_999)
    text = "[" + "1," * 4_000 + "1]"
    states = of_json.recognizer.trail(of_json.ask.space.alphabet.encode(text))
    assert of_json.derives(text)
    assert max(len(thread.column.items) for state in states for thread in state.threads) < 10


def test_drawn_and_varied_strings_are_derived_and_nearly_all_valid(of_json):
    generator = Generator(of_json.grammar, random.Random(0))
    derivations = [generator.draw(40) for _ in range(150)]
    texts = [write(of_json.grammar, d) for d in (*derivations, *map(generator.vary, derivations))]
    assert all(map(of_json.derives, texts))
    assert sum(of_json.ask(texts)) > 0.95 * len(texts)


def test_lark_reads_the_export_as_we_do(of_json):
    parser = lark.Lark(to_lark(of_json.grammar))
    for text in [*JSON, '[[], {"q": "/\\\\"}]']:
        parser.parse(text)
    for text in ["[1,]", "{1: 2}", "[1 2]"]:
        with pytest.raises(lark.LarkError):
            parser.parse(text)


def test_it_knows_which_tokens_can_be_neighbours(of_json):
    grammar, adjacency = of_json.grammar, of_json.recognizer.adjacency
    pairs = [("]", "}"), (",", "{"), (":", "true"), (",", ","), ("1", "["), ("[", ":")]
    allowed = [adjacency.allows(*map(grammar.matching, pair)) for pair in pairs]
    assert allowed == [True, True, True, False, False, False]


def test_a_grammar_survives_json(of_json):
    assert from_record(json.loads(json.dumps(to_record(of_json.grammar)))) == of_json.grammar


@pytest.mark.parametrize("budget", [0, 10, 100, 300])
def test_it_keeps_to_any_budget(budget):
    inference, trouble = infer(json.loads, JSON, budget)
    assert inference.ask.oracle.tally.calls <= budget
    assert trouble or inference.grammar.recall > 0.5
    assert budget > 10 or trouble == OUT_OF_CALLS


def test_a_language_without_words_gets_no_grammar():
    draw = random.Random(0)
    genes = ["".join(draw.choices("ACGT", k=draw.randint(5, 30))) for _ in range(40)]
    inference, trouble = infer(matching("[ACGT]+"), genes, 50_000)
    assert "no words" in trouble
    assert inference.ask.oracle.tally.calls < 2_000


@pytest.mark.parametrize("prefix", [" ", "[", '{"a', '{"a": [1', "-", "[tr", '"\\'])
def test_any_live_prefix_can_be_finished(of_json, prefix):
    recognizer, generator = of_json.recognizer, Generator(of_json.grammar, random.Random(0))
    state = recognizer.trail(of_json.ask.space.alphabet.encode(prefix))[-1]
    for _ in range(20):
        assert of_json.derives(prefix + draw_ending(generator, recognizer, state, 10, 1.0))


def test_free_text_is_cut_in_only_a_few_ways_at_once():
    def read(text):
        configparser.ConfigParser().read_string(text)

    examples = ["[main]\nname = demo", "# top\n[a b]\nx: 1\ny = p q", "[o]\nr =\n  s t\n  u\n"]
    inference, _ = infer(read, examples, 4_000)
    states = inference.recognizer.trail(inference.ask.space.alphabet.encode(examples[1] * 9))
    assert max(len(state.threads) for state in states) <= MOST_THREADS


@pytest.fixture(scope="module")
def of_documents():
    examples = [*XML, "<my-tag></my-tag>", "<c><![CDATA[x < y]]></c>", "<r><!-- a --><x/></r>"]
    inference, trouble = infer(ElementTree.fromstring, examples, budget=30_000)
    assert not trouble
    return inference


def test_a_phrase_may_echo_several_names(of_documents):
    assert of_documents.derives("<big-one></big-one>")
    assert not of_documents.derives("<big-one></big-two>")
    assert not of_documents.derives("<big-one></one-big>")


def test_wider_free_text_in_one_place_does_not_leak_to_others(of_documents):
    assert of_documents.derives("<c><![CDATA[1 < 2 & 3]]></c>")
    assert not any(map(of_documents.derives, ["<a>", "<a>x</b>", "a<a/>", "<a>1 < 2</a>"]))


def test_only_names_stand_where_a_name_is_echoed(of_documents):
    grammar = merged(of_documents.grammar)
    assert grammar.naming
    assert not any(grammar.slots[n].fillers & ~grammar.family("name") for n in grammar.naming)


def test_space_is_free_though_it_cannot_part_an_operator():
    examples = ["a>=1", "b==2,c<=3", "d!=4"]
    inference, _ = infer(matching(r"(,? *[a-z]+ *[<>=!]= *\d+ *)+"), examples)
    assert inference.grammar.blanks == " "


def test_a_grammar_that_lets_most_slips_pass_is_dropped():
    even = matching(r"(?:..)+")  # no grammar of tokens counts characters
    assert infer(even, ["to be or not", "a note, on two: things", "so"])[1] == FREE_TEXT
