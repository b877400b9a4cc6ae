"""Hand-written models that the tests of CDs, their drawings and the workbench share."""

from functools import cache

from cdlang.language.source import Source
from cdlang.runtime.session import Session

SOURCE = """
cd add {
    memory n = "0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16 17 18"
    a = S + 1; b = a + 1; c = b + 1; require c == "="
    x = n.S + 1; while x != b { x += 1 }
    y = n.S + 1; while y != a { y += 1; x += 1 }
    answer x
}
cd three {
    a = S + 1; b = a + 1; c = b + 1; d = c + 1
    push a; push b; push d; r = solve
    push r; push c; push d; s = solve
    answer s
}
model sum { add; three }

cd inner {
    a = S + 1; require a == "("; a += 1
    while a is not last { push a; a += 1 }
    r = solve; answer r
}
cd word { a = S + 1; require a is last; answer a }
model peel { inner; word }

cd after_id { a = S + 1; while a != "id" { a += 1 }; b = a + 1; answer b }
cd first { a = S + 1; answer a }
cd other { answer "unknown" }
model tagged { after_id; other unless after_id; fact "today" -> "day" }
model torn { first; other }

cd mirror { a = E - 1; o = out.S; while o is not last { o += 1; a -= 1 }; answer a }
cd done { answer end }
model reverse with split = "chars", answers = "many" { mirror; done unless mirror }
"""


@cache
def model_of(name, source=""):
    """A model of `SOURCE`, or of `source`, which may use the CDs of `SOURCE`."""
    session = Session()
    list(session.run(Source(SOURCE + source)))
    return session.scope.model(name)


def nested(depth, word="x"):
    return " ".join(["("] * depth + [word] + [")"] * depth)
