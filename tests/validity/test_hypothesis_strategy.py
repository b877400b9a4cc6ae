import pytest
from hypothesis import HealthCheck, find, given, settings
from hypothesis.database import InMemoryExampleDatabase

from cdlang.api.networks import Network

SLOW = [HealthCheck.too_slow]
QUICK = settings(database=None, deadline=None, derandomize=True, suppress_health_check=SLOW)


@pytest.fixture(scope="module")
def strategy(sums):
    return Network(sums).strategy()


def test_it_gives_varied_confirmed_strings(strategy, is_sum):
    seen = set()

    @QUICK
    @given(strategy)
    def collect(text):
        seen.add(text)

    collect()
    assert len(seen) > 30
    assert all(map(is_sum, seen))


@pytest.mark.parametrize(
    ("condition", "smallest"),
    [
        (lambda text: True, "1"),
        (lambda text: "2" in text, "2"),
        (lambda text: "(" in text, "(1)"),
        (lambda text: text.count("+") == 2, "1+1+1"),
    ],
)
def test_it_shrinks_to_short_strings_of_early_symbols(strategy, condition, smallest):
    assert find(strategy, condition, settings=QUICK) == smallest


def test_a_failure_is_replayed_by_a_new_strategy(sums):
    database, seen = InMemoryExampleDatabase(), []

    def run():
        @settings(database=database, deadline=None, suppress_health_check=SLOW)
        @given(Network(sums).strategy())
        def has_no_brackets(text):
            seen.append(text)
            assert "(" not in text

        with pytest.raises(AssertionError):
            has_no_brackets()

    run()
    shrunk = seen[-1]
    seen.clear()
    run()
    assert seen[0] == shrunk
