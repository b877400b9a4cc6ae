"""A network keeps a small language model to a format for opening hours.

It needs `pip install 'cdlang[transformers]'`, and downloads distilgpt2 (350 MB) the first time.
"""

import re

import torch
from transformers import AutoModelForCausalLM, AutoTokenizer

import cdlang

MODEL = "distilbert/distilgpt2"
EXAMPLES = ["09:30-17:00", "Mon 08:15-12:00", "Sat 10:00-14:45", "Tue,Thu 18:30-21:00"]
EXAMPLES += ["Wed,Fri,Sun 07:05-23:59", "closed"]
DAY, TIME = "(Mon|Tue|Wed|Thu|Fri|Sat|Sun)", "([01][0-9]|2[0-3]):[0-5][0-9]"
PROMPT = "Opening hours\nLibrary:\nMon 08:15-12:00\nMuseum:\n"


def is_valid(text):
    return bool(re.fullmatch(f"({DAY}(,{DAY})* )?{TIME}-{TIME}|closed", text))


def main():
    network = cdlang.train(is_valid, examples=EXAMPLES, budget=10_000)
    tokenizer = AutoTokenizer.from_pretrained(MODEL)
    model = AutoModelForCausalLM.from_pretrained(MODEL)
    prompts = tokenizer([PROMPT] * 20, return_tensors="pt")
    torch.manual_seed(0)
    for label, processors in [("alone", []), ("steered", [network.logits_processor(tokenizer)])]:
        ids = model.generate(
            **prompts,
            do_sample=True,
            max_new_tokens=30,
            logits_processor=processors,
            pad_token_id=tokenizer.eos_token_id,
        )
        new = tokenizer.batch_decode(ids[:, prompts.input_ids.shape[1] :], skip_special_tokens=True)
        lines = [text.partition("\n")[0] for text in new]
        print(f"{label:>7}: {sum(map(is_valid, lines))} of {len(lines)} valid, such as {lines[:3]}")


if __name__ == "__main__":
    main()
