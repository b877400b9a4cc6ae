"""A baseline in the style of RLCheck (Reddy et al. 2020): tabular Monte Carlo control."""

import math
import random
import time

WINDOW = 4
EPSILON = 0.25
NEW, REPEAT, INVALID = 20, 0, -1


class RLCheck:
    def __init__(self, symbols, length, is_valid, seed):
        self.symbols = symbols
        self.length = length
        self.is_valid = is_valid
        self.random = random.Random(seed).random
        self.values = {}
        """For the last few symbols: the mean reward of each next one, and its count."""
        self.found = set()

    def run(self, calls):
        """Distinct valid strings a second, and the entropy of the draws that were valid."""
        before, surprisal, began = len(self.found), 0.0, time.perf_counter()
        for _ in range(calls):
            text, steps = self._draw()
            reward = INVALID
            if self.is_valid(text):
                reward = REPEAT if text in self.found else NEW
                self.found.add(text)
            if reward == NEW:
                paused = time.perf_counter()
                surprisal += self._surprisal(steps)
                began += time.perf_counter() - paused
            for (means, counts), choice in steps:
                counts[choice] += 1
                means[choice] += (reward - means[choice]) / counts[choice]
        found = len(self.found) - before
        return found / (time.perf_counter() - began), surprisal / max(found, 1)

    def _draw(self):
        text, steps, size = "", [], len(self.symbols)
        for _ in range(self.length):
            row = self.values.get(text[-WINDOW:])
            if row is None:
                row = self.values[text[-WINDOW:]] = [0.0] * size, [0] * size
            if self.random() < EPSILON:
                choice = int(self.random() * size)
            else:
                best = max(row[0])
                choice = row[0].index(best)
                if best == 0:  # only untried symbols tie
                    ties = [i for i, mean in enumerate(row[0]) if mean == 0]
                    choice = ties[int(self.random() * len(ties))]
            steps.append((row, choice))
            text += self.symbols[choice]
        return text, steps

    def _surprisal(self, steps):
        total = 0.0
        for (means, _), choice in steps:
            greedy = (means[choice] == max(means)) / means.count(max(means))
            total -= math.log(EPSILON / len(means) + (1 - EPSILON) * greedy)
        return total
