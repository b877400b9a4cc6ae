"""What hand-written rules mean, and how they are refused."""

import pytest

import cdlang
from cdlang.language.printer import model_source
from cdlang.language.unfinished import wanted_depth
from cdlang.models.bulk import origin_finder, text_answerer
from cdlang.models.interpreter import Interpreter
from cdlang.models.rules.expressions import MAX_DEPTH
from cdlang.models.words import question_of
from cdlang.repl.completion import completions
from cdlang.runtime.scope import Scope
from cdlang.support.errors import CdlangError, LimitError
from tests.language.test_printer import read_back


def answer(source, *cells):
    return text_answerer(read_back(source))(cells)


@pytest.mark.parametrize(
    ("expression", "question", "wanted"),
    [
        ("1 + 2 * 3 - -4", "", "11"),
        ("(1 + 2) * 3 % 5", "", "4"),
        ("10 - 3 - 2", "", "5"),
        ("0.1 + 0.2", "", "0.3"),
        ("-input.number() // 2", "7", "-4"),
        ('"y" if not input == "a" and true or false else "n"', "b", "y"),
        ('"y" if input == "" or input.number() > 1 else "n"', "", "y"),
        ('"y" if input != "" and input.number() > 1 else "n"', "", "n"),
        ('"y" if input == "a"', "b", None),
        ('input.after("@") if true else "n"', "b", None),
        ('(input.after("@") if true) else "n"', "b", "n"),
        ('input.after("@") else input.after("#") else "none"', "a#b", "b"),
        ('input.lookup({"m": "metre", "s": "second",})', "s", "second"),
        ('[input, "b"].join("-")', "a", "a-b"),
        ('([] + [1]).join("")', "", "1"),
        ('input.words().map((w, i) => i.text() + w).join("")', "a b", "1a2b"),
        ('input.numbers().let(xs => xs.map(x => x - xs.max())).join(" ")', "none", ""),
        ("input.word(4 / 2)", "a b", "b"),
        ("input.word(1.5)", "a b", None),
        ('input.after("e\u0301")', "caf\u00e9s", "s"),
        ('input.after("\u00e9")', "cafe\u0301s", "s"),
    ],
)
def test_what_an_expression_gives(expression, question, wanted):
    assert answer(f"rule m = {expression}", question) == wanted


@pytest.mark.parametrize(
    "source",
    [
        'rule m = input\n    .upper()\n    + "b"',
        'rule m =\n    input.upper() +\n    "b"',
        'rule m = (\n  input.upper()  # a comment\n\n  + "b"\n)',
        'rule m = input.lookup({\n  "a": "Ab",\n  "c": "d"\n})\n  else "x"',
        'rule x = input\nrule y = input; rule m = x(input).upper() + "b"\n\nrule z = input',
        '  rule m = "Ab"\n  ask m "a"\n',
    ],
)
def test_a_rule_goes_on_over_lines(source):
    assert answer(source, "a") == "Ab"


def test_the_prompt_waits_for_the_rest_of_a_rule():
    typed = ["rule m = input +", "rule m = input.map(", 'rule m = input.lookup({"a": "b"})']
    assert list(map(wanted_depth, typed)) == [1, 1, 0]


def test_the_new_keywords_still_name_things():
    source = "cd rule { if = S + 1; rule = if + 1; answer rule }\nmodel m {\nrule\n}"
    assert answer(source, "a b") == "b"


def test_a_name_may_have_vowel_signs():
    model = read_back("rule m(नाम, பெயர்) = नाम + பெயர்")
    assert (model.columns, text_answerer(model)(("a", "b"))) == (("नाम", "பெயர்"), "ab")


def test_a_model_of_one_rule_prints_as_one_line():
    model = read_back("rule r(a, b) = (a + (b + a)).upper()\nmodel m { r }")
    assert model_source(model, "login") == "rule login(a, b) = (a + (b + a)).upper()"


def test_a_saved_model_holds_what_it_asks_and_remembers_its_columns(tmp_path):
    cdlang.run(
        'cd last { a = E - 1; answer a }\nrule m(n) = last(n).upper() with question = "Full name"\n'
        f'cd last {{ answer "changed" }}\nsave m to "{tmp_path}/m.cd"'
    )
    model = cdlang.load(tmp_path / "m.cd")
    assert (model.ask("ida moss"), model.program.columns) == ("MOSS", ("Full name",))


def test_spacing_matters_to_rules_and_not_to_cds():
    script = 'expect m "a  b" -> "x"\nexpect m "a b" -> "p  q"'
    block = 'model m { c; fact "a b" -> "p q" }'
    by_rule = cdlang.run(f'rule c = "x"\n{block}\n{script}').results
    by_cd = cdlang.run(f'cd c {{ answer "x" }}\n{block}\n{script}').results
    assert [each["ok"] for each in by_rule + by_cd] == [True, False, False, True]


def test_a_rule_among_cds_that_write_word_by_word():
    source = """rule loud = input.upper() if input.contains("!")
        cd mirror { a = E - 1; o = out.S; while o is not last { o += 1; a -= 1 }; answer a }
        cd done { answer end }
        model m with answers = "many" { loud; mirror unless loud; done unless mirror, loud }"""
    found = [answer(source, question) for question in ("a b c", "a b!", "a  b!")]
    assert found == ["c b a", "A B!", "A  B!"]


def test_a_rule_answers_the_subproblem_of_a_cd():
    source = """rule total = input.numbers().sum()
        cd inner { a = S + 1; require a == "("; a += 1; while a != ")" { push a; a += 1 }
                   r = solve; answer r }
        model m { inner; total unless inner; fact "( ) 1" -> "none" }"""
    find = origin_finder(read_back(source))
    assert [find((x,)) for x in ("( 1 2 ) 9", "4 5", "( ) 1")] == [
        ("3", 0),
        ("9", 1),
        ("none", "fact"),
    ]


def test_a_trace_follows_each_value_to_its_place_in_the_question():
    model = read_back('rule m(a, b) = b.after(" ").words().last().first(2).upper() + a')
    run = Interpreter(model).trace(question_of(("x", "ab ab ab"), "words")).rounds[0].runs[0]
    assert [(step.value, list(step.spans)) for step in run.recording.steps] == [
        ("ab ab", [(1, 3, 8)]),
        (("ab", "ab"), [(1, 3, 5), (1, 6, 8)]),
        *[("ab", [(1, 6, 8)])] * 2,
        ("AB", [(1, 6, 8)]),
        ("ABx", [(0, 0, 1), (1, 6, 8)]),
    ]


def test_what_a_function_does_not_change_is_worked_out_once():
    source = "rule m = input.numbers().let(xs => xs.map(x => x - xs.sort().last())).sum()"
    assert answer(source, "1 " * 9_999 + "2") == "-9999"


@pytest.mark.parametrize(
    "expression",
    [
        "1.to(9000).map(a => a.to(9000).sum()).sum()",
        "1.to(9000).map(a => input.pad_end(a * 1000, input)).length()",
    ],
)
def test_too_much_work_is_refused(expression):
    with pytest.raises(LimitError, match="more steps"):
        answer(f"rule m = {expression}", "x")


@pytest.mark.parametrize(
    ("start", "end"),
    [
        ("", ".upper()"),
        ("(", ")"),
        ("", " + input"),
        ('"a" else ', ""),
        ("input.word(", ".length())"),
    ],
)
def test_nesting_has_a_limit_and_works_up_to_it(start, end, tmp_path):
    depth = (MAX_DEPTH - 1) // (1 + ("word" in start))
    uses = f'trace m "a"\nshow m with format = "dot"\nsave m to "{tmp_path}/m.py"'
    run = cdlang.run(f"rule m = {start * depth}input{end * depth}\n{uses}")
    exec((tmp_path / "m.py").read_text(encoding="utf-8"), namespace := {})
    assert run.model("m").ask("a") == run.results[0]["answer"] == namespace["m"]("a")
    with pytest.raises(CdlangError, match=f"nest {MAX_DEPTH} deep"):
        cdlang.run(f"rule m = {start * 3000}input{end * 3000}")


@pytest.mark.parametrize("body", ["m(input)", " + ".join(["m(input)"] * 9)])
def test_rules_that_ask_rules_have_a_limit(body):
    with pytest.raises(LimitError, match="with the rules that it asks"):
        cdlang.run("rule m = input\n" + f"rule m = {body}\n" * 100)


@pytest.mark.parametrize(
    ("script", "message"),
    [
        ('rule m(a, b) = a\nask m "x"', "2:7: the model reads 2 cells"),
        ("rule a(x, y) = x\nrule b = input\nmodel m { a; b }", "`b` reads 1 cell, but a question"),
        ('rule a = input\nmodel m { a; fact ("x", "y") -> "z" }', "this question has 2"),
        ('rule m(a, b) = a\nvalidator v = model m -> "x"', "reads 2 cells"),
        ('rule m = input\nsave m to "m.json"', r"cannot be saved as \.json.*\.py"),
        ('dataset d { "a" -> "b" }\nsave d to "d.py"', r"cannot be saved as \.py.*\.csv"),
    ],
)
def test_errors_found_while_running(script, message, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(CdlangError, match=message):
        cdlang.run(script)
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("suffix", "start"), [(".py", '"""A model'), (".dot", "digraph"), (".MMD", "flowchart")]
)
def test_a_file_holds_what_its_name_says(tmp_path, suffix, start):
    cdlang.run(f'cd m {{ a = S + 1; answer a }}\nsave m to "{tmp_path}/m{suffix}"')
    assert (tmp_path / f"m{suffix}").read_text(encoding="utf-8").startswith(start)


def test_a_rule_is_a_validator():
    script = 'rule r = "ok" if input.contains("@")\nvalidator v = model r -> "ok"\n'
    results = cdlang.run(script + 'check v "a@b"\ncheck v "ab"').results
    assert [each["valid"] for each in results] == [True, False]


@pytest.mark.parametrize(
    ("typed", "offered", "left_out"),
    [
        ("rule m = input.", "after(", "map("),
        ("rule m = input.words().", "map(", "after("),
        ("rule m = input.numbers().map(x => x.ro", "round(", "rotate("),
        ('rule m = "a" if input.words().filter(w => w.up', "upper()", "after("),
        ("rule m(first, last) = first + la", "last", "input"),
        ("rule other = input\nrule m = ot", "other(", "input"),
        ("help aft", "after", "ask"),
    ],
)
def test_completion_goes_by_type(typed, offered, left_out):
    words = {completion.text for completion in completions(typed, Scope())}
    assert offered in words and left_out not in words
