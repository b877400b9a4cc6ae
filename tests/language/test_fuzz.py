"""Damaged scripts give our own errors and no others. CDLANG_FUZZ=N tries N of them."""

import os
import random
import re
from pathlib import Path

from cdlang.display.errors import render_error
from cdlang.display.results import render
from cdlang.language.checker import check
from cdlang.language.source import Source
from cdlang.language.statements import STATEMENTS
from cdlang.language.tokens import spellings
from cdlang.language.unfinished import subjects_of, wanted_depth
from cdlang.repl.completion import completions
from cdlang.runtime.scope import Scope
from cdlang.runtime.session import Session
from cdlang.support.errors import CdlangError

SCRIPTS = Path(__file__).parents[1] / "scripts"
SEEDS = [declared.example for declared in STATEMENTS.values()] + [
    part for path in sorted(SCRIPTS.glob("*.cd")) for part in path.read_text().split("\n\n")
]
ODDITIES = ['"', "'", "\\", '""', "[]", "\n", ";", "\0", "\x1b[2J", "語", "1e999", "-1", "\u2028"]
PIECES = [*sorted(spellings().values()), *ODDITIES]
HARMLESS = {"define_dataset", "define_cd", "define_model", "ask", "expect", "test", "show", "trace"}
HARMLESS |= {"define_rule"}


def damaged(chance):
    pieces = re.findall(r'"[^"\n]*"|\w+|\s+|.', chance.choice(SEEDS))
    for _ in range(chance.randint(1, 3)):
        at = chance.randrange(len(pieces) + 1)
        new = chance.choice([[], [chance.choice(PIECES)], chance.sample(pieces, len(pieces) > 0)])
        pieces[at : at + chance.choice([0, 1, 1, 5])] = new
    return "".join(pieces)


def test_damaged_scripts_give_only_our_errors(tmp_path):
    chance, refused, ran = random.Random(1), 0, 0
    for _ in range(int(os.environ.get("CDLANG_FUZZ", 600))):
        text = damaged(chance)
        typed = text[: chance.randrange(len(text) + 1)]
        list(completions(typed, Scope())), subjects_of(typed), wanted_depth(typed)
        try:
            program = check(Source(text, folder=tmp_path))
            if all(statement.rule in HARMLESS for statement in program.statements):
                ran += len([render(record.result) for record in Session().execute(program)])
        except CdlangError as error:
            refused += 1
            assert error.place, text
            assert render_error(error).plain.replace("\n", "").isprintable(), text
    assert refused > 100 and ran > 5
