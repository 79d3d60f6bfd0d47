"""Races writers on one bare repository, and times baseline look-ups in a large history.

Usage: python benchmarks/history_store.py [--records 50000] [--writers 8]
"""

import argparse
import os
import subprocess
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from datetime import datetime, timedelta, timezone
from pathlib import Path

from trtbot.history.analysis.baselines import Lookup
from trtbot.history.store.branch import Branch
from trtbot.history.store.history import History, files_of
from trtbot.history.store.records import Entry, Run
from trtbot.history.store.storage import Folder
from trtbot.results import Environment, Gpu, Latency, Metrics, Report, Result

RECORDS_PER_WRITER = 5


def result(model, digest, release="10.16.1.11"):
    return Result(
        model=model,
        target="server",
        precision="fp16",
        status="passed",
        stage="compare",
        model_digest=digest,
        settings_digest="settings",
        environment=Environment(tensorrt=release, gpu=Gpu(name="NVIDIA L4"), driver="580.65"),
        metrics=Metrics(latency=Latency(median_ms=1.0, p95_ms=1.1, spread=0.01, runs=100)),
    )


def bare_repository(path):
    subprocess.run(["git", "init", "--quiet", "--bare", path], check=True)
    subprocess.run(["git", "-C", path, "config", "receive.denyNonFastForwards", "true"], check=True)
    return str(path)


def write(remote, writer):
    os.environ["TRTBOT_CACHE_DIR"] += f"-{writer}"  # as if each were a machine of its own
    for index in range(RECORDS_PER_WRITER):
        History(Branch(remote, "history")).record(Report(results=[result("a.onnx", f"{writer}-{index}")]))


def race(scratch, writers):
    remote = bare_repository(scratch / "race.git")
    start = time.perf_counter()
    with ProcessPoolExecutor(writers) as pool:
        list(pool.map(write, [remote] * writers, range(writers)))
    seconds = time.perf_counter() - start
    kept = {past.entry.model_digest for past in History(Branch(remote, "history")).past(result("a.onnx", "").key)}
    print(f"{writers} writers: {len(kept)} of {writers * RECORDS_PER_WRITER} records kept, in {seconds:.1f} s")
    return len(kept) == writers * RECORDS_PER_WRITER


def large_history(records):
    """Every run has one busy model, which is the index's worst case, and one of a hundred others."""
    files = {}
    for index in range(records):
        results = [result("busy.onnx", f"v{index // 100}"), result(f"{index % 100}.onnx", f"v{index // 5000}")]
        moment = datetime(2020, 1, 1, tzinfo=timezone.utc) + timedelta(hours=index)
        files |= files_of(Run.of(Report(results=results), time=moment))
    return files


def look_up(label, open_storage):
    cases = {
        "one of 100 models": (result("7.onnx", "v0"), True),
        "the oldest version of a model that is in every record": (result("busy.onnx", "v0"), True),
        "no like-for-like record": (result("busy.onnx", "v0", release="11.2.1.2"), False),
    }
    slowest = 0.0
    for case, (wanted, exists) in cases.items():
        now = Entry.of(wanted)
        start = time.perf_counter()
        baseline = Lookup(History(open_storage()), now.job, now.content).on(now.machine)
        seconds = time.perf_counter() - start
        assert (baseline is not None) == exists
        print(f"{label}, {case}: {seconds:.3f} s")
        slowest = max(slowest, seconds)
    return slowest < 1


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--records", type=int, default=50_000)
    parser.add_argument("--writers", type=int, default=8)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        os.environ["TRTBOT_CACHE_DIR"] = str(scratch / "cache")
        outcomes = [race(scratch, arguments.writers)]
        files = large_history(arguments.records)
        remote = bare_repository(scratch / "large.git")
        Folder(scratch / "folder").add(files)
        Branch(remote, "history").add(files)
        os.environ["TRTBOT_CACHE_DIR"] = str(scratch / "empty-cache")
        start = time.perf_counter()
        Branch(remote, "history").names("none")
        print(f"First fetch of {arguments.records:,} records: {time.perf_counter() - start:.1f} s")
        outcomes.append(look_up("Folder", lambda: Folder(scratch / "folder")))
        outcomes.append(look_up("Branch", lambda: Branch(remote, "history")))
    raise SystemExit(not all(outcomes))


if __name__ == "__main__":
    main()
