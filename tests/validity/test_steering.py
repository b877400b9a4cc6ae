"""With a tokenizer and a model that are made here, so that nothing is downloaded."""

import itertools
import re

import numpy as np
import pytest
import torch

import cdlang
from cdlang.api.networks import Network
from cdlang.validity.functions import Predicate
from cdlang.validity.steering import search

transformers = pytest.importorskip("transformers")
tokenizers = pytest.importorskip("tokenizers")

PIECES = ["".join(piece) for n in (1, 2, 3) for piece in itertools.product("12+()", repeat=n)]


def wrapped(tokenizer):
    return transformers.PreTrainedTokenizerFast(
        tokenizer_object=tokenizer, eos_token="<end>", pad_token="<end>", padding_side="left"
    )


@pytest.fixture(scope="module")
def tokenizer():
    tokens = ["<end>", "a", "b", "1a", *PIECES]
    made = tokenizers.Tokenizer(tokenizers.models.BPE({t: i for i, t in enumerate(tokens)}, []))
    made.decoder = tokenizers.decoders.Fuse()
    return wrapped(made)


def generated(tokenizer, processor, prompts=("ab", "b+(a"), most=14, **options):
    torch.manual_seed(0)
    shape = {"n_embd": 8, "n_layer": 1, "n_head": 1, "bos_token_id": 0, "eos_token_id": 0}
    config = transformers.GPT2Config(vocab_size=len(tokenizer) + 3, **shape)
    inputs = tokenizer(list(prompts), return_tensors="pt", padding=True)
    ids = transformers.GPT2LMHeadModel(config).generate(
        inputs.input_ids,
        attention_mask=inputs.attention_mask,
        logits_processor=[processor],
        max_new_tokens=most,
        pad_token_id=0,
        **options,
    )
    return tokenizer.batch_decode(ids[:, inputs.input_ids.shape[1] :], skip_special_tokens=True)


def allowed_after(tokenizer, processor, tokens, scores=None):
    ids = tokenizer.convert_tokens_to_ids(["a", *tokens])
    scores = torch.zeros(1, len(tokenizer)) if scores is None else scores
    for count in range(1, len(ids) + 1):
        steered = processor(torch.tensor([ids[:count]]), scores)
    return set(tokenizer.convert_ids_to_tokens(steered[0].isfinite().nonzero()[:, 0].tolist()))


def test_batches_beams_and_prompts_with_one_processor(sums, is_sum, tokenizer):
    processor = Network(sums).logits_processor(tokenizer)
    sampled = generated(tokenizer, processor, do_sample=True, num_return_sequences=15)
    searched = generated(tokenizer, processor, ["(("], num_beams=4, num_return_sequences=4)
    greedy = generated(tokenizer, processor)
    assert sum(map(is_sum, sampled)) >= 27  # the network may misjudge the room that is left
    assert len(set(sampled)) > 15
    assert all(map(is_sum, searched[:2] + greedy))


@pytest.mark.skipif(not torch.cuda.is_available(), reason="there is no GPU")
def test_a_language_model_on_the_gpu(sums, is_sum, tokenizer):
    processor = Network(sums).logits_processor(tokenizer)
    with torch.device("cuda"), torch.autocast("cuda"):
        texts = generated(tokenizer, processor, do_sample=True, num_return_sequences=15)
    assert sum(map(is_sum, texts)) >= 27


def test_a_token_is_judged_whole_and_the_end_only_where_the_text_is_complete(sums, tokenizer):
    processor = Network(sums).logits_processor(tokenizer)
    opened = allowed_after(tokenizer, processor, ["(1"])
    assert {")", "+2)", ")+1"} <= opened
    assert not opened & {"<end>", "1", "))", "+)", "a", "1a"}
    assert "<end>" in allowed_after(tokenizer, processor, ["(1", ")"])


def test_a_row_is_never_left_unconstrained_or_with_nothing(sums, tokenizer):
    processor = Network(sums).logits_processor(tokenizer)
    assert allowed_after(tokenizer, processor, ["b"]) == {"<end>"}
    assert allowed_after(tokenizer, processor, ["1", "<end>"]) == {"<end>"}
    assert 0 < len(allowed_after(tokenizer, processor, ["+)+"])) < len(tokenizer) / 2
    barred = torch.full((1, len(tokenizer)), -torch.inf)
    assert "+" in allowed_after(tokenizer, processor, ["1"], barred)


def test_it_finishes_in_time_after_a_prefix_that_is_in_the_prompt(sums, is_sum, tokenizer):
    processor = Network(sums).logits_processor(tokenizer, prefix="(", max_new_tokens=3)
    texts = generated(tokenizer, processor, ["a("] * 10, most=3, do_sample=True)
    assert all(is_sum(f"({text}") for text in texts)


def test_a_narrow_search_keeps_the_likeliest_tokens(sums, tokenizer, monkeypatch):
    monkeypatch.setattr(search, "SMALL_VOCABULARY", 0)
    scores = torch.from_numpy(np.random.default_rng(0).normal(size=(1, len(tokenizer)))).float()
    narrow, whole = (
        allowed_after(tokenizer, Network(sums).logits_processor(tokenizer, breadth=n), [], scores)
        for n in (3, None)
    )
    assert narrow < whole
    assert max(whole, key=lambda token: scores[0, tokenizer.convert_tokens_to_ids(token)]) in narrow


def test_a_character_may_take_several_tokens(hasty):
    bytes_ = sorted(tokenizers.pre_tokenizers.ByteLevel.alphabet())
    made = tokenizers.Tokenizer(
        tokenizers.models.BPE({token: i for i, token in enumerate(["<end>", *bytes_])}, [])
    )
    made.pre_tokenizer = tokenizers.pre_tokenizers.ByteLevel(add_prefix_space=False)
    made.decoder = tokenizers.decoders.ByteLevel()
    tokenizer = wrapped(made)
    network = cdlang.train(lambda text: "x" not in text, "語誤x", length=2, budget=50)
    texts = generated(tokenizer, network.logits_processor(tokenizer, threshold=0.1), do_sample=True)
    assert all(len(text) == 2 and set(text) <= set("語誤x") for text in texts)


def test_the_checker_bars_a_token_after_which_no_text_can_be_finished(tokenizer, hasty):
    def is_valid(text):
        return bool(re.fullmatch(r"([12]|\(1+\))(\+([12]|\(1+\)))*", text))

    examples = ["1+2", "(1)+2", "2+(11)+1"]
    network = cdlang.train(is_valid, examples=examples, budget=1_500).engine
    # A stricter checker than the one that the network and its grammar have learned.
    network.validator = Predicate(lambda text: is_valid(text) and "2+2" not in text)
    network.grammar.precision = 0.5
    scores = torch.zeros(1, len(tokenizer))
    scores[0, tokenizer.convert_tokens_to_ids(["1", "2"])] = 9
    trusting, verified = (
        allowed_after(
            tokenizer, Network(network).logits_processor(tokenizer, verify=v), ["2+"], scores
        )
        for v in (False, True)
    )
    assert ({"1", "2"} & trusting, {"1", "2"} & verified) == ({"1", "2"}, {"1"})
