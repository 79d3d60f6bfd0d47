"""Which TensorRT each JetPack, DeepStream, NGC container and ONNX Runtime ships."""

import functools
import re
from typing import NamedTuple

from trtbot.diagnosis.shipped import read_shipped
from trtbot.errors import UsageError


class Platform(NamedTuple):
    kind: str  # such as "jetpack"
    version: str
    title: str  # such as "JetPack 6.2"
    tensorrt: str
    cuda: str
    l4t: str = ""
    boards: str = ""


class Release(NamedTuple):
    version: str  # TensorRT-RTX has the versions 1.x
    platform: Platform | None = None

    @property
    def is_rtx(self) -> bool:
        return self.version.startswith("1.")

    @property
    def title(self) -> str:
        name = f"TensorRT{'-RTX' * self.is_rtx} {self.version}"
        return f"{self.platform.title} ({name})" if self.platform else name


def numbers(version: str) -> tuple[int, ...]:
    return tuple(map(int, re.findall(r"\d+", version)))


@functools.cache
def platforms(kind: str) -> list[Platform]:
    """Oldest first."""
    family = read_shipped("releases/platforms.yaml").get(kind, {"versions": {}})
    return [Platform(kind, name, f"{family['title']} {name}", *row) for name, row in family["versions"].items()]


def find_platform(kind: str, version: str) -> Platform | None:
    """`5.1.2` is found under `5.1`, and a bare `6` is the newest 6."""
    wanted = numbers(version)
    fitting = [each for each in platforms(kind) if all(map(int.__eq__, numbers(each.version), wanted))]
    within = [each for each in fitting if len(numbers(each.version)) <= len(wanted)]
    return (within or fitting)[-1] if fitting and wanted else None


def jetpack_of_l4t(l4t: str) -> Platform | None:
    found = numbers(l4t)
    return next((each for each in platforms("jetpack") if found[: len(numbers(each.l4t))] == numbers(each.l4t)), None)


def parse_release(text: str) -> Release:
    """Read a name such as `10.3`, `rtx-1.4`, `jetpack-6.2` or `tensorrt-cu12==10.3.0`."""
    match = re.fullmatch(r"([a-z_ -]*?)(?:-cu\d\d)?[ _=:-]*v?(\d+(?:\.\d+)*)(?:\.[x*]|-py3)?", text.strip().lower())
    kind, version = (re.sub("[ _-]", "", match[1]), match[2]) if match else ("?", "")
    if kind in ("", "tensorrt", "trt", "rtx", "tensorrtrtx") and "." in version:
        major, minor = numbers(version)[:2]
        if major == 1 or (7 <= major <= 11 and "rtx" not in kind):
            return Release(f"{major}.{minor}")
    if platform := find_platform(kind, version):
        return Release(platform.tensorrt, platform)
    known = ", ".join(each.version for each in platforms(kind))
    raise UsageError(
        f"{text!r} is not a release that trtbot knows. "
        + (f"Of {kind} it knows {known}, or name its TensorRT, as in 10.3." if known else _EXAMPLES)
    )


_EXAMPLES = "Write it like 10.3, rtx-1.4, jetpack-6.2, deepstream-7.1, ngc-24.12 or onnxruntime-1.22."
