"""Requests for a worker, and every kind of trtexec command line that they lead to."""

from trtbot.worker.backends.trtexec.commands import build_command, run_command
from trtbot.worker.backends.trtexec.version import TrtexecVersion

PROFILE = {"input:0": [[1, 3], [2, 3], [8, 3]], "ids": [[1], [2], [8]]}
EVERY_SETTING = {"workspace": 2**33, "optimization_level": 0, "tf32": False, "decomposable_attention": True}


def make_request(**changes):
    return {
        "setup": {"backend": "auto", "trtexec": None},
        "model": "/my models/a=b.onnx",
        "flags": [],
        "strongly_typed": False,
        "keep_fp32": [],
        "builder": {},
        "dla_core": None,
        "profile": {},
        "more_profiles": [],
        "input_types": {},
        "output_types": {},
        "calibration_cache": None,
        "times_layers": False,
        "feeds": [],
        "calibration": [],
        "plugins": [],
        "timing_cache": None,
        "capture_graph": True,
        **changes,
    }


def every_command(version, plugin):
    """Yield command lines that, between them, have each option that trtbot may give this release."""
    release = TrtexecVersion("trtexec", version)
    can = release.capabilities()
    variants = [
        {},
        {"builder": EVERY_SETTING, "timing_cache": "/a b/timing.cache"},
        {"dla_core": 1, "plugins": [str(plugin)], "capture_graph": False},
        {"strongly_typed": can["strong_typing"]},
        *({"flags": [flag], "keep_fp32": ["/norm/Pow", "a:b"]} for flag in can["precision_flags"]),
    ]
    shapes, files = {name: points[1] for name, points in PROFILE.items()}, dict.fromkeys(PROFILE, "input-0.bin")
    for variant in variants:
        request = make_request(**variant)
        yield build_command(release, request, "model.engine", PROFILE)
        for timed in (False, True):
            raw = timed and release.since(8, 6)
            yield run_command(release, request, "model.engine", shapes, files, timed=timed, raw=raw)
