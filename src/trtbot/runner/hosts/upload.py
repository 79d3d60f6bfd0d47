"""The files that a worker needs on another machine, and its request with their paths there."""

import functools
from pathlib import Path, PurePosixPath

from trtbot.model.files import file_digest, scan_weight_locations
from trtbot.model.weights import is_inside
from trtbot.runner.hosts.local import WORKER_FOLDER, polygraphy_folder
from trtbot.worker.board.transfer import CODE_FOLDER, OUTPUT_FOLDER
from trtbot.worker.protocol import BuildRequest, FeedFiles


class Upload:
    def __init__(self, job_folder: str) -> None:
        self.files = dict(_code())  # by their names in the job's folder
        self._job_folder = PurePosixPath(job_folder)

    def digests(self) -> dict[str, str]:
        return {name: _digest(file, file.stat().st_mtime_ns, file.stat().st_size) for name, file in self.files.items()}

    def pack(self, request: BuildRequest) -> BuildRequest:
        """Add a request's files, and return it as the worker on the other machine must get it."""
        moved = request.copy()
        moved["model"] = self._add_model(Path(request["model"]))
        moved["folder"] = str(self._job_folder / OUTPUT_FOLDER)
        moved["feeds"] = [self._add_feed(feed) for feed in request["feeds"]]
        # A plugin that is not here was compiled on the board.
        moved["plugins"] = [
            self._add(f"plugins/{index}/{Path(plugin).name}", Path(plugin)) if Path(plugin).is_file() else plugin
            for index, plugin in enumerate(request["plugins"])
        ]
        if cache := request["calibration_cache"]:
            moved["calibration_cache"] = self._add("calibration.cache", Path(cache))
        moved["timing_cache"] = self._add_output(request["timing_cache"])
        moved["engine_file"] = self._add_output(request["engine_file"])
        return moved

    def _add(self, name: str, file: Path) -> str:
        self.files[name] = file
        return str(self._job_folder / name)

    def _add_model(self, model: Path) -> str:
        for location in map(Path, scan_weight_locations(model)):
            if _lies_inside(location, model.parent):
                self._add(f"model/{location}", model.parent / location)
        return self._add(f"model/{model.name}", model)

    def _add_feed(self, feed: FeedFiles) -> FeedFiles:
        moved = feed.copy()
        moved["files"] = {
            name: self._add(f"feeds/{len(self.files)}.npy", Path(file)) for name, file in feed["files"].items()
        }
        return moved

    def _add_output(self, path: str | None) -> str | None:
        if path is None:
            return None
        name = f"{OUTPUT_FOLDER}/{Path(path).name}"
        return self._add(name, Path(path)) if Path(path).exists() else str(self._job_folder / name)


def _lies_inside(location: Path, folder: Path) -> bool:
    """Any bytes of a model can look like a weight's location, so only plain files of its own folder are sent."""
    if location.is_absolute() or ".." in location.parts:
        return False
    try:
        return (folder / location).is_file() and is_inside(folder / location, folder)
    except OSError:
        return False


@functools.cache
def _code() -> dict[str, Path]:
    packages = {"trtbot_worker": WORKER_FOLDER, "polygraphy": polygraphy_folder()}
    return {
        f"{CODE_FOLDER}/{package}/{file.relative_to(folder)}": file
        for package, folder in packages.items()
        for file in folder.rglob("*.py")
        if not file.is_relative_to(folder / "tools")  # Polygraphy's command line
    }


@functools.cache
def _digest(file: Path, _modified: int, _size: int) -> str:
    return file_digest(file)
