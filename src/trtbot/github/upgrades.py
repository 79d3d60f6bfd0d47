"""What the scheduled workflow notices about a target: that its runner has changed, or that a newer release exists."""

from collections.abc import Sequence

from packaging.version import Version

from trtbot.config import Target
from trtbot.history.store.history import History
from trtbot.history.store.records import MachineRecord
from trtbot.results import Environment, Result
from trtbot.runner.releases import newest_release, resolve
from trtbot.worker.backends.registry import backend_entry

_NEWEST_CUDA = 13  # that TensorRT has packages for


def environment_of(target: str, results: Sequence[Result]) -> Environment | None:
    return next((result.environment for result in results if result.target == target and result.tensorrt), None)


def change_of_runner(target: str, environment: Environment, history: History) -> str | None:
    before, now = history.last_environment(target), MachineRecord.of(environment)
    if before is None or before == now:
        return None
    return f"`{target}` now has {now.differences(before)}. At its last recorded run it had {before.differences(now)}."


def newer_release(target: Target, environment: Environment) -> str | None:
    """Return the newest release as NAME==VERSION, if it is newer than the target's and pip can bring it there."""
    uses_bindings = backend_entry(environment.backend).uses_bindings
    if environment.jetson or target.ssh or not uses_bindings or not environment.tensorrt:
        return None
    newest = newest_release(resolve(target.tensorrt).package if target.tensorrt else _package_for(environment))
    present = Version(environment.tensorrt).release
    # The bindings may leave out the build number, which the package has.
    return newest if Version(newest.partition("==")[2]).release[: len(present)] > present else None


def _package_for(environment: Environment) -> str:
    """The plain name means the build for the newest CUDA, which an older driver cannot run."""
    if not environment.cuda:
        return environment.product
    return f"{environment.product}-cu{min(int(environment.cuda.partition('.')[0]), _NEWEST_CUDA)}"
