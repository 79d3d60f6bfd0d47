"""Deployment files are read as their own programs read them."""

import shlex

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.support.github import write_files
from tests.support.worker_requests import make_request
from trtbot.config import BuilderSettings, ModelEntry
from trtbot.sources.importers.read import read_deployments
from trtbot.worker.backends.trtexec.commands import build_command
from trtbot.worker.backends.trtexec.version import TrtexecVersion

SHAPES = "--minShapes=x:1x3 --optShapes=x:2x3 --maxShapes=x:8x3"
SIZES = [(1, 2, 8), (3, 3, 3)]
COMMAND = f"trtexec --onnx=m.onnx --fp16 {SHAPES}"


def read(tmp_path, name, content, **others):
    write_files(tmp_path, {name: content, **others})
    return read_deployments(tmp_path, tmp_path, "models/m.onnx", ModelEntry(path="a"), name)


def pasted(tmp_path, text):
    (found,) = read_deployments(tmp_path, tmp_path, "m.onnx", ModelEntry(path="a", trtexec_args=text), None)
    return found


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("b.sh", f"# trtexec --onnx=m.onnx --int8\ntrtexec --onnx=other.onnx --best\n/usr/bin/{COMMAND} | tee log\n"),
        (
            "b.sh",
            'MAX=${1:-8}\nF="--fp16"\ntrtexec --onnx=$DIR/m.onnx $F \\\n'
            ' --minShapes=x:1x3 --optShapes=x:$((MAX/4))x3 \\\n --maxShapes="x:${MAX}x3"\n',
        ),
        ("b.sh", f'build() {{\n trtexec --onnx="$1" --fp16 {SHAPES}\n}}\nfor m in a m; do build $m.onnx; done\n'),
        ("b.sh", f'docker run --rm -v $PWD:/w image bash -c "{COMMAND}"\n'),
        ("Makefile", f"P ?= fp16\nm.plan: m.onnx\n\t@trtexec --onnx=$< --$(P) \\\n\t{SHAPES}\n"),
        ("Dockerfile", f"FROM x\nARG P=fp16\nRUN trtexec --onnx=m.onnx --$P \\\n  # shapes\n  {SHAPES}\n"),
        ("README.md", f"It's built like this:\n```console\n$ {COMMAND}\n```\n"),
        ("b.bat", f"set P=fp16\ntrtexec.exe --onnx=m.onnx --%P% ^\n {SHAPES}\n"),
        ("compose.yml", f"services:\n  b:\n    command: {COMMAND}\n"),
    ],
)
@pytest.mark.parametrize(("encoding", "newline"), [("utf-8", "\n"), ("utf-16", "\r\n")])
def test_a_command_is_found_wherever_teams_keep_it(tmp_path, name, text, encoding, newline):
    (found,) = read(tmp_path, name, text.replace("\n", newline).encode(encoding))
    assert (found.problem, found.precision, found.profiles[0][0].sizes) == (None, "fp16", SIZES)


def test_an_included_script_counts_and_each_precision_has_its_own_command(tmp_path):
    script = ". ./env.sh\ntrtexec --onnx=m.onnx --shapes=x:${N}x3\ntrtexec --onnx=m.onnx --best\n"
    plain, best = read(tmp_path, "b.sh", script, **{"env.sh": "N=4"})
    assert (plain.precision, plain.profiles[0][0].sizes[0], best.precision) == ("fp32", (4, 4, 4), "int8")
    assert plain.files == ["b.sh", "env.sh"]


@pytest.mark.parametrize(
    ("flags", "said"),
    [
        ("--memPoolSize=workspace:1024MiB", "takes `1024MiB` for 1024 bytes"),
        ("--staticPlugins=evil.so", "`--staticPlugins` is not honoured"),
        ("--safe", "`--safe` is not honoured"),
        ("$EXTRA", "`$EXTRA` has no value"),
        ("\n  --fp16", "`--fp16` never reaches trtexec"),
    ],
)
def test_nothing_is_dropped_in_silence(tmp_path, flags, said):
    (found,) = read(tmp_path, "b.sh", f"\ntrtexec --onnx=m.onnx {flags}")
    assert [remark for remark in found.remarks if said in remark and remark.startswith("b.sh, line ")]


@pytest.mark.parametrize(
    ("name", "text", "source", "problem"),
    [
        ("b.sh", "\ntrtexec --onnx=m.onnx --maxShapes=x:$1x3", "b.sh, line 2", "`$1` has no value"),
        ("b.sh", "trtexec --onnx=a.onnx --fp16\ntrtexec --onnx=b.onnx", "b.sh", "none of its commands builds m.onnx"),
        ("b.sh", "trtexec --onnx=m.onnx --builderOptimizationLevel=9", "b.sh, line 1", "optimization_level"),
        ("b.sh", "echo hello", "b.sh", "no trtexec command"),
        ("config.pbtxt", "name: 'm'\nmax_batch_size: ${N}", "config.pbtxt, line 2", "not protobuf text"),
        ("n.txt", "[property]\nnetwork-mode=7", "n.txt, line 2", "0, 1, 2 or 3"),
    ],
)
def test_a_file_that_cannot_be_used_says_where_and_why(tmp_path, name, text, source, problem):
    (found,) = read(tmp_path, name, text)
    assert (found.source, problem in found.problem) == (source, True)


def test_a_file_outside_the_repository_is_not_read(tmp_path):
    write_files(tmp_path, {"b.sh": COMMAND, "repo/x": ""})
    (found,) = read_deployments(tmp_path / "repo", tmp_path / "repo", "m.onnx", ModelEntry(path="a"), "../b.sh")
    assert "no such" in found.problem


def test_triton_gives_the_batch_the_shape_that_the_model_sees_and_the_precision(tmp_path):
    text = """max_batch_size: 16  # most
    input [{name: "x" data_type: TYPE_FP32 dims: [3, -1]},
      {name: "n" data_type: TYPE_INT64 dims: 1 reshape {shape: []}}]
    dynamic_batching {preferred_batch_size: [4, 8]}
    optimization {execution_accelerators {gpu_execution_accelerator: [{name: "tensorrt"
      parameters {key: "precision_mode" value: "FP16"}}]}}"""
    (found,) = read(tmp_path, "config.pbtxt", text)
    assert [port.sizes for port in found.profiles[0]] == [[(1, 8, 16), (3, 3, 3), None], [(1, 8, 16)]]
    assert (found.precision, BuilderSettings(**found.builder).workspace) == ("fp16", 2**30)


def test_deepstream_builds_fp16_when_int8_has_no_calibration_file(tmp_path):
    text = "[property]\n batch-size=4 ; most\nnetwork-mode=1\ninfer-dims=3;8;16\nnetwork-input-order=1\n"
    text += "net-scale-factor=0.5\noffsets=2;4;6\nint8-calib-file=c.bin\n"
    (found,) = read(tmp_path, "d/n.txt", text)
    assert (found.precision, found.batch, found.first_input) == ("fp16", (1, 4, 4), [8, 16, 3])
    assert (found.preprocess["scale"], found.preprocess["mean"]) == (0.5, [1, 2, 3])
    assert read(tmp_path, "d/n.txt", text, **{"d/c.bin": "TRT"})[0].builder["calibration_cache"] == "d/c.bin"


NAMES = st.text("abc/:. $_", min_size=1, max_size=6).filter(lambda name: name == name.strip())
PROFILE = st.dictionaries(
    NAMES,
    st.lists(st.lists(st.integers(0, 999), min_size=3, max_size=3).map(sorted), min_size=1, max_size=3),
    min_size=1,
    max_size=2,
)
BUILDER = st.fixed_dictionaries(
    {},
    optional={
        "workspace": st.integers(1, 2**40).map(lambda size: f"{size}B"),
        "memory_pools": st.just({"dla_sram": "1MiB"}),
        "optimization_level": st.integers(0, 5),
        "max_aux_streams": st.integers(0, 4),
        "tactic_sources": st.just(["-cudnn", "+cublas"]),
        "sparsity": st.sampled_from(["enable", "force"]),
        "hardware_compatibility": st.sampled_from(["ampere+", "same_compute_capability"]),
        "precision_constraints": st.sampled_from(["prefer", "obey"]),
        "layer_precisions": st.dictionaries(NAMES, st.sampled_from(["fp32", "fp16"]), max_size=2),
        "input_formats": st.lists(st.sampled_from(["fp16:chw", "int8:chw4+chw32"]), max_size=2),
        **dict.fromkeys(["tf32", "refit", "strip_weights", "version_compatible", "direct_io"], st.booleans()),
    },
)


@settings(max_examples=100, derandomize=True, deadline=None, database=None)
@given(
    BUILDER, st.sampled_from([("fp32", []), ("fp16", ["FP16"]), ("int8", ["INT8", "FP16"])]), PROFILE, st.integers(1, 3)
)
def test_settings_written_as_a_command_are_read_back_unchanged(tmp_path_factory, builder, precision, axes, count):
    profile = {name: [list(shape) for shape in zip(*sizes, strict=True)] for name, sizes in axes.items()}
    written = BuilderSettings(**builder)
    request = make_request(builder=written.for_worker(), flags=precision[1], more_profiles=[profile] * (count - 1))
    command = build_command(TrtexecVersion("trtexec", (10, 16, 0)), request, "e", profile)
    found = pasted(tmp_path_factory.getbasetemp(), shlex.join(command))
    assert (found.precision, BuilderSettings(**found.builder).for_worker()) == (precision[0], written.for_worker())
    assert [{port.name: list(map(list, port.sizes)) for port in each} for each in found.profiles] == [axes] * count
