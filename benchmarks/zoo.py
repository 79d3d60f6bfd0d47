"""Checks real architectures with no config, several times in a row. The verdicts must agree.

Usage: python benchmarks/zoo.py FOLDER [--runs N] [--out FOLDER]
FOLDER holds the models of `zoo_models.py` or `published_models.py`.
"""

import argparse
import time
from collections import Counter
from pathlib import Path

from trtbot.config import Config
from trtbot.config.project import Project
from trtbot.flows.local import check_project


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("folder", type=lambda text: Path(text).resolve())
    parser.add_argument("--runs", type=int, default=3)
    parser.add_argument("--out", type=Path, help="keep each run's report and logs")
    arguments = parser.parse_args()
    project, runs = Project(arguments.folder, Config(), arguments.folder), []
    for number in range(arguments.runs):
        started, out = time.monotonic(), arguments.out and arguments.out / str(number)
        runs.append(check_project(project, fix=False, cache=False, out=out).results)
        print(f"{time.monotonic() - started:.0f} s:", dict(Counter(result.status for result in runs[-1])), flush=True)
    for results in zip(*runs, strict=True):
        first = results[0]
        varies = any(low != high for low, _, high in first.shapes.values())
        why = first.diagnoses[0].summary if first.diagnoses else first.reason or ""
        statuses = "/".join(dict.fromkeys(result.status for result in results))
        print(first.model, first.precision, statuses, "dynamic" if varies else "static", why[:160])


if __name__ == "__main__":
    main()
