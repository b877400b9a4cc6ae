import pytest

from cdlang.models.bulk import answerer
from cdlang.models.cd.program import CD, Assign, Boundary, IsKind, Loop, Move, Until, Variable
from cdlang.models.dataset import Example
from cdlang.models.interpreter import Interpreter
from cdlang.models.limits import Limits
from cdlang.models.model import Case, Model
from cdlang.models.vectors import characteristic_vectors
from cdlang.models.words import join_words, split_text, text_of
from cdlang.support.errors import LimitError
from tests.models.samples import model_of, nested

SMALL = Limits(steps=20_000)


def ask(model, question, limits=SMALL):
    return Interpreter(model, limits).trace(split_text(question, model.split))


def answer(model, question, limits=SMALL):
    words = ask(model, question, limits).answer
    return None if words is None else join_words(words, model.split)


@pytest.mark.parametrize(
    ("name", "question", "expected"),
    [
        ("after_id", "x id 41 z", "41"),
        ("after_id", "x id", None),
        ("after_id", "", None),
        ("add", "7 8 =", "15"),
        ("sum", "6 7 4 =", "17"),
        ("sum", "9 9 9 =", None),
        ("peel", "( ( x ) )", "x"),
        ("tagged", "id 3", "3"),
        ("tagged", "no tag", "unknown"),
        ("tagged", "today", "day"),
        ("reverse", "noon!", "!noon"),
        ("reverse", "", ""),
    ],
)
def test_answers(name, question, expected):
    assert answer(model_of(name), question) == expected


@pytest.mark.parametrize(
    ("body", "question", "failure"),
    [
        ("a = S + 1; a -= 1", "x", "off start"),
        ("a = E - 1; a += 1", "x", "off end"),
        ("a = S + 1; require a is digits", "x", "unmet"),
        ("a = S", "x", "no word"),
        ("b = S + 1; push b; a = solve", "x", "unsolved"),
    ],
)
def test_each_way_of_being_undefined(body, question, failure):
    trace = ask(model_of("m", f"cd m {{ {body}; answer a }}"), question)
    assert (trace.outcome, trace.rounds[0].runs[0].failure) == ("undefined", failure)


def test_a_variable_that_its_cycle_never_set_is_undefined():
    a, b = Variable("a"), Variable("b")
    cycle = Loop((Until(IsKind(a, "digits")), Assign(b, a, 1), Move(a, 1)))
    model = Model((Case(CD("m", (Assign(a, Boundary("S"), 1), cycle), b)),))
    assert answer(model, "x 1") == "1"
    assert ask(model, "1").rounds[0].runs[0].failure == "unset"


def test_defined_cases_have_to_agree():
    assert ask(model_of("torn"), "x").outcome == "conflict"
    assert answer(model_of("torn"), "unknown") == "unknown"


def test_a_subproblem_in_progress_is_undefined_so_that_a_b_may_ask_b_a():
    model = model_of(
        "m",
        """cd swap { a = S + 1; b = a + 1; push b; push a; r = solve; answer r }
        model m { swap; fact "1 2" -> "3" }""",
    )
    assert answer(model, "2 1") == "3"
    assert [each.source for _, each in ask(model, "4 5").walk()] == ["cases", "cases", "circular"]


def test_an_answer_that_met_a_subproblem_in_progress_is_not_reused():
    model = model_of(
        "m",
        """cd top { a = S + 1; require a == "go"
            push "x"; push "y"; r = solve; push "y"; push "x"; s = solve; answer s }
        cd swap { a = S + 1; b = a + 1; push b; push a; r = solve; answer r }
        cd second { a = S + 1; b = a + 1; answer b }
        model m { top; swap; second unless swap }""",
    )
    assert [sub.answer for sub in ask(model, "go").subproblems] == [("x",), ("y",)]


def test_deep_cases_that_ask_the_same_do_not_double_the_work():
    model = model_of(
        "m",
        """cd again { a = S + 1; require a == "("; a += 1
            while a is not last { push a; a += 1 }; r = solve; answer r }
        model m { inner; again; word unless inner }""",
    )
    assert answer(model, nested(40)) == "x"


def test_a_shallow_negative_is_the_base_case_of_a_recursion():
    model = model_of(
        "m",
        """cd grow { a = S; while a is not last { a += 1; push a }; push "!"; r = solve; answer r }
        cd long { a = S + 1; b = a + 1; c = b + 1; answer c }
        model m { grow unless long; long }""",
    )
    assert answer(model, "x") == "!"


def test_a_many_word_subproblem_has_to_be_answered_by_one_word():
    model = model_of(
        "m",
        """cd look { o = out.S; require o is last; a = S + 1; push a; r = solve; answer r }
        cd stop { o = out.S + 1; answer end }
        model m with answers = "many" { look; stop; fact "a" -> "1"; fact "b" -> "1 2" }""",
    )
    assert [answer(model, question) for question in ("a ?", "b ?", "b")] == ["1", None, "1 2"]


def test_recursion_a_thousand_deep():
    question = tuple(nested(1000).split())
    assert answerer(model_of("peel"))(question) == ("x",)


GROW = 'a = S; while a is not last { a += 1; push a }; push "!"; r = solve; answer r'


@pytest.mark.parametrize(
    ("source", "limits", "message"),
    [
        ('cd m { a = S + 1; while a != "." { push a }; answer a }', Limits(), "endless cycle: `m`"),
        (
            'cd m { a = S + 1; while a != "." { a += 1; a -= 1 }; answer a }',
            Limits(),
            "endless cycle",
        ),
        (
            'cd c { a = S + 1; while a != "." { r = solve }; answer a }\n'
            'model m { c; fact "" -> "x" }',
            SMALL,
            "endless cycle",
        ),
        (f"cd m {{ {GROW} }}", SMALL, "runaway recursion: at depth"),
        (f"cd m {{ {GROW} }}", Limits(depth=20), "runaway recursion.*depth limit of 20"),
        (f"cd m {{ {GROW} }}", Limits(words=20), "runaway recursion.*20 words"),
        ('model m with answers = "many" { first }', Limits(), "endless answer"),
        ('model m with answers = "many" { mirror }', Limits(steps=5), "question takes more than"),
        ("model m { first }", Limits(words=1), "the question has 2 words"),
    ],
)
def test_limits_say_what_ran_away(source, limits, message):
    model = model_of("m", source)
    with pytest.raises(LimitError, match=message):
        ask(model, "a b", limits)
    with pytest.raises(LimitError, match=message):
        answerer(model, limits)(("a", "b"))


def test_the_recording_has_the_queue_and_the_pointers_of_every_step():
    run = ask(model_of("sum"), "1 2 3 =").rounds[0].verdicts[1].decider
    queues = [" ".join(run.recording.queue(step)) for step in range(3, run.steps)]
    assert queues == ["", "1", "1 2", "1 2 =", "1 2 =", "3", "3 3", "3 3 =", "3 3 =", "3 3 ="]
    slot = run.code.variables.index("b")
    assert [run.recording.pointer(slot, step) for step in (0, 1, 9)] == [None, (0, 1), (0, 1)]


def test_characteristic_vectors():
    rows = [
        Example(("id 1",), "1"),
        Example(("id 2",), "3"),
        Example(("x",), "unknown"),
    ]
    assert characteristic_vectors(Interpreter(model_of("tagged")), rows) == ["RWU", "UUR"]
    rows = [Example(("ab",), "ba"), Example(("ab",), "b"), Example(("",), "")]
    assert characteristic_vectors(Interpreter(model_of("reverse")), rows) == ["RWU", "RUR"]


def test_a_case_is_right_if_its_pieces_join_to_the_answer():
    source = 'model m with split = "tokens", answers = "many" { mirror; done unless mirror }'
    rows = [Example((text_of(("12", "345"), "tokens"),), answer) for answer in ("34512", "34599")]
    assert characteristic_vectors(Interpreter(model_of("m", source)), rows) == ["RW", "RR"]


@pytest.mark.parametrize("split", ["words", "chars", "tokens"])
@pytest.mark.parametrize("answers", ["one", "many"])
def test_one_constant_may_stand_for_several_words(split, answers):
    many = "; done unless whole" * (answers == "many")
    body = "o = out.S; require o is last; " * bool(many)
    model = model_of(
        "m",
        f'cd whole {{ {body}answer "a b" }}\n'
        f'model m with split = "{split}", answers = "{answers}" {{ whole{many} }}',
    )
    rows = [Example(("",), text) for text in ("a b", "a c", "a")]
    assert characteristic_vectors(Interpreter(model), rows)[0] == "RWW"
