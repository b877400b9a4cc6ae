import random
import warnings

import pytest

from cdlang.validity.expression import reason_against


def python_accepts(text):
    with warnings.catch_warnings(action="ignore"):
        try:
            eval(text, {"__builtins__": {}})
        except Exception:
            return False
    return True


@pytest.mark.parametrize(
    "pieces",
    [
        "0012-*+/=<>()!",
        [*"012.,:()[]{}-~%&|^*<' ej_", "if", "else", "and", "or", "not", "is", "in", "True", "f'"],
        [*"1.:(),+x", "lambda", "lambda:", "(x:=", ".real", "1.", "1)"],
    ],
)
def test_it_agrees_with_python(pieces):
    draw = random.Random(0)
    texts = ["".join(draw.choices(pieces, k=draw.randint(0, 6))) for _ in range(15_000)]
    verdicts = {text: reason_against(text) is None for text in texts}
    assert sum(verdicts.values()) > 50
    assert [text for text, valid in verdicts.items() if valid != python_accepts(text)] == []


@pytest.mark.parametrize(
    "text",
    [
        "()",
        "1>2>3(4)",
        "2**65535",
        "0<<9999999999",
        "1**9**99",
        " 1",
        "(x:=2)*x",
        "1..real",
        "lambda:1/0",
        "1+" * 450 + "1",
        "-" * 999 + "1",
    ],
)
def test_valid(text):
    assert reason_against(text) is None


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("1/0", "ZeroDivisionError"),
        ("007", "SyntaxError"),
        ("1(2)", "not callable"),
        ("1>2>3(a=1,a=2)", "SyntaxError"),
        ("2**65536", "65,536 bits"),
        ("9**9**9**9", "65,536 bits"),
        ("1<<9999999999", "65,536 bits"),
        ("'ab'*999999999999", "65,536 bits"),
        ("[[0]*999]*999", "65,536 bits"),
        ("'%999999999999d'%1", "65,536 bits"),
        ("'%*d'%(99999999999,1)", "65,536 bits"),
        ("f'{1:99999999999}'", "65,536 bits"),
        ("print(1)", "NameError"),
        ("().__class__", "not evaluated"),
        ("'a'.center(99999999999)", "not evaluated"),
        ("1\0", "null"),
    ],
)
def test_invalid_at_once_and_with_no_warning(text, reason):
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        assert reason in reason_against(text)
    assert not caught
