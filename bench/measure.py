"""What a row of the table is, and how it is measured."""

import os
import time
from dataclasses import dataclass, field

from bench.workshop import Workshop


@dataclass(frozen=True)
class Entrant:
    """One program's way to do a row's work, in bash. Only `timed` is on the clock."""

    name: str
    timed: str
    check: str
    """Fails unless the result is right. It follows the warm-up run."""
    setup: str = ""
    """Runs once, before anything else."""
    reset: str = ""
    """Runs before each run."""
    teardown: str = ""
    """Runs last, even after a failure: the place to stop an agent."""
    times_itself: bool = False
    """Whether `timed` writes its own time to the file `seconds`, to leave out its start-up."""


@dataclass(frozen=True)
class Faster:
    """The target of being `times` as fast as a peer."""

    peer: str
    times: float
    otherwise: "Faster | None" = None
    """Another target, which does as well."""


@dataclass(frozen=True)
class Same:
    """The target of every peer's time being within a `share` of Coffer's, either way."""

    share: float


@dataclass(frozen=True)
class Smaller:
    """The target of holding at most `limit` bytes of memory."""

    limit: int
    noted_in: str = ""
    """If it is about other bytes: the file in which `timed` leaves their number."""
    unit: str = ""
    """What that number counts, if not bytes."""


@dataclass
class Row:
    title: str
    target: Faster | Same | Smaller
    coffer: Entrant
    peers: list[Entrant] = field(default_factory=list)
    repeats: int = 1
    """How many times `timed` does the work. The table has the time of one."""
    extra_runs: int = 0
    """For work whose time varies more than most."""


def measure(row: Row, shop: Workshop, runs: int) -> dict[str, list[float]]:
    """Each entrant's seconds or bytes. They take turns, so that a slow minute is slow for all."""
    entrants = [row.coffer, *row.peers]
    samples: dict[str, list[float]] = {entrant.name: [] for entrant in entrants}
    try:
        for entrant in entrants:
            shop.run(entrant.setup)
            if isinstance(row.target, Smaller):
                # A size does not depend on warm caches, and these runs are long.
                samples[entrant.name].append(size(entrant, shop, row.target))
            else:
                seconds(entrant, shop)
            shop.run(entrant.check)
        for turn in range(0 if isinstance(row.target, Smaller) else runs + row.extra_runs):
            first = turn % len(entrants)
            for entrant in entrants[first:] + entrants[:first]:
                samples[entrant.name].append(seconds(entrant, shop) / row.repeats)
    finally:
        for entrant in entrants:
            shop.run(entrant.teardown)
    return samples


def size(entrant: Entrant, shop: Workshop, target: Smaller) -> int:
    shop.run(entrant.reset)
    peak = shop.peak_memory(entrant.timed)
    return int((shop.folder / target.noted_in).read_text()) if target.noted_in else peak


def seconds(entrant: Entrant, shop: Workshop) -> float:
    shop.run(entrant.reset)
    os.sync()  # Nobody pays for what the one before left unwritten.
    start = time.perf_counter()
    shop.run(entrant.timed)
    taken = time.perf_counter() - start
    return float((shop.folder / "seconds").read_text()) if entrant.times_itself else taken
