import json

import pytest

import cdlang


def flatten(text):
    """Its bugs take an empty list, and a zero where there is a divisor."""
    value = json.loads(text)
    if isinstance(value, dict) and isinstance(value.get("sizes"), list):
        value["sizes"][0]
    if isinstance(value, dict) and isinstance(value.get("parts"), int):
        1 / value["parts"]


def test_with_raises_training_looks_for_unusual_valid_strings(hasty):
    examples = ['{"sizes": [3, 4], "name": "box"}', '{"parts": 12}', "[true, null]"]
    with pytest.warns(cdlang.CheckerWarning):
        network = cdlang.train(
            flatten, examples=examples, parses=True, raises=ValueError, budget=2_500
        )
    found = {finding.raised: finding.text for finding in network.training.findings}
    assert found == {"IndexError": '{"sizes":[]}', "ZeroDivisionError": '{"parts":0}'}
