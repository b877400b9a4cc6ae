"""Formats from a folder, each with `train` and `test` strings, a checker and a trained network."""

import json
import sys
from importlib import import_module

import cdlang

BUDGET = 20_000


class Formats:
    def __init__(self, folder, networks=None):
        self.folder, self.networks = folder, networks
        self.names = sorted(path.stem for path in folder.glob("*.json"))
        sys.path.append(str(folder.resolve()))
        self.checkers = import_module("checkers")

    def checker(self, name):
        return getattr(self.checkers, name, None) or getattr(self.checkers, f"{name}_")

    def strings(self, name, part):
        return json.loads((self.folder / f"{name}.json").read_text("utf-8"))[part]

    def network(self, name):
        path = self.networks and self.networks / f"{name}.safetensors"
        if path and path.exists():
            return cdlang.load(path, self.checker(name))
        examples = self.strings(name, "train")
        network = cdlang.train(self.checker(name), examples=examples, budget=BUDGET)
        if path:
            path.parent.mkdir(parents=True, exist_ok=True)
            network.save(path)
        return network
