from benchmarks.learning.papers import datasets, references
from tests.learning.rows import fits, learned


def test_no_model_is_larger_than_the_authors(shared_data):
    theirs = references(shared_data)
    for name, data in datasets(shared_data).items():
        model = learned(data, criterion="nodes").model
        assert fits(model, data.train), name
        assert model.size <= int(theirs[name]["nodes"]), name


def test_thirty_are_right_with_no_options(shared_data):
    every = datasets(shared_data).values()
    assert sum(fits(learned(data).model, data.train + data.test) for data in every) >= 30
