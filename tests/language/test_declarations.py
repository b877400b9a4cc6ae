"""The grammar, the declarations, the handlers and the highlighter agree on what there is."""

from pathlib import Path

import pytest
from pygments.token import Keyword, Name

from cdlang.language.builder import DEFINES
from cdlang.language.highlighting import CdLexer
from cdlang.language.parser import parse
from cdlang.language.source import Source
from cdlang.language.statements import FORMS, STATEMENTS
from cdlang.language.tokens import GRAMMAR, Parser, keywords, spellings
from cdlang.runtime.session import HANDLERS


def test_the_grammar_has_the_declared_statements():
    starts = {spellings()[terminal] for terminal in Parser().accepts() & keywords()}
    assert starts == STATEMENTS.keys() >= DEFINES.keys()


def test_there_is_one_grammar():
    assert (Path(__file__).parents[2] / "grammar" / "cd.lark").samefile(GRAMMAR)


def test_every_form_has_a_handler():
    rules = {"define_validator" if keyword == "validator" else rule for keyword, rule in FORMS}
    assert rules - {"import_script"} == {rule for module in HANDLERS.values() for rule in module}


@pytest.mark.parametrize("declared", STATEMENTS.values(), ids=STATEMENTS)
def test_an_example_uses_its_statement_and_defaults_have_their_type(declared):
    assert declared.keyword in {x.keyword for x in parse(Source(declared.example)).statements}
    for option in declared.options:
        assert option.default is None or option.type.read(option.default) == option.default


def test_every_keyword_is_highlighted():
    def is_coloured(word):
        tokens = CdLexer().get_tokens(f"{word}\nx is {word}\nx = {word}")
        return any(text == word and (x in Keyword or x is Name.Builtin) for x, text in tokens)

    assert all(is_coloured(spellings()[terminal]) for terminal in keywords())
