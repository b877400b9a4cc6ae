"""Configuration files with sections, lists and references to other keys."""

import re

from benchmarks.uses.parsers.tokens import ParseError

ITEM = r'\d+|[a-z]+|"[ !#-~]*"|\$\{[a-z]+\}'
SETTING = re.compile(rf"([a-z]+) *= *((?:{ITEM})(?: *, *(?:{ITEM}))*)", re.ASCII)
EXAMPLES = [
    "[server]\nport = 8080",
    '[user]\nname = "Ida Moss"\nadmin = yes',
    "[paths]\nroot = home\nlogs = ${root}",
    "[grid]\nsizes = 4, 8, 16",
    "# defaults\n[cache]\nlimit = 512",
    "[db]\nhost = local\n[web]\nthreads = 4",
    '[mail]\nto = "a@b.org", "c@d.org"',
    "[build]\njobs = 2\n# keep low\nretries = ${jobs}",
    "[log]\nlevel = debug\n\n[ui]\ntheme = dark",
    "[game]\nmodes = easy, hard",
]


def parse(text):
    sections = []
    for line in text.split("\n"):
        if re.fullmatch(r"\[[a-z]+\]", line):
            sections.append({})
        elif (setting := SETTING.fullmatch(line)) and sections:
            sections[-1][setting[1]] = re.findall(ITEM, setting[2])
        elif line and not line.startswith("#"):
            raise ParseError(f"cannot read {line!r}")
    if not sections:
        raise ParseError("there is no section")
    for section in sections[:-1]:
        align(section)
    return [{key: expand(key, section, 0) for key in section} for section in sections]


def align(section):
    return max(map(len, section))


def expand(key, section, depth):
    values = []
    for item in section.get(key, ()):
        if item.startswith("$"):
            assert depth < 50
            values += expand(item[2:-1], section, depth + 1)
        else:
            values.append(unquote(item) if item.startswith('"') else item)
    return values


def unquote(item):
    inner = item[1:-1]
    return inner[1:] if inner[0] == "~" else inner
