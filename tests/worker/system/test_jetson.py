from types import SimpleNamespace

import pytest

from tests.support.targets import ORIN, write_files
from trtbot.worker.system import system_files
from trtbot.worker.system.jetson import describe_jetson, report_throttling
from trtbot.worker.system.memory_watch import is_memory_short

COUNTER = "sys/class/hwmon/hwmon3/oc3_event_cnt"
FAN, GPU = "sys/class/thermal/cooling_device0", "sys/class/thermal/cooling_device1"
COOL = {COUNTER: "7\n", f"{FAN}/type": "pwm-fan\n", f"{GPU}/type": "devfreq-17000000.gpu\n", f"{GPU}/cur_state": "0\n"}


@pytest.fixture
def root(tmp_path, monkeypatch):
    monkeypatch.setattr(system_files, "ROOT", tmp_path)
    return tmp_path


def test_describes_a_board(root):
    write_files(root, ORIN)
    assert describe_jetson() == {
        "model": "NVIDIA Jetson Orin Nano Developer Kit",
        "l4t": "36.4.3",
        "jetpack": "6.2",
        "power_mode": "25W",
        "memory_bytes": 7802816 * 1024,
    }


def test_a_container_knows_a_jetson_by_its_kernel(root):
    write_files(root, {"proc/sys/kernel/osrelease": "5.15.148-tegra\n"})
    assert set(describe_jetson().values()) == {None}


def test_an_arm_server_is_no_jetson(root):
    write_files(root, {"proc/sys/kernel/osrelease": "6.8.0-1025-nvidia-64k\n", "proc/meminfo": ORIN["proc/meminfo"]})
    assert describe_jetson() is None


@pytest.mark.parametrize(("l4t", "jetpack"), [("35.4.1", "5.1.2"), ("36.9.0", "6.x"), ("50.1.0", None)])
def test_the_package_stands_in_for_the_release_file(root, l4t, jetpack):
    packages = f"Package: nvidia-l4t-core\nStatus: installed\nVersion: {l4t}-2023\n\nPackage: zlib\nVersion: 1.2\n"
    write_files(root, {"sys/firmware/devicetree/base/compatible": "nvidia,tegra194\0", "var/lib/dpkg/status": packages})
    assert (describe_jetson()["l4t"], describe_jetson()["jetpack"]) == (l4t, jetpack)


def test_a_power_mode_without_a_name_keeps_its_number(root):
    write_files(root, {**ORIN, "var/lib/nvpmodel/status": "pmode:0000"})
    assert describe_jetson()["power_mode"] == "0"


@pytest.mark.parametrize(
    ("before", "during", "messages"),
    [
        ({**ORIN, **COOL}, {f"{FAN}/cur_state": "3\n"}, [{"throttled": False}]),
        ({**ORIN, **COOL}, {COUNTER: "8\n"}, [{"throttled": True}]),
        ({**ORIN, **COOL}, {f"{GPU}/cur_state": "2\n"}, [{"throttled": True}]),
        (ORIN, {}, []),
        (COOL, {COUNTER: "8\n"}, []),
    ],
    ids=["only the fan", "over-current", "heat", "nothing to read", "no Jetson"],
)
def test_throttling(root, before, during, messages):
    sent = []
    write_files(root, before)
    with report_throttling(SimpleNamespace(send=lambda **message: sent.append(message))):
        write_files(root, during)
    assert sent == messages


@pytest.mark.parametrize(
    ("available", "swap", "is_short"),
    [(900_000, "", False), (100_000, "", True), (100_000, "/dev/zram0", True), (100_000, "/mnt/swapfile", False)],
)
def test_only_swap_on_a_disk_counts_as_memory(root, available, swap, is_short):
    swaps = f"Filename\tType\tSize\tUsed\tPriority\n{swap and f'{swap} file 4000000 1000 -2'}\n"
    write_files(root, {"proc/meminfo": f"MemTotal: 7802816 kB\nMemAvailable: {available} kB\n", "proc/swaps": swaps})
    assert is_memory_short() == is_short
