"""Molecules of up to 60 characters, checked by RDKit: 4,000 examples and ten minutes."""

import random
from pathlib import Path

from benchmarks.validity.arithmetic import raw_samples, unseen
from cdlang.validity.alphabet import Alphabet
from cdlang.validity.functions import Predicate
from cdlang.validity.metrics import share_accepted
from cdlang.validity.settings import TrainSettings
from cdlang.validity.strings import read_strings
from cdlang.validity.training import new_network, train

MOLECULES = Path(__file__).resolve().parents[3] / "shared" / "data" / "smiles" / "first_5K.smi"
EXAMPLES = 4_000
LENGTHS = range(1, 61)
SECONDS = 600


def measure(seed):
    from rdkit import Chem, RDLogger

    def is_valid(text):
        return Chem.MolFromSmiles(text) is not None

    RDLogger.DisableLog("rdApp.*")
    molecules = read_strings(MOLECULES)
    random.Random(0).shuffle(molecules)  # one split for all seeds, so the rest stay held out
    examples, others = molecules[:EXAMPLES], molecules[EXAMPLES:]
    alphabet = Alphabet.of_texts(example.text for example in examples)
    validator = Predicate("rdkit.Chem:MolFromSmiles")
    network = new_network(validator, alphabet, LENGTHS, examples, seed=seed)
    spell = train(network, TrainSettings(10**7, timeout=SECONDS), examples)

    texts = {other.text for other in others if len(other.text) in LENGTHS and is_valid(other.text)}
    spelled = [alphabet.encode(text) for text in texts]
    held_out = unseen(network, [coded for coded in spelled if coded is not None])
    accepted = share_accepted(network.model, held_out) * len(held_out)
    validity, entropy = raw_samples(network, is_valid)
    known = {molecule.text for molecule in examples}
    copies = raw_samples(network, known.__contains__)[0]
    return {
        # A molecule with a character that no example has counts as missed.
        "coverage": accepted / (len(held_out) + spelled.count(None)),
        "unseen molecules": len(held_out) + spelled.count(None),
        "raw samples valid": validity,
        "their entropy, nats": entropy,
        "raw samples that copy an example": copies,
        "calls": spell.calls,
    }
