import pytest

from tests.support import trtexec_double
from tests.support.worker_requests import PROFILE, every_command, make_request
from trtbot.worker.backends.trtexec.commands import build_command, run_command
from trtbot.worker.backends.trtexec.version import TrtexecVersion, read_version
from trtbot.worker.protocol import MachineError

VERSIONS = [(8, 5, 2), (8, 6, 2), (10, 0, 1), (10, 3, 0), (10, 13, 3), (10, 16, 1), (11, 1, 0)]


def build(version=(10, 3, 0), profile=None, **changes):
    return build_command(TrtexecVersion("trtexec", version), make_request(**changes), "e", profile or {})


def run(version, **changes):
    return run_command(TrtexecVersion("trtexec", version), make_request(**changes), "e", {}, {}, timed=True, raw=True)


@pytest.mark.parametrize("version", VERSIONS)
def test_a_release_gets_only_options_that_it_has(version, tmp_path):
    (plugin := tmp_path / "plugin.so").write_bytes(b"setLoggerFinder\0")
    options = {word[2:].partition("=")[0] for _, *words in every_command(version, plugin) for word in words}
    assert len(options) > 15
    assert [option for option in options if not trtexec_double.accepts(version, option)] == []


@pytest.mark.parametrize(("size", "written"), [(2**33, "8192"), (10 * 2**20, "10"), (2**19, "0.5"), (0, "0")])
def test_the_workspace_is_a_bare_number_of_mib(size, written):
    assert f"--memPoolSize=workspace:{written}" in build(builder={"workspace": size})


def test_only_a_dynamic_model_gets_shapes():
    assert not any("Shapes" in word for word in build())
    assert {"--minShapes=input:0:1x3,ids:1", "--maxShapes=input:0:8x3,ids:8"} <= set(build(profile=PROFILE))


def test_kept_nodes_are_pinned():
    pins = {"--fp16", "--precisionConstraints=obey", "--layerPrecisions=a:fp32", "--layerOutputTypes=a:fp32"}
    assert pins <= set(build(flags=["FP16"], keep_fp32=["a"]))


@pytest.mark.parametrize("name", ["a,b:1", "it's"])
def test_a_name_that_trtexec_would_misread_is_refused(name):
    with pytest.raises(MachineError, match="comma or a quote"):
        build(profile={name: [[1], [1], [1]]})


def test_dla_falls_back_to_the_gpu_and_runs_on_the_same_core():
    assert {"--useDLACore=0", "--allowGPUFallback"} <= set(build(dla_core=0))
    assert "--useDLACore=0" in run((10, 3, 0), dla_core=0)


def test_every_release_is_timed_alike():
    assert "--useCudaGraph" in run((10, 3, 0))
    assert "--noCudaGraph" not in run((11, 1, 0))
    assert "--useCudaGraph" not in run((10, 3, 0), capture_graph=False)
    assert "--noCudaGraph" in run((11, 1, 0), capture_graph=False)


def test_a_library_is_loaded_in_the_way_that_it_was_made_for(tmp_path):
    (old := tmp_path / "old.so").write_bytes(b"\0pluginRegistrar\0")
    (new := tmp_path / "new.so").write_bytes(b"\0getCreators\0setLoggerFinder\0")
    plugins = [str(old), str(new)]
    expected = [f"--staticPlugins={old}", f"--staticPlugins={new}", f"--dynamicPlugins={new}"]
    assert build(plugins=plugins)[-3:] == run((10, 3, 0), plugins=plugins)[-3:] == expected
    assert build((8, 5, 2), plugins=plugins)[-2:] == [f"--plugins={old}", f"--plugins={new}"]


@pytest.mark.parametrize(
    ("tag", "version"),
    [("v8502]", (8, 5, 2)), ("v8611]", (8, 6, 11)), ("v100300]", (10, 3, 0)), ("v110201] [b2]", (11, 2, 1, 2))],
)
def test_the_banner_gives_the_version(tag, version):
    assert read_version(f"&&&& RUNNING TensorRT.trtexec [TensorRT {tag} # trtexec --help") == version
