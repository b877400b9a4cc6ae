"""Families that need neither memory nor subproblems."""

from benchmarks.learning.families import family, verdict


@family("shallow", 6)
def third_word(draw):
    words = draw.words(3)
    return words, words[2]


@family("shallow", 6)
def second_last(draw):
    words = draw.words(2)
    return words, words[-2]


@family("shallow", 6)
def after_marker(draw):
    tail = draw.words()
    return [*draw.words(0), "key", *tail], tail[0]


@family("shallow", 6)
def two_before_marker(draw):
    head = draw.words(2)
    return [*head, "key", *draw.words(0)], head[-2]


@family("shallow", 8)
def after_last_marker(draw):
    tail = draw.words()
    return [*draw.among(draw.words(), *["/"] * draw.randint(0, 2)), "/", *tail], tail[0]


@family("shallow", 8)
def after_second_marker(draw):
    tail = draw.words()
    extra = ["/", draw.word()] * draw.randint(0, 1)
    return [*draw.among(draw.words(), "/"), "/", *tail, *extra], tail[0]


@family("shallow", 12)
def contains_marker(draw):
    present = draw.take_turns()
    return draw.among(draw.words(), *["key"] * present), verdict(present)


@family("shallow", 12)
def ends_as_it_starts(draw):
    words, same = draw.words(2), draw.take_turns()
    return [*words, words[0] if same else draw.choice(words[1:])], verdict(same)


@family("shallow", 12)
def first_word_recurs(draw):
    (first, *rest), recurs = draw.words(2), draw.take_turns()
    return [first, *draw.among(rest, first if recurs else draw.choice(rest))], verdict(recurs)


@family("shallow", 12)
def has_a_double(draw):
    words, doubled = draw.words(3), draw.take_turns()
    at = draw.randrange(len(words) - 1)
    words.insert(at + (1 if doubled else 2), words[at])
    return words, verdict(doubled)


@family("shallow", 8)
def look_up_in_question(draw):
    words = draw.distinct(2 * draw.length(2))
    at = 2 * draw.randrange(len(words) // 2)
    return [*words, "?", words[at]], words[at + 1]


@family("shallow", 8)
def first_after_a_run(draw):
    repeated, *rest = draw.words(2)
    return [repeated] * draw.length() + rest, rest[0]


@family("shallow", 14)
def equal_lists(draw):
    words, same = draw.words(), draw.take_turns()
    return [*words, "=", *(words if same else draw.spoil(words)), "?"], verdict(same)


@family("shallow", 14)
def palindrome(draw):
    half, same = draw.words(), draw.take_turns()
    return [*half, *(half if same else draw.spoil(half))[::-1]], verdict(same)


@family("shallow", 8)
def index_by_tally(draw):
    words = draw.words(3)
    at = draw.randrange(len(words))
    return [*["|"] * at, ":", *words], words[at]


@family("shallow", 8)
def first_difference(draw):
    words = draw.words(2)
    changed = draw.spoil(words)
    return [*words, "vs", *changed], next(new for new in changed if new not in words)


@family("shallow", 14)
def marker_order(draw):
    order = ["open", "shut"][:: 1 if draw.take_turns() else -1]
    return draw.among(draw.words(), *order), order[0] + "-first"


@family("shallow", 12)
def at_least_four(draw):
    words = draw.distinct(1 + draw.take_turns(13 if draw.testing else 6))
    return words, verdict(len(words) >= 4)


@family("shallow", 12)
def command_picks_end(draw):
    words, last = draw.words(2), draw.take_turns()
    return ["last" if last else "first", *words], words[-1 if last else 0]


@family("shallow", 15)
def three_commands(draw):
    words, which = draw.words(3), draw.take_turns(3)
    return [("head", "next", "tail")[which], *words], words[(0, 1, -1)[which]]


@family("shallow", 12)
def value_or_default(draw):
    tail = draw.words()
    if draw.take_turns(3):
        return [*draw.words(0), "key", *tail], tail[0]
    return [*draw.words(0), *tail], "none"


@family("shallow", 8)
def middle_word(draw):
    words = draw.distinct(2 * draw.length() + 1)
    return words, words[len(words) // 2]


@family("shallow", 8)
def same_place_in_other_list(draw):
    keys = draw.words(2)
    values = [draw.other(*keys) for _ in keys]
    at = draw.randrange(len(keys))
    return [*keys, ":", *values, keys[at]], values[at]


@family("shallow", 14)
def left_is_longer(draw):
    shorter, longer = draw.words(), draw.take_turns()
    extra = [draw.word() for _ in range(len(shorter) + draw.randint(longer, 2))]
    return [*extra, "vs", *shorter] if longer else [*shorter, "vs", *extra], verdict(longer)


@family("shallow", 10)
def after_two_word_marker(draw):
    tail = draw.words()
    decoys = [["user", draw.word()], [draw.word(), "id"], [draw.word()]]
    head = [word for decoy in draw.sample(decoys, draw.randint(1, 3)) for word in decoy]
    return [*head, "user", "id", *tail], tail[0]


@family("shallow", 14)
def two_markers_present(draw):
    markers = [["red", "blue"], ["red"], ["blue", "red"], ["blue"]][draw.take_turns(4)]
    return draw.among(draw.words(), *markers), verdict(len(markers) == 2)


@family("shallow", 12)
def all_alike(draw):
    words, alike = [draw.word()] * draw.length(2), draw.take_turns()
    return words if alike else draw.spoil(words), verdict(alike)


@family("shallow", 14)
def neighbours_of_marker_agree(draw):
    word, agree = draw.word(), draw.take_turns()
    middle = [word, "~", word if agree else draw.other(word)]
    return [*draw.words(0), *middle, *draw.words(0)], verdict(agree)


@family("shallow", 10)
def next_of_a_reversal(draw):
    words = [draw.choice(draw.vocabulary[:5]) for _ in range(draw.length(2))]
    done = draw.randrange(len(words))
    return [*words, "|", *words[::-1][:done]], words[-1 - done]


@family("shallow", 10)
def next_of_a_cycle(draw):
    words = draw.words(2)
    done = draw.randrange(1, len(words))
    return [*words * 2, *words[:done]], words[done]


@family("shallow", 12)
def two_tasks_mixed(draw):
    words = draw.words(3)
    at = draw.randrange(len(words))
    if draw.take_turns():
        return [*words[: at + 1], "stop", *words[at + 1 :], "."], words[at]
    return [*draw.distinct(at), "pick", *words], words[at]


@family("shallow", 12)
def before_marker_or_last(draw):
    words = draw.words(2)
    if draw.take_turns():
        return [*words, "stop", *draw.words()], words[-1]
    return words, words[-1]
