"""A validity network steers a small character model, and more of its output becomes valid.

The character model is a table of trigrams. It knows what arithmetic looks like close up, but it
cannot count brackets. Any decoder that gives logits is steered by the same two lines.
"""

import random

import torch

import cdlang

SYMBOLS = "0123456789+-*()"
LONGEST = 20
END = len(SYMBOLS)  # the column for stopping, in the mask and in the model alike
DRAWS = 2000


def is_valid(text):
    """Whether `text` is arithmetic on whole numbers, with balanced brackets."""
    depth, last = 0, "("
    for symbol in text:
        wants_operand = last in "(+-*"
        if symbol.isdigit() and last == ")":
            return False
        if not symbol.isdigit() and wants_operand != (symbol == "("):
            return False
        depth, last = depth + (symbol == "(") - (symbol == ")"), symbol
        if depth < 0:
            return False
    return depth == 0 and last not in "(+-*"


def expression(chance, depth=3):
    if depth == 0 or chance.random() < 0.15:
        return str(chance.randrange(30))
    text = expression(chance, depth - 1) + chance.choice("+-*") + expression(chance, depth - 1)
    return f"({text})" if chance.random() < 0.6 else text


def trigram_logits(corpus):
    counts = torch.full((END + 1, END + 1, END + 1), 0.01)
    for text in corpus:
        steps = [END, END, *map(SYMBOLS.index, text), END]
        for trigram in zip(steps, steps[1:], steps[2:], strict=False):
            counts[trigram] += 1
    return counts.log()


def decode(table, mask=None):
    steps = [torch.full((DRAWS,), END)] * 2
    for position in range(LONGEST + 1):
        logits = table[steps[-2], steps[-1]]
        if position == LONGEST:
            logits[:, :END] = -torch.inf
        if mask:
            logits = logits.masked_fill(~mask.allowed, -torch.inf)
        steps.append(torch.distributions.Categorical(logits=logits).sample())
        if mask:
            mask = mask.advance(steps[-1])
    rows = torch.stack(steps[2:], dim=1).tolist()
    return ["".join(SYMBOLS[step] for step in row[: row.index(END)]) for row in rows]


def main():
    torch.manual_seed(0)
    chance = random.Random(0)
    corpus = [text for _ in range(1500) if len(text := expression(chance)) <= LONGEST]
    table = trigram_logits(corpus)
    network = cdlang.train(
        is_valid, SYMBOLS, length=range(1, LONGEST + 1), examples=corpus, budget=20_000
    )
    for label, mask in [("alone", None), ("with the mask", network.mask(DRAWS))]:
        drawn = decode(table, mask)
        valid = [text for text in drawn if is_valid(text)]
        length = sum(map(len, valid)) / len(valid)
        print(
            f"{label:>13}: {len(valid) / DRAWS:.1%} valid, {len(set(valid)):,} distinct, "
            f"{length:.1f} characters on average, such as {max(valid[:5], key=len)}"
        )


if __name__ == "__main__":
    main()
