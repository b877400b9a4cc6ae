"""Everyday text jobs with whole answers: six examples each, and thirty longer test rows.

`PRACTICE` is what the learner was developed on. `JOBS` was written at the same time, before the
learner for whole answers existed, and is only measured.
"""

from random import Random

from cdlang.models.dataset import WordDataset, WordExample
from cdlang.models.words import split_text

EXAMPLES, TEST_ROWS = 6, 30
SYLLABLES = [
    "ba",
    "ce",
    "di",
    "fo",
    "gu",
    "ha",
    "ki",
    "lo",
    "mu",
    "na",
    "pe",
    "ri",
    "so",
    "tu",
    "va",
    "wi",
]


class Text(Random):
    def __init__(self, seed, testing):
        super().__init__(f"{seed} {testing}")
        self.testing = testing

    def word(self):
        return "".join(self.choices(SYLLABLES, k=self.randint(2, 3)))

    def name(self):
        return self.word().title()

    def some(self, least=1):
        return [self.word() for _ in range(self.randint(least, least + (5 if self.testing else 2)))]

    def phrase(self, least=1):
        return " ".join(self.some(least))

    def number(self, digits=3):
        return str(self.randrange(10 ** (digits - 1), 10**digits))

    def date(self):
        return (
            str(self.randint(1950, 2030)),
            f"{self.randint(1, 12):02}",
            f"{self.randint(1, 28):02}",
        )

    def time(self):
        return f"{self.randrange(24):02}:{self.randrange(60):02}:{self.randrange(60):02}"

    def host(self):
        return ".".join([*self.some(), self.choice(["org", "com", "net", "io"])])

    def user(self):
        return self.choice(".-_").join(self.some())

    def file(self):
        return self.word(), self.choice(["txt", "csv", "png", "log", "md"])

    def address(self):
        return ".".join(str(self.randrange(256)) for _ in range(4))

    def level(self):
        return self.choice(["INFO", "WARN", "ERROR", "DEBUG"])


def dataset(job, seed):
    def rows(text, count):
        pairs = (job(text) for _ in range(count))
        return tuple(WordExample(*(split_text(side, "tokens") for side in pair)) for pair in pairs)

    return WordDataset(
        rows(Text(seed, False), EXAMPLES), rows(Text(seed, True), TEST_ROWS), (), "tokens"
    )


JOBS, PRACTICE = [], []


def job(function):
    JOBS.append(function)


def practice(function):
    PRACTICE.append(function)


@job
def email_domain(t):
    host = t.host()
    return f"{t.user()}@{host}", host


@job
def email_user(t):
    user = t.user()
    return f"{user}@{t.host()}", user


@job
def address_in_angle_brackets(t):
    email = f"{t.user()}@{t.host()}"
    return f"{t.phrase().title()} <{email}>", email


@job
def url_host(t):
    host = t.host()
    return f"{t.choice(['http', 'https'])}://{host}/{'/'.join(t.some())}", host


@job
def url_path_without_query(t):
    path = "/" + "/".join(t.some())
    return f"https://{t.host()}{path}?{t.word()}={t.number()}", path


@job
def file_name(t):
    name = ".".join(t.file())
    return f"/{'/'.join(t.some())}/{name}", name


@job
def file_extension(t):
    stem, extension = t.file()
    return f"{'/'.join(t.some())}/{stem}{t.choice(['', '.old', '.v2'])}.{extension}", extension


@job
def parent_folder(t):
    folder = "/" + "/".join(t.some())
    return f"{folder}/{'.'.join(t.file())}", folder


@job
def windows_path_to_posix(t):
    parts = [*t.some(), ".".join(t.file())]
    return "\\".join(parts), "/".join(parts)


@job
def log_level(t):
    level = t.level()
    return f"{'-'.join(t.date())} {t.time()} {t.user()} [{level}] {t.phrase()}", level


@job
def log_message(t):
    message = t.phrase(2)
    return f"{t.time()} {t.level()} {'.'.join(t.some())} - {message}", message


@job
def log_field(t):
    fields = [f"{key}={t.number()}" for key in t.some()]
    status = t.number()
    fields.insert(t.randint(0, len(fields)), f"status={status}")
    return " ".join(fields), status


@job
def surname_first(t):
    first, last = t.name(), t.name()
    return f"{first} {last}", f"{last}, {first}"


@job
def given_names_first(t):
    given, last = t.phrase().title(), t.name()
    return f"{last}, {given}", f"{given} {last}"


@job
def name_to_email(t):
    first, last = t.word(), t.word()
    return " ".join([first, *t.some(0), last]), f"{first}.{last}@example.org"


@job
def iso_date_to_european(t):
    year, month, day = t.date()
    return f"{year}-{month}-{day}", f"{day}/{month}/{year}"


@job
def date_in_a_sentence_to_iso(t):
    year, month, day = t.date()
    return f"{t.phrase()} {month}/{day}/{year} {t.phrase()}", f"{year}-{month}-{day}"


@job
def text_in_brackets(t):
    inside = t.phrase()
    return f"{t.phrase()} ({inside}) {t.phrase()}", inside


@job
def number_in_a_line(t):
    number = t.number(t.randint(1, 5))
    return f"{t.phrase()} {number} {t.phrase()}", number


@job
def phone_digits(t):
    area, middle, last = t.number(), t.number(), t.number(4)
    return f"{t.phrase()}: ({area}) {middle}-{last}", f"{area}-{middle}-{last}"


@practice
def value_of_a_setting(t):
    value = t.phrase()
    return f"{t.user()} = {value}", value


@practice
def before_a_comment(t):
    code = t.phrase()
    return f"{code} # {t.phrase()}", code


@practice
def quoted_text(t):
    inside = t.phrase()
    return f'{t.phrase()} "{inside}" {t.phrase()}', inside


@practice
def third_column(t):
    cells = [t.phrase() for _ in range(t.randint(4, 5))]
    return ";".join(cells), cells[2]


@practice
def swap_around_an_arrow(t):
    left, right = t.phrase(), t.phrase()
    return f"{left} -> {right}", f"{right} <- {left}"


@practice
def markdown_link(t):
    label, target = t.phrase(), t.host()
    return f"[{label}]({target})", f'<a href="{target}">{label}</a>'


@practice
def slug(t):
    words = t.some(2)
    return " ".join(words), "-".join(words)


@practice
def without_separators(t):
    groups = [t.number() for _ in t.some(2)]
    return ",".join(groups), "".join(groups)


@practice
def reversed_domain(t):
    host = t.host()
    return host, ".".join(reversed(host.split(".")))


@practice
def price_in_a_sentence(t):
    price = f"{t.number(2)}.{t.number(2)}"
    return f"{t.number(1)} {t.phrase()} ${price} {t.phrase()}", price


@practice
def last_number(t):
    number = t.number()
    return f"{t.phrase()} {t.number()} {t.phrase()} {number} {t.phrase()}", number


@practice
def hour_and_minute(t):
    time = t.time()
    return f"{t.phrase()} at {time} {t.phrase()}", time[:5]


@practice
def network_of_an_address(t):
    address = t.address()
    return address, address.rsplit(".", 1)[0] + ".0/24"


@practice
def package_and_version(t):
    name, version = "-".join(t.some()), f"{t.number(1)}.{t.number(2)}.{t.number(1)}"
    return f"{name}=={version}", f"{name} (v{version})"


@practice
def tag_if_any(t):
    tag = t.word()
    t.tagged = not getattr(t, "tagged", False)
    return (f"{t.phrase()} #{tag} {t.phrase()}", tag) if t.tagged else (t.phrase(2), "")


@practice
def city_of_an_address(t):
    city = t.phrase().title()
    return f"{t.number(2)} {t.phrase().title()}, {city}, {t.number(5)}", city


@practice
def function_name(t):
    name = "_".join(t.some())
    return f"def {name}({', '.join(t.some(0))}):", name


@practice
def optional_prefix(t):
    t.prefixed = not getattr(t, "prefixed", False)
    subject = t.phrase(2)
    return f"Re: {subject}" if t.prefixed else subject, subject


@practice
def element_text(t):
    tag, inside = t.word(), t.phrase()
    return f"<{tag}>{inside}</{tag}>", inside


@practice
def without_the_bracket(t):
    before, after = t.phrase(), t.phrase()
    return f"{before} [{t.phrase()}] {after}", f"{before} {after}"
