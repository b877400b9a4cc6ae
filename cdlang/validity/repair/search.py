"""A beam search over edits: all that take one edit are tried before any that take two."""

import time
from collections.abc import Iterable, Sequence
from contextlib import closing
from itertools import chain, islice, zip_longest

from cdlang.support.errors import LimitError
from cdlang.support.progress import Monitor, Progress
from cdlang.validity.alphabet import Coded
from cdlang.validity.checking.checker import Checker, Pace
from cdlang.validity.checking.start import Standby
from cdlang.validity.endings import Endings
from cdlang.validity.network import Network
from cdlang.validity.repair.difference import Repair, RepairSettings, align
from cdlang.validity.repair.edits import STRIDE, Draft, Triples, every_edit
from cdlang.validity.settings import MAX_LENGTH
from cdlang.validity.verdict import VALID

BEAM = 6
"""Drafts that go on to the next edit for how far the network reads, and as many on their merit."""
FOLLOWED = 1_200
"""Edits whose effect the network works out, among all the drafts of a round."""
CURES_ASKED = 64
BLIND_SECONDS = (2.0, 1.5, 0.2)
"""How long the checker is asked about edits that the network doubts: in each round, then in all."""
MOST_EXHAUSTED = 60_000
"""A round tries every string, if there are no more than this many."""
CHUNK_SECONDS = 0.01


def repair(
    network: Network, text: str, settings: RepairSettings, standby: Standby, monitor: Monitor
) -> Repair:
    network.require_trained()
    if len(text) > MAX_LENGTH:
        raise LimitError(f"a text of {len(text):,} symbols is past the limit of {MAX_LENGTH:,}")
    with standby.using(network.require_validator("confirm a repair"), monitor) as checker:
        search = _Search(network, text, settings, checker, monitor)
        found = search.run(Endings(network, search.confirms))
        if found is None:
            return Repair(text, None, None, (), len(search.asked), search.is_late)
        repaired = found.translate(search.symbols)
        checker.vouch_for([repaired])
    edits, pieces = align(*map(network.alphabet.split, (text, repaired)))
    return Repair(text, repaired, edits, pieces, len(search.asked), search.is_late)


def repair_once(network: Network, text: str, settings: RepairSettings) -> Repair:
    with closing(Standby()) as standby:
        return repair(network, text, settings, standby, Monitor())


class _Search:
    def __init__(
        self,
        network: Network,
        text: str,
        settings: RepairSettings,
        checker: Checker,
        monitor: Monitor,
    ) -> None:
        self.network, self.settings, self.checker, self.monitor = (
            network,
            settings,
            checker,
            monitor,
        )
        alphabet = network.alphabet
        pieces = alphabet.split(text)
        foreign = [piece for piece in dict.fromkeys(pieces) if piece not in alphabet.index]
        self.symbols = (*alphabet.symbols, "", *foreign)
        index = {symbol: number for number, symbol in enumerate(self.symbols)}
        self.coded = "".join([chr(index[piece]) for piece in pieces])
        self.asked: set[Coded] = set()
        self.deadline = time.monotonic() + settings.timeout
        self.pace = Pace(CHUNK_SECONDS)

    @property
    def is_late(self) -> bool:
        return time.monotonic() > self.deadline or self.monitor.stop_requested

    def run(self, endings: Endings) -> Coded | None:
        if self._first_valid([self.coded]) is not None:
            return self.coded
        triples, size = Triples(self.network), self.network.space.end
        filler = self.network.alphabet.index.get("a", 0)
        beam, everything = [self.coded], [self.coded]
        spare, most = None, self.settings.edits
        for number in range(self.settings.edits):
            if number >= most or self.is_late:
                break
            drafts = [Draft(coded, self.network, triples, filler) for coded in beam]
            cures, beam = self._follow(drafts)
            by_turns = (
                coded
                for turn in zip_longest(*(d.edits for d in drafts))
                for coded in turn
                if coded is not None
            )
            if 0 < len(everything) * (len(self.coded) + number + 1) * 2 * size <= MOST_EXHAUSTED:
                everything = list(dict.fromkeys(every_edit(everything, size)))
            else:
                everything = []
            patience = BLIND_SECONDS[min(number, len(BLIND_SECONDS) - 1)]
            found = self._first_valid(cures)
            if found is None:
                found = self._first_valid(chain(by_turns, everything), patience)
            if found is not None:
                return found
            for finished in self._finished(drafts, endings):
                if (edits := align(self.coded, finished)[0]) <= most:
                    spare, most = finished, edits - 1
        return spare

    def confirms(self, texts: Sequence[str]) -> list[bool]:
        answers = self.checker.check(texts, lambda: self.is_late)
        return [answer.verdict == VALID for answer in answers] or [False] * len(texts)

    def _follow(self, drafts: Sequence[Draft]) -> tuple[list[Coded], list[Coded]]:
        """The edited texts that the network thinks cured, and those to edit further."""
        tried = []
        for rank, draft in enumerate(drafts):
            chosen, left = draft.reach(FOLLOWED // len(drafts))
            cured = max(0, len(draft.coded) - draft.stumble - STRIDE)
            merits = draft.edits.merits[chosen].tolist()
            for index, rest, merit in zip(chosen.tolist(), left.tolist(), merits, strict=True):
                tried.append((rest, rank - merit, rest <= cured, draft.edits.applied(index)))
        tried.sort()
        cures = [coded for _, _, is_cured, coded in tried if is_cured][:CURES_ASKED]
        furthest = islice(dict.fromkeys(coded for *_, coded in tried), BEAM)
        likeliest = islice(dict.fromkeys(islice(drafts[0].edits, 2 * BEAM)), BEAM)
        return cures, list(dict.fromkeys([*furthest, *likeliest]))

    def _finished(self, drafts: Sequence[Draft], endings: Endings) -> Iterable[Coded]:
        """A text that is cut short may need more symbols than a beam would think of."""
        for draft in drafts[:1]:
            start = draft.coded[: draft.stumble]
            if max(start, default="") < chr(self.network.space.end):
                ending = endings.find(start, draft.cursor.select(slice(draft.stumble, None)))
                if ending is not None:
                    yield start + ending

    def _first_valid(self, strings: Iterable[Coded], seconds: float = float("inf")) -> Coded | None:
        stop = time.monotonic() + seconds
        waiting = (coded for coded in strings if coded not in self.asked)
        while not self.is_late and (began := time.monotonic()) < stop:
            if not (chunk := list(dict.fromkeys(islice(waiting, self.pace.size)))):
                break
            self.asked.update(chunk)
            verdicts = self.confirms([coded.translate(self.symbols) for coded in chunk])
            if any(verdicts):
                return chunk[verdicts.index(True)]
            self.pace.record(len(chunk), time.monotonic() - began)
            self.monitor.report(Progress("repair", len(self.asked), None, "calls"))
        return None
