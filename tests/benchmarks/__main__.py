"""Measure Nearfield against its peers, and print the results as Markdown."""

import argparse
import os
import sys
from fnmatch import fnmatch

# These would hold the peers' OpenBLAS to slower code. It reads them when numpy is imported.
for variable in ("OPENBLAS_CORETYPE", "OPENBLAS_L2_SIZE"):
    os.environ.pop(variable, None)

from tests.benchmarks import (  # noqa: E402
    computation,
    growth,
    labelling,
    modern_tables,
    real_speed,
    real_tables,
    window,
)
from tests.benchmarks.report import hardware, markdown_row  # noqa: E402

# A part has a TITLE, the COLUMNS of its table, and ROWS by name. A row has a `title`, and its
# `run(toy)` returns an outcome with the table's `cells` and whether the answer `is_right`,
# which is None where nothing was checked.
PARTS = [computation, modern_tables, real_speed, real_tables, labelling, window, growth]


def main():
    parser = argparse.ArgumentParser(prog="python3 run.py benchmark", description=__doc__)
    parser.add_argument("rows", nargs="*", help="names of rows, or patterns such as 'kmeans-*'")
    parser.add_argument("--list", action="store_true", help="name the rows, and run nothing")
    parser.add_argument("--toy", action="store_true", help="tiny sizes, whose times mean nothing")
    options = parser.parse_args()
    titles = {name: row.title for part in PARTS for name, row in part.ROWS.items()}
    for pattern in options.rows:
        if not any(fnmatch(name, pattern) for name in titles):
            parser.error(f"no row is named {pattern}; --list names them")
    chosen = [name for name in titles if any(fnmatch(name, p) for p in options.rows or ["*"])]
    if options.list:
        print(*(f"{name:24}{titles[name]}" for name in chosen), sep="\n")
        return 0
    print(hardware() + (" Toy sizes: the figures mean nothing." if options.toy else ""))
    all_right = [run_part(part, chosen, options.toy) for part in PARTS]
    return 0 if all(all_right) else 1


def run_part(part, chosen, toy):
    """Print each chosen row as it finishes, and return whether every answer was right."""
    rows = [row for name, row in part.ROWS.items() if name in chosen]
    if rows:
        rule = ["---"] * len(part.COLUMNS)
        print(f"\n## {part.TITLE}\n", markdown_row(part.COLUMNS), markdown_row(rule), sep="\n")
    all_right = True
    for row in rows:
        outcome = row.run(toy)
        print(markdown_row(outcome.cells), flush=True)
        all_right &= outcome.is_right is None or bool(outcome.is_right)
    return all_right


if __name__ == "__main__":
    sys.exit(main())
