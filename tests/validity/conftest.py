import pytest

from cdlang.support.progress import Monitor
from cdlang.validity import training
from cdlang.validity.alphabet import Alphabet
from cdlang.validity.functions import Predicate
from cdlang.validity.settings import TrainSettings
from cdlang.validity.strings import Sourced
from cdlang.validity.validators import Regex


@pytest.fixture(scope="session")
def trained():
    """Trains a small network, and gives it with the account of its training."""

    def train(validator, symbols, lengths, budget, examples=(), monitor=None, **options):
        examples = [Sourced(text) for text in examples]
        lasting = {key: options.pop(key) for key in ("strategy", "seed", "width") if key in options}
        network = training.new_network(
            Regex(validator) if isinstance(validator, str) else validator,
            Alphabet(symbols),
            lengths,
            examples,
            **{"width": 32, **lasting},
        )
        return network, training.train(network, TrainSettings(budget, **options), examples, monitor)

    return train


@pytest.fixture
def hasty(monkeypatch):
    """For tests of plumbing, which need a network but not a good one."""
    monkeypatch.setattr("cdlang.validity.frontier.strategy.CATCH_UP_STEPS", 0)


@pytest.fixture(scope="session")
def is_sum():
    def is_sum(text):
        """Sums of `1` and `2` with brackets, such as `(1+2)+1`."""
        text = text.replace("2", "1")
        while (shorter := text.replace("1+1", "1").replace("(1)", "1")) != text:
            text = shorter
        return text == "1"

    return is_sum


@pytest.fixture(scope="session")
def sums(trained, is_sum):
    """Shared between tests, so none may train it further."""
    return trained(Predicate(is_sum), "12+()", range(1, 10), 4_000, width=48)[0]


@pytest.fixture
def stop_after():
    class Stopper(Monitor):
        def __init__(self, done):
            super().__init__()
            self.done = done

        def report(self, progress):
            self.stop_requested = progress.done >= self.done

    return Stopper
