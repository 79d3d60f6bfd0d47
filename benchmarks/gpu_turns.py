"""Shows on a real GPU that `doctor` passes, that targets find the GPU, and that simultaneous checks take turns on it.

Usage: python benchmarks/gpu_turns.py

The script holds the GPU's lock while two checks start, so that their jobs are all ready at once. When it lets go,
the times in the jobs' logs must not overlap.
"""

import fcntl
import json
import os
import re
import subprocess
import sys
import tempfile
import time
from datetime import datetime
from itertools import pairwise
from pathlib import Path

from trtbot.worker.system.gpu_lock import lock_path

HELD_SECONDS = 8
EXAMPLES = Path(__file__).parent.parent / "examples" / "make_models.py"
# Runs the board's half of the link on this machine, so that real outputs make the trip back.
LOCAL_SSH = '#!/bin/sh\nfor command; do :; done\nexec sh -c "$command"\n'


def start(folder, *arguments):
    environment = {**os.environ, "TRTBOT_CACHE_DIR": str(folder / "cache"), "PATH": f"{folder}:{os.environ['PATH']}"}
    command = [sys.executable, "-m", "trtbot", *arguments]
    return subprocess.Popen(command, cwd=folder, env=environment, stdout=subprocess.PIPE, text=True)


def expect(claim, holds):
    print(f"{'ok    ' if holds else 'FAILED'} {claim}", flush=True)
    return holds


def doctor_passes(folder):
    as_text, as_json = start(folder, "doctor"), start(folder, "doctor", "--format", "json")
    print(as_text.communicate()[0])
    local = json.loads(as_json.communicate()[0])["targets"][0]
    passes = expect("doctor passes", as_text.returncode == 0 and local["canary"]["status"] == "passed")
    return passes, local["environment"]["gpu"]


def checks_take_turns(folder, uuid):
    with Path(lock_path(uuid)).open() as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        checks = [start(folder, "check", "healthy.onnx", "--no-cache", "--out", run) for run in "ab"]
        time.sleep(HELD_SECONDS)
        were_waiting = all(check.poll() is None for check in checks)
        let_go = time.time()
    for check in checks:
        check.communicate()
    turns = sorted(turn_of(log) for log in folder.glob("[ab]/*/build.log"))
    for took, released, waited, job in turns:
        print(f"  {job}: waited {waited} s, had the GPU from {took - let_go:.3f} to {released - let_go:.3f} s")
    return all(
        [
            expect("both checks pass", [check.returncode for check in checks] == [0, 0] and len(turns) == 4),
            expect("nothing ran while the script held the GPU", were_waiting and turns[0][0] >= let_go - 0.001),
            expect("no two turns overlap", all(first[1] <= second[0] for first, second in pairwise(turns))),
        ]
    )


def turn_of(log):
    times = re.search(r"Took \S+ at (\S+), after waiting (\S+) s.*Released \S+ at (\S+)\.\n", log.read_text(), re.S)
    took, released = (datetime.fromisoformat(times[group]).timestamp() for group in (1, 3))
    return took, released, times[2], f"{log.parent.parent.name}/{log.parent.name}"


def targets_find_the_gpu(folder, gpu):
    targets = {
        "index": {"gpu": 0},
        "uuid": {"gpu": gpu["uuid"]},
        "name": {"gpu": gpu["name"]},
        "board": {"ssh": "board", "python": sys.executable},
        "absent": {"gpu": "GeForce 256"},
    }
    (folder / "trtbot.yml").write_text(json.dumps({"targets": targets}))
    (folder / "ssh").write_text(LOCAL_SSH)
    (folder / "ssh").chmod(0o755)
    check = start(folder, "check", "healthy.onnx", "--precision", "fp32", "--no-cache", "--format", "json")
    results = json.loads(check.communicate()[0])["results"]
    for result in results:
        print(f"  {result['target']}: {result['status']} {result['reason'] or ''} {result['log_excerpt']}")
    statuses = [result["status"] for result in results]
    return expect("each target passes but the absent GPU", statuses == ["passed"] * 4 + ["error"])


def main():
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        subprocess.run([sys.executable, EXAMPLES, folder], check=True)
        passes, gpu = doctor_passes(folder)
        if not gpu:
            sys.exit("This needs a GPU.")
        sys.exit(not all([passes, checks_take_turns(folder, gpu["uuid"]), targets_find_the_gpu(folder, gpu)]))


if __name__ == "__main__":
    main()
