from benchmarks.learning.papers import datasets, references
from benchmarks.learning.trial import attempt
from tests.learning.rows import fits, learned


def test_no_model_is_larger_than_the_authors(shared_data):
    theirs = references(shared_data)
    for name, data in datasets(shared_data).items():
        model = learned(data, criterion="nodes").model
        assert fits(model, data.train), name
        assert model.size <= int(theirs[name]["nodes"]), name


def test_thirty_are_right_with_no_options_and_all_get_cds(shared_data):
    trials = [attempt(data) for data in datasets(shared_data).values()]
    assert not any(trial.learned.model.has_rules for trial in trials)
    assert sum(trial.solved for trial in trials) >= 30
