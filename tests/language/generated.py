"""Tables of the manual that come from the code. CDLANG_ACCEPT=1 rewrites them."""

import os
import re
from pathlib import Path

DOCS = Path(__file__).parents[2] / "docs"


def markdown(header, rows):
    lines = [header, ["---"] * len(header), *rows]
    return "".join(
        "| " + " | ".join(x.replace("|", "\\|") for x in line) + " |\n" for line in lines
    )


def assert_current(name, tables):
    """The page has what the function `tables` yields, between the marks that bear its name."""
    page = DOCS / name
    text, body = page.read_text(encoding="utf-8"), "\n" + "\n".join(tables()) + "\n"
    marked = rf"(<!-- {tables.__name__}: generated -->\n).*?(<!-- end -->)"
    current, found = re.subn(marked, lambda m: m[1] + body + m[2], text, flags=re.S)
    if os.environ.get("CDLANG_ACCEPT"):
        page.write_text(text := current, encoding="utf-8")
    assert (found, text) == (1, current)
