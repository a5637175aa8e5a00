"""Runs the release coffer beside its peers, and prints a Markdown table."""

import argparse
import sys
import tempfile
from pathlib import Path

from bench import report
from bench.measure import measure
from bench.rows import ROWS
from bench.workshop import BenchError, Workshop

BUILD = Path(__file__).resolve().parent.parent / ".build"


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="bench", description=__doc__)
    add = parser.add_argument
    add("rows", nargs="*", metavar="ROW", help=f"{', '.join(ROWS)}; all by default")
    add("--scale", type=float, default=1, help="multiplies every size and count")
    add("--runs", type=int, default=5, help="how many runs each median is of")
    add("--only", action="append", metavar="NAME", help="run this peer alone beside coffer")
    add("--folder", type=Path, default=BUILD, help="where the data goes: 21 GiB at scale 1")
    add("--programs", type=Path, default=BUILD / "release", help="where coffer and bench-fill are")
    arguments = parser.parse_args()
    if unknown := [name for name in arguments.rows if name not in ROWS]:
        parser.error(f"There is no row '{unknown[0]}'. Choose from {', '.join(ROWS)}.")
    if not arguments.scale > 0 or arguments.runs < 1:
        parser.error("The scale and the number of runs must be above zero.")
    return arguments


def main() -> None:
    arguments = parse_arguments()
    lines = []
    for name in arguments.rows or ROWS:
        with tempfile.TemporaryDirectory(prefix="bench-", dir=arguments.folder) as folder:
            shop = Workshop(Path(folder).resolve(), arguments.programs.resolve(), arguments.scale)
            for row in ROWS[name](shop):
                print(f"Measuring {row.title}", file=sys.stderr)
                if arguments.only:
                    row.peers = [peer for peer in row.peers if peer.name in arguments.only]
                lines.append(report.line(row, measure(row, shop, arguments.runs)))
    print(report.table(lines))
    print(report.conditions(arguments.folder, arguments.runs, arguments.scale))


try:
    main()
except (BenchError, OSError) as error:
    sys.exit(f"bench: {error}")
except KeyboardInterrupt:
    sys.exit(130)
