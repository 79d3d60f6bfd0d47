"""pip is real here, and installs tiny packages from a folder. benchmarks/upgrade_releases.py installs NVIDIA's."""

import subprocess
from concurrent.futures import ThreadPoolExecutor

import pytest
from packaging.version import Version

from tests.support.wheels import use_index, write_wheel
from trtbot.errors import RunnerError, UsageError
from trtbot.runner import releases
from trtbot.runner.releases import interpreter_for, is_nvidia_requirement, releases_between, resolve
from trtbot.worker.system import system_files


@pytest.fixture
def index(tmp_path, monkeypatch):
    write_wheel(tmp_path, "numpy", "2.0", {"numpy.py": ""})
    write_wheel(tmp_path, "nvidia_cuda_runtime_cu12", "12.0", {"cudart.py": ""})
    for version in ("9.0", "9.1", "9.1.post1", "9.2", "10.0"):
        write_wheel(tmp_path, "tensorrt_sample", version, {"tensorrt_sample.py": f"__version__ = '{version}'"})
    use_index(tmp_path, monkeypatch)
    return tmp_path


def test_a_release_is_installed_once_and_reused_offline(index):
    with ThreadPoolExecutor(2) as pool:
        (interpreter,) = set(pool.map(interpreter_for, ["tensorrt-sample==9.2", "TensorRT_Sample == 9.2"]))
    script = "import cudart, numpy, tensorrt_sample; print(tensorrt_sample.__version__)"
    assert subprocess.check_output([interpreter, "-c", script], text=True) == "9.2\n"
    assert "==9.2" in (interpreter.parents[1] / "requirements.lock").read_text()

    oldest = resolve("tensorrt-sample==9.0")
    assert str(resolve("tensorrt-sample<10")) == "tensorrt-sample==9.2"
    assert [str(release.version) for release in releases_between(Version("10.0"), oldest)] == ["9.2", "9.1.post1"]

    for wheel in index.glob("*.whl"):
        wheel.unlink()
    assert interpreter_for("tensorrt-sample==9.2") == interpreter_for("tensorrt-sample") == interpreter
    assert [str(release.version) for release in releases_between(Version("10.0"), oldest, offline=True)] == ["9.2"]


def test_a_release_that_does_not_exist_lists_those_that_do_and_leaves_nothing(index):
    with pytest.raises(UsageError, match=r"There is no tensorrt-sample==9\.5\. The releases: 9\.0, 9\.1"):
        interpreter_for("tensorrt-sample==9.5")
    assert releases.installed_versions("tensorrt-sample") == []


@pytest.mark.parametrize("text", ["10.16", "--index-url=x", "", "numpy==2", "tensorrt @ file:///x", "tensorrt=10"])
def test_what_is_no_tensorrt_requirement_is_refused(text):
    with pytest.raises(UsageError):
        interpreter_for(text)


def test_a_missing_interpreter_is_the_runners_fault():
    with pytest.raises(RunnerError, match="no interpreter"):
        interpreter_for("tensorrt==10.0.1", "/no/such/python")


def test_a_jetson_keeps_its_own_tensorrt(tmp_path, monkeypatch):
    (tmp_path / "etc").mkdir()
    (tmp_path / "etc" / "nv_tegra_release").write_text("# R36 (release), REVISION: 4.3")
    monkeypatch.setattr(system_files, "ROOT", tmp_path)
    with pytest.raises(UsageError, match="JetPack"):
        interpreter_for("tensorrt==10.0.1")


@pytest.mark.parametrize(
    ("text", "allowed"),
    [
        ("tensorrt-cu12==10.16.1.11", True),
        ("tensorrt_rtx==1.4.0.76", True),
        ("tensorrt==10.14.1.48.post1", True),
        ("tensorrt", False),
        ("tensorrt>=10.0", False),
        ("tensorrt==10.*", False),
        ("tensorrt-other==1.0", False),
        ("tensorrt[x]==10.0", False),
        ("tensorrt==10.0+local", False),
        ("tensorrt==10.0\n", False),
        ("tensorrt==10.0 --pre", False),
    ],
)
def test_a_pull_request_may_only_pin_nvidias_packages(text, allowed):
    assert is_nvidia_requirement(text) == allowed


def test_tensorrt_8_gets_cudnn_8(index):
    write_wheel(index, "tensorrt", "8.6.1", {"tensorrt.py": ""})
    for version in ("8.9", "9.1"):
        write_wheel(index, "nvidia_cudnn_cu12", version, {"cudnn.py": ""})
    installed = (interpreter_for("tensorrt==8.6.1").parents[1] / "requirements.lock").read_text()
    assert "cu12==8.9" in installed
