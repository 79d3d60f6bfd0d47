"""Answers trtbot's messages. A worker builds once and exits, so no state leaks from one build to the next."""

from __future__ import annotations

import errno
import importlib
import os
import sys
import traceback
from typing import Callable, cast

from .backends.bindings import compat
from .backends.registry import backend_entry
from .backends.trtexec.version import find_trtexec
from .channel import Channel, set_up_child_process
from .protocol import Backend, MachineError, Setup, StageFailed
from .system.interpreters import steering_variables

_DISK_ERRORS = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
_HOW_TO_INSTALL = (
    "Install trtbot's extra `tensorrt` (`pip install tensorrt nvidia-cuda-runtime-cu12`), or its extra `rtx` "
    "(`pip install tensorrt-rtx nvidia-cuda-runtime-cu12`), which builds without a GPU. "
    "On a Jetson, run `sudo apt install nvidia-jetpack`. If it is installed elsewhere, "
    "give the target its `python` or `trtexec` in trtbot.yml."
)


def serve(load_polygraphy: Callable[[], None]) -> None:
    set_up_child_process()
    channel = Channel()
    status = 1
    try:
        _answer(channel, load_polygraphy)
        status = 0
    except StageFailed as error:
        print(f"[E] {error}")
    except MachineError as error:
        channel.send(trouble=str(error))
    except Exception as error:
        if isinstance(error, OSError) and error.errno in _DISK_ERRORS:
            channel.send(trouble=f"The runner's disk is full ({error.strerror}).")
        elif _is_a_slip(error):
            channel.send(trouble=f"trtbot met a bug ({type(error).__name__}: {error}). The log has the traceback.")
        # Polygraphy has logged its own errors already.
        if type(error).__name__ != "PolygraphyException":
            traceback.print_exc()
    sys.stderr.flush()
    # TensorRT's teardown is slow, and after a CUDA error it floods the log or crashes.
    os._exit(status)


def _is_a_slip(error: Exception) -> bool:
    """Tell a slip in the worker's code from TensorRT's and CUDA's complaints, which come as other types."""
    is_refusal = "returned nullptr" in str(error)  # how the bindings say that a builder or runtime cannot be made
    return isinstance(error, (TypeError, AttributeError, NameError, KeyError, AssertionError)) and not is_refusal


def _answer(channel: Channel, load_polygraphy: Callable[[], None]) -> None:
    backend = None
    while message := channel.receive():
        if "survey" in message:
            from .system.survey import survey

            channel.send(**survey())
            return
        backend = backend or _backend(message.get("probe") or message["build"]["setup"], load_polygraphy)
        if "probe" in message:
            channel.send(**backend.probe(message["probe"]), variables=steering_variables())
            backend.get_ready()
        else:
            backend.execute(message["build"], channel)
            channel.send(finished=True)
            return


def _backend(setup: Setup, load_polygraphy: Callable[[], None]) -> Backend:
    entry = backend_entry(_backend_name(setup))
    if entry.uses_bindings:
        if not compat.has_bindings():
            missing = "TensorRT's Python bindings are not" if setup["backend"] != "auto" else "No TensorRT is"
            raise MachineError(f"{missing} installed for {sys.executable}. {_HOW_TO_INSTALL}")
        compat.choose_product()
        load_polygraphy()
    return cast(Backend, importlib.import_module(f".backends.{entry.package}.backend", __package__))


def _backend_name(setup: Setup) -> str:
    if setup["backend"] != "auto":
        return setup["backend"]
    return "trtexec" if setup["trtexec"] or (not compat.has_bindings() and find_trtexec()) else "polygraphy"
