"""Runs `trtbot check` with empty caches, and prints when each child process started, spoke and ended.

Usage: python benchmarks/timeline.py [arguments of `trtbot check`]
"""

import atexit
import functools
import os
import sys
import tempfile
import time

STARTED = time.monotonic()
events = []


def note(who, what):
    events.append((time.monotonic() - STARTED, who, what))


def gist(message):
    if not message:
        return "nothing more"
    if "function" in message:
        return ("" if "arguments" in message else "import ") + message["function"].rpartition(":")[2]
    if "build" in message:
        return "build " + message["build"]["model"].rpartition("/")[2]
    key, value = next(iter(message.items()))
    return f"{key}={value}" if key in ("stage", "waiting") else key


def watch(owner, method, describe):
    original = getattr(owner, method)

    @functools.wraps(original)
    def watched(self, *arguments):
        result = original(self, *arguments)
        child = result if method == "start" else self
        note(child.log.stem, describe(arguments, result))
        return result

    setattr(owner, method, watched)


@atexit.register
def show():
    note("trtbot", "exits")
    for seconds, who, what in sorted(events):
        print(f"{seconds:6.2f} s  {who:9} {what}")


with tempfile.TemporaryDirectory() as cache:
    os.environ["TRTBOT_CACHE_DIR"] = cache
    os.environ.setdefault("CUDA_CACHE_PATH", f"{cache}/kernels")
    from trtbot.cli.main import main
    from trtbot.runner.processes.children import Child, Supervisor

    watch(Supervisor, "start", lambda arguments, child: "starts")
    watch(Child, "send", lambda arguments, _: f"<- {gist(arguments[0])}")
    watch(Child, "receive", lambda _, message: f"-> {gist(message)}")
    watch(Child, "finish", lambda _, ending: ending.describe())
    sys.argv[1:1] = ["check"]
    main()
