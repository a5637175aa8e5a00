"""The results, in Markdown."""

import os
import platform
import re
import subprocess
from pathlib import Path
from statistics import median

from bench.measure import Faster, Row, Same, Smaller
from bench.workshop import GIB, MIB


def size(count: int) -> str:
    return f"{count / GIB:.3g} GiB" if count >= GIB else f"{count / MIB:.0f} MiB"


def duration(seconds: float) -> str:
    return f"{seconds:.2f} s" if seconds >= 0.9995 else f"{seconds * 1000:.3g} ms"


def wording(target: Faster) -> str:
    if target.times < 1:
        return f"at most {1 / target.times:.3g}x the time of {target.peer}"
    return f"{target.times:.3g}x {target.peer}"


def line(row: Row, samples: dict[str, list[float]]) -> list[str]:
    """The cells of one row."""
    own = samples[row.coffer.name]
    if isinstance(row.target, Smaller):
        peak = int(max(own))
        verdict = "met" if peak <= row.target.limit else "**missed**"
        unit = row.target.unit
        found, limit = (f"{n:,} {unit}" if unit else size(n) for n in (peak, row.target.limit))
        return [row.title, found, "", f"at most {limit}", verdict]

    times = {name: median(runs) for name, runs in samples.items()}
    ratios = {peer.name: times[peer.name] / times[row.coffer.name] for peer in row.peers}
    spread = sorted(own)
    if isinstance(row.target, Same):
        target = f"all within {row.target.share:.0%}"
        met = [abs(ratio - 1) <= row.target.share for ratio in ratios.values()]
    else:
        either = [row.target, row.target.otherwise] if row.target.otherwise else [row.target]
        target = ", or ".join(map(wording, either))
        reached = [ratios[each.peer] >= each.times for each in either if each.peer in ratios]
        met = [any(reached)] if reached else []
    verdict = "not run" if not met else "met" if all(met) else "**missed**"
    return [
        row.title,
        f"{duration(times[row.coffer.name])} ({duration(spread[0])} to {duration(spread[-1])})",
        ", ".join(f"{name} {duration(times[name])} ({ratios[name]:.2f}x)" for name in ratios),
        target,
        verdict,
    ]


def table(lines: list[list[str]]) -> str:
    head = ["Work", "Coffer (range)", "Peers (their time over Coffer's)", "Target", "Result"]
    return "".join(f"| {' | '.join(cells)} |\n" for cells in [head, ["---"] * len(head), *lines])


def conditions(folder: Path, runs: int, scale: float) -> str:
    """The hardware and the method."""
    model = re.search(r"^model name\s*: (.*)", Path("/proc/cpuinfo").read_text(), re.MULTILINE)
    memory = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE")
    disk = subprocess.check_output(["df", "--output=fstype", folder], text=True).split()[-1]
    return (
        f"{model[1] if model else platform.machine()}, {len(os.sched_getaffinity(0))} cores, "
        f"{size(memory)} of memory, {disk}, Linux {platform.release().split('-')[0]}.\n"
        f"Medians of {runs} alternating runs after a checked warm-up, with a warm page cache.\n"
        "Every write is synced. Times include each program's password derivation at its default\n"
        "cost; age has a key file and so needs none."
        + ("" if scale == 1 else f"\nThis run had scale {scale:g}. The targets are for scale 1.")
    )
