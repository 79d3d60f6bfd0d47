"""What a Jetson says about itself. It has no usable nvidia-smi, and a container sees only some of its files."""

from __future__ import annotations

import contextlib
import re
from typing import Any, Iterator

from ..channel import Channel
from .system_files import find, memory_figure, read, search

# By L4T release. A release that is not here is named by its family.
_JETPACK = {
    "35.1.0": "5.0.2",
    "35.2.1": "5.1",
    "35.3.1": "5.1.1",
    "35.4.1": "5.1.2",
    "35.5.0": "5.1.3",
    "35.6.0": "5.1.4",
    "35.6.1": "5.1.5",
    "35.6.2": "5.1.5",
    "35.6.3": "5.1.5",
    "35.6.4": "5.1.6",
    "36.2.0": "6.0 DP",
    "36.3.0": "6.0",
    "36.4.0": "6.1",
    "36.4.3": "6.2",
    "36.4.4": "6.2.1",
    "36.4.7": "6.2.1",
    "36.5.0": "6.2.2",
    "36.5.2": "6.2.3",
    "38.2.0": "7.0",
    "38.2.1": "7.0",
    "38.4.0": "7.1",
    "39.2.0": "7.2",
    "39.2.1": "7.2.1",
}
_JETPACK_FAMILIES = {"32": "4.x", "34": "5.x", "35": "5.x", "36": "6.x", "38": "7.x", "39": "7.x"}
_DEVICE_TREE = "sys/firmware/devicetree/base"
_SLOWS_THE_GPU = re.compile(r"gpu-throttle-alert|devfreq-.*gpu|thermal-devfreq")


def is_jetson() -> bool:
    # A container shares the kernel even where it sees neither the release file nor the device tree.
    return bool(
        read("etc/nv_tegra_release")
        or "tegra" in read("proc/sys/kernel/osrelease")
        or "nvidia,tegra" in read(f"{_DEVICE_TREE}/compatible")
    )


def describe_jetson() -> dict[str, Any] | None:
    if not is_jetson():
        return None
    l4t = _l4t()
    return {
        "model": read(f"{_DEVICE_TREE}/model").strip("\0\n ") or None,
        "l4t": l4t,
        "jetpack": l4t and (_JETPACK.get(l4t) or _JETPACK_FAMILIES.get(l4t.partition(".")[0])),
        "power_mode": _power_mode(),
        "memory_bytes": memory_figure("MemTotal"),
    }


@contextlib.contextmanager
def report_throttling(channel: Channel) -> Iterator[None]:
    """Tell trtbot whether heat or an over-current alarm slowed a Jetson's GPU during the block."""
    if not is_jetson():
        yield
        return
    alarms, cooling = _over_current_counts(), _cooling_states()
    yield
    if alarms or cooling:
        is_hot = any(state.isdecimal() and int(state) for state in (*cooling, *_cooling_states()))
        channel.send(throttled=is_hot or _over_current_counts() != alarms)


def _l4t() -> str | None:
    if release := re.match(r"# R(\d+) .*?REVISION: ([\d.]+)", read("etc/nv_tegra_release")):
        return f"{release[1]}.{release[2]}"
    return search("var/lib/dpkg/status", r"^Package: nvidia-l4t-core\n(?:.+\n)*?Version: ([\d.]+)")


def _power_mode() -> str | None:
    """Read what `nvpmodel -q` reads. That program is not in a container, and some releases want root for it."""
    number = search("var/lib/nvpmodel/status", r"pmode:0*(\d+)")
    if number is None:
        return None
    return search("etc/nvpmodel.conf", rf"^<\s*POWER_MODEL\s+ID={number}\s+NAME=([^\s>]+)") or number


def _over_current_counts() -> list[str]:
    return [read(counter) for counter in find("sys/class/hwmon/hwmon*/oc*_event_cnt")]


def _cooling_states() -> list[str]:
    devices = find("sys/class/thermal/cooling_device*")
    return [read(device / "cur_state").strip() for device in devices if _SLOWS_THE_GPU.match(read(device / "type"))]
