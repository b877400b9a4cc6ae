import re

import pytest

from benchmarks.learning import text_jobs
from benchmarks.learning.trial import accuracy
from tests.learning.rows import ask, dataset, learned

LISTS = ["a b c d e f", "g h i j", "k l m n o p q r", "s t u v w", "x y z b a d c"]


@pytest.mark.parametrize("job", text_jobs.PRACTICE[::2], ids=lambda job: job.__name__)
def test_text_jobs(job):
    data = text_jobs.dataset(job, 0)
    assert accuracy(learned(data).model, data.test) == 1


@pytest.mark.parametrize(
    "edit",
    [
        lambda words: words[::-1],
        lambda words: words[:3],
        lambda words: words[1:] + words[:1],
        lambda words: [*words[:2], "!", *words[3:]],
        lambda words: words[::2],
        lambda words: [word for word in words for _ in range(2)],
        lambda words: [],
    ],
)
def test_edits_of_a_list(edit):
    model = learned(dataset(*(f"{row} > {' '.join(edit(row.split()))}" for row in LISTS))).model
    longer = list("mississippi-delta")
    assert model.many
    assert ask(model, " ".join(longer)) == " ".join(edit(longer))


@pytest.mark.parametrize(
    "rule",
    [
        lambda text: ", ".join(f"'{word}'" for word in text.split() if word.isdigit()),
        lambda text: " ".join(re.findall(r"#\w+", text)),
        lambda text: "+".join(re.findall(r"(\w+)%", text)),
        lambda text: "/".join(re.findall(r"#(\w+)", text)[::-1]),
    ],
    ids=["quoted numbers", "tags", "before a mark", "after a mark, backwards"],
)
def test_a_pattern_for_each_item(rule):
    texts = [
        "#ab 12 cd% 7 #ef",
        "gh% #ij 305 kl mn% 48 #op #qr 9",
        "st 61 uv% #wx",
        "yz #za 20 yb% xc% #wd 33",
        "5 ve% uf #tg 86 sh% ri% #qj pk",
    ]
    model = learned(dataset(*(f"{text} > {rule(text)}" for text in texts), split="tokens")).model
    longer = "a% 1 #b c 22 d% #e #f 3 g% h% 44 #i 5 j% #k"
    assert ask(model, longer) == rule(longer)


def test_initials():
    names = ["Ada King Lovelace", "Grace Hopper", "John von Neumann", "Emmy Noether"]
    rows = (f"{name} > {''.join(word[0] for word in name.split())}" for name in names)
    assert ask(learned(dataset(*rows, split="chars")).model, "As Soon As Ever Possible") == "ASAEP"


def test_characters():
    model = learned(dataset("abc > cba", "stop > pots", "noon! > !noon", split="chars")).model
    assert (ask(model, "語 [x]"), ask(model, "")) == ("]x[ 語", "")


def test_each_word_is_looked_up():
    rows = ("one two > 1 2", "three one four > 3 1 4", "two two five > 2 2 5")
    memories = ["one two three four five six", "1 2 3 4 5 6"]
    assert ask(learned(dataset(*rows, memories=memories)).model, "six one six two") == "6 1 6 2"


def test_a_slip_is_pointed_out():
    hosts = [f"{'www.' * (n % 3)}host{n}.org" for n in range(19)]
    rows = [f"{'x.' * (n % 4)}user@{host} > {host}" for n, host in enumerate(hosts)]
    data = dataset(*rows, "kim@site.net > sight.net", split="tokens")
    result = learned(data)
    assert result.unexplained == data.train[-1:]
    assert ask(result.model, "a.b@c.example.com") == "c.example.com"
