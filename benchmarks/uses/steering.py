"""distilgpt2, free and steered: the share of valid outputs, and the time for each token."""

import time

MODEL = "distilbert/distilgpt2"
MOST_TOKENS = 48
BATCH = 20
SHOTS = 3
TIMED_BATCHES = (1, BATCH)


class Timed:
    def __init__(self, processor):
        self.processor, self.seconds, self.steps = processor, 0.0, 0

    def __call__(self, input_ids, scores):
        began = time.perf_counter()
        scores = self.processor(input_ids, scores)
        self.seconds += time.perf_counter() - began
        self.steps += 1
        return scores


def report(formats, names, count):
    import torch
    from transformers import AutoModelForCausalLM, AutoTokenizer

    tokenizer = AutoTokenizer.from_pretrained(MODEL)
    model = AutoModelForCausalLM.from_pretrained(MODEL)

    def generate(prompt, rows, processors):
        inputs = tokenizer([prompt] * rows, return_tensors="pt")
        ids = model.generate(
            **inputs,
            do_sample=True,
            max_new_tokens=MOST_TOKENS,
            logits_processor=processors,
            pad_token_id=tokenizer.eos_token_id,
        )
        return tokenizer.batch_decode(ids[:, inputs.input_ids.shape[1] :], skip_special_tokens=True)

    for name in names or ["cron", "sql"]:
        network, is_valid = formats.network(name), formats.checker(name)
        shots = "".join(f"{text}\n" for text in formats.strings(name, "train")[:SHOTS])
        prompt = f"Some examples of {name}:\n{shots}"
        torch.manual_seed(0)
        free = [text.partition("\n")[0] for text in generate(prompt, BATCH, [])]
        print(f"{name}: freely, {sum(map(is_valid, free))} of {len(free)} first lines are valid")
        began = time.perf_counter()
        processor = network.logits_processor(tokenizer)
        print(f"  {time.perf_counter() - began:.2f} s to read {len(tokenizer):,} tokens")
        for rows in TIMED_BATCHES:
            timed, texts, began = Timed(processor), [], time.perf_counter()
            while len(texts) < (count if rows == BATCH else count // 10):
                texts += generate(prompt, rows, [timed])
            model_seconds = time.perf_counter() - began - timed.seconds
            valid = [text for text in texts if is_valid(text)]
            print(
                f"  steered, {rows} at a time: {len(valid)} of {len(texts)} valid, "
                f"{len(set(valid))} distinct; {1000 * model_seconds / timed.steps:.0f} ms a step "
                f"and {timed.seconds / model_seconds:.0%} more, such as {texts[:3]}",
                flush=True,
            )
