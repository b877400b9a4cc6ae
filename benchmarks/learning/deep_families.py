"""Families whose questions are answered through other questions."""

from itertools import combinations

from benchmarks.learning.families import deep, example, verdict

COLOURS = ["red", "green", "blue", "grey", "pink", "gold", "teal", "plum"]
THINGS = ["cup", "hat", "pen", "box", "key", "map", "jar", "rug", "fan", "net"]


def colour_table(draw, colours=COLOURS):
    table = {thing: colours[at % len(colours)] for at, thing in enumerate(draw.sample(THINGS, 10))}
    return table, [example(["colour", thing], colour) for thing, colour in table.items()]


def pair_table(draw):
    """An arbitrary operation on some pairs of things."""
    return {pair: draw.choice(THINGS[:6]) for pair in combinations(THINGS[:6], 2)}


@deep
def polite_request(draw):
    table, given = colour_table(draw)

    def row(draw):
        thing = draw.choice(THINGS)
        return [*draw.words(), "please", thing], table[thing]

    return given, 5, row


@deep
def quoted_question(draw):
    table, given = colour_table(draw)

    def row(draw):
        thing = draw.choice(THINGS)
        return [*draw.words(0), "<", "colour", thing, ">", *draw.words()], table[thing]

    return given, 5, row


@deep
def commutative(draw):
    table = dict(draw.sample(sorted(pair_table(draw).items()), 11))

    def row(draw):
        first, second = draw.choice(sorted(table))
        return [second, "with", first], table[first, second]

    return [example([one, "with", other], both) for (one, other), both in table.items()], 5, row


@deep
def same_colour(draw):
    table, given = colour_table(draw, COLOURS[:4])

    def row(draw):
        same = draw.take_turns()
        pairs = [
            (a, b) for a in THINGS for b in THINGS if a != b and (table[a] == table[b]) == same
        ]
        one, other = draw.choice(pairs)
        return [one, "matches", other, "?"], verdict(same)

    return given, 10, row


@deep
def grandparent(draw):
    order = draw.sample(THINGS, 10)
    parent = dict(zip(order, order[1:] + order[:1], strict=True))

    def row(draw):
        thing = draw.choice(THINGS)
        return ["grand", "parent", thing], parent[parent[thing]]

    return [example(["parent", thing], parent[thing]) for thing in THINGS], 5, row


@deep
def colour_of_the_neighbour(draw):
    table, given = colour_table(draw)
    things = THINGS[:8]
    near = dict(zip(things, draw.sample(THINGS, 8), strict=True))

    def row(draw):
        thing = draw.choice(things)
        return ["what", "shade", "beside", thing], table[near[thing]]

    return given + [example(["near", thing], near[thing]) for thing in things], 5, row


@deep
def nested_brackets(draw):
    def pick(draw):
        words = draw.words(2)
        return ["pick", *words], words[-1]

    def row(draw):
        question, answer = pick(draw)
        for mark in draw.sample("!@$%&*+^", draw.randint(1, 4 if draw.testing else 2)):
            question = [mark, *question, mark, *draw.words()]
        return question, answer

    given = [example(*pick(draw)) for _ in range(5)]
    wrapped = [
        example([mark, *each.question, mark, *draw.words()], each.answer[0])
        for mark, each in zip("!@$", given, strict=False)
    ]
    return given + wrapped, 5, row


@deep
def has_a_colour(draw):
    known, unknown = THINGS[:6], THINGS[6:]

    def row(draw):
        has = draw.take_turns()
        return ["known", draw.choice(known if has else unknown + draw.distinct(4))], verdict(has)

    return [example(["colour", thing], COLOURS[at]) for at, thing in enumerate(known)], 8, row


@deep
def fold_three(draw):
    things = THINGS[:4]
    table = {(one, other): draw.choice(things) for one in things for other in things}

    def row(draw):
        first, second, third = draw.choices(things, k=3)
        return [first, second, third], table[table[first, second], third]

    return [example(pair, both) for pair, both in table.items()], 8, row


@deep
def strip_prefixes(draw):
    table, given = colour_table(draw)

    def row(draw):
        thing = draw.choice(THINGS)
        return [*["really"] * draw.length(), "colour", thing], table[thing]

    return given, 5, row


@deep
def is_red(draw):
    table, given = colour_table(draw, ["red", "green", "red", "blue"])

    def row(draw):
        red = draw.take_turns()
        thing = draw.choice([thing for thing in THINGS if (table[thing] == "red") == red])
        return ["warm", *draw.words(0), thing], verdict(red)

    return given, 10, row


@deep
def check_a_claim(draw):
    table, given = colour_table(draw)

    def row(draw):
        thing, true = draw.choice(THINGS), draw.take_turns()
        claimed = table[thing] if true else draw.choice([c for c in COLOURS if c != table[thing]])
        return [thing, "is", claimed], verdict(true)

    return given, 10, row
