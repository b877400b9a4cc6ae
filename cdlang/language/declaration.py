"""What is declared about a statement. Checks, completion, help and the reference read it."""

from dataclasses import dataclass

from cdlang.language.options import Option


@dataclass(frozen=True)
class Form:
    """One way to write a statement."""

    rule: str
    """Its rule in the grammar; for a validator, the keyword of its kind."""
    usage: str
    options: tuple[Option, ...] = ()


@dataclass(frozen=True)
class Declaration:
    keyword: str
    summary: str
    forms: tuple[Form, ...]
    example: str
    """A whole script, which runs in an empty folder."""
    fields: tuple[str, ...] = ()
    """What `--json` prints."""
    keeps_best: bool = False
    """Whether a stop lets it finish with what it has, instead of breaking it off."""

    @property
    def options(self) -> tuple[Option, ...]:
        return tuple(dict.fromkeys(option for form in self.forms for option in form.options))
