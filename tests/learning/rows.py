"""Short ways to write datasets and to question what was learned."""

from benchmarks.learning.trial import as_text
from cdlang.learning.learner import learn
from cdlang.learning.settings import Capacities, Settings
from cdlang.models.dataset import WordDataset, WordExample
from cdlang.models.interpreter import Interpreter
from cdlang.models.words import join_words, split_text
from cdlang.support.progress import Monitor


def dataset(*rows, split="words", memories=()):
    """Each row is `question > answer`."""
    sides = (row.split(">") for row in rows)
    examples = (WordExample(*(split_text(side.strip(), split) for side in pair)) for pair in sides)
    return WordDataset(
        tuple(examples), (), tuple(split_text(each, split) for each in memories), split
    )


def learned(data, known=None, monitor=None, criterion="bits", effort=1, timeout=None, **capacities):
    """With CDs only."""
    settings = Settings(
        criterion, effort, timeout, rules=False, capacities=Capacities(**capacities)
    )
    return learn(as_text(data), settings, monitor or Monitor(), known)


def ask(model, text):
    answer = Interpreter(model).ask(split_text(text, model.split)).answer
    return None if answer is None else join_words(answer, model.split)


def fits(model, examples):
    interpreter = Interpreter(model)
    return all(interpreter.ask(each.question).answer == each.answer for each in examples)


def random_dataset(random, rows, longest, words="abc", answers="abcy", answer_lengths=(1,)):
    found = {
        tuple(random.choices(words, k=random.randint(0, longest))): tuple(
            random.choices(answers, k=random.choice(answer_lengths))
        )
        for _ in range(rows)
    }
    return WordDataset(tuple(WordExample(*pair) for pair in found.items()))
