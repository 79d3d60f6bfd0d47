"""Seeks a fix for each model with no config and the default time, and counts the builds that it takes.

Usage: python benchmarks/fix_real_models.py MODEL... [--out FOLDER]
A full build is one of the whole model that gets past the parser. Those of the check itself are counted apart.
"""

import argparse
import time
from collections import Counter
from pathlib import Path

from trtbot.config import Config
from trtbot.config.project import Project
from trtbot.flows.local import check_project
from trtbot.trial import build

BUILDS = Counter()


def counting(execute):
    def counted(context, job, *arguments, **options):
        outcome = execute(context, job, *arguments, **options)
        if outcome.stage not in ("load", "parse") and job.name != "canary.onnx":
            BUILDS["of pieces" if job.is_piece else "in the check" if job.deadline is None else "in the search"] += 1
        return outcome

    return counted


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("models", nargs="+", type=lambda text: Path(text).resolve())
    parser.add_argument("--out", type=Path, help="keep each model's report and logs")
    arguments = parser.parse_args()
    build._execute = counting(build._execute)
    for model in arguments.models:
        BUILDS.clear()
        project = Project(model.parent, Config(models=[{"path": model.name}]), model.parent)
        started = time.monotonic()
        results = check_project(project, cache=False, out=arguments.out and arguments.out / model.stem).results
        print(f"{model.name}: {time.monotonic() - started:.0f} s, builds {dict(BUILDS)}", flush=True)
        for result in results:
            fixes = [fix for cause in result.diagnoses[:1] for fix in cause.fixes if fix.verified != "no"]
            found = f"{fixes[0].verified}: {fixes[0].summary}" if fixes else "no fix" if result.diagnoses else ""
            print(f"  {result.precision} {result.status} at {result.stage}. {found}", flush=True)


if __name__ == "__main__":
    main()
