from dataclasses import replace

from hypothesis import given
from hypothesis import strategies as st

from cdlang.language.printer import dataset_source, model_source, written_cd_source
from cdlang.language.source import Source
from cdlang.language.tokens import keywords, spellings
from cdlang.models.cd.program import CD, Constant, Memory
from cdlang.models.dataset import Dataset, Example
from cdlang.models.model import Case, Fact, Model
from cdlang.models.renaming import renamed
from cdlang.models.words import composed, text_of
from cdlang.runtime.session import Session
from tests.strategies import models

SPLITS = st.sampled_from(["words", "chars", "tokens"])
WORDS = st.lists(st.text(min_size=1, max_size=4).map(composed), max_size=4).map(tuple)


def read_back(source, name="m"):
    session = Session()
    list(session.run(Source(source)))
    return session.scope[name].value


@given(models())
def test_a_printed_model_parses_back_to_itself(model):
    assert read_back(model_source(model, "m")) == model


@given(SPLITS, st.text().map(composed), WORDS, WORDS, WORDS)
def test_any_words_survive_printing(split, constant, memory, question, answer):
    cd = CD("c", (), Constant(constant), (Memory("known", memory),))
    model = Model((Case(cd),), (Fact(question, answer),), split)
    source = model_source(model, "m")
    assert all(line.isprintable() for line in source.split("\n"))
    assert read_back(source) == model


@given(models(), st.randoms(use_true_random=False))
def test_keywords_can_name_cds_and_models(model, random):
    words = sorted(spellings()[terminal] for terminal in keywords())
    name, *names = random.sample(words, len(model.cds) + 1)
    model = renamed(model, dict(zip(model.cds, names, strict=True)))
    assert read_back(model_source(model, name), name) == model


@given(SPLITS, st.dictionaries(st.text(max_size=8), st.text(max_size=8), min_size=1), WORDS)
def test_a_printed_dataset_parses_back_to_itself(split, pairs, memory):
    examples = tuple(Example((question, "x"), answer) for question, answer in pairs.items())
    memories = (text_of(memory, split),)
    dataset = Dataset(examples[::2], examples[1::2], memories, split, (("a", "b"),))
    again = read_back(dataset_source(dataset, "m"))
    assert (again, again.in_words()) == (dataset, dataset.in_words())


def test_two_cds_with_one_name_are_told_apart():
    one, other = CD("c", (), Constant("x")), CD("c", (), Constant("y"))
    model = read_back(model_source(Model((Case(one, (other,)),)), "m"))
    assert model == Model((Case(one, (replace(other, name="c_2"),)),))


def test_a_cd_on_its_own_keeps_its_memory_uncut():
    written_cd = read_back('cd m { memory k = "a  b"; x = k.S + 1; answer x }')
    again = read_back(written_cd_source(written_cd, "m"))
    assert again.build("chars").memories == (Memory("k", ("a", " ", " ", "b")),)
