"""`trtbot diagnose` and `trtbot signatures`, as a user runs them."""

import gzip
import json
import subprocess
import sys

import onnx
import onnx.parser
import pytest

LOG = (
    b"[E] Error Code 4: Miscellaneous (IShuffleLayer /head/Reshape_2: reshape changes volume. Reshaping [6] to [4].)\n"
)
ODD_LOG = b"[E] The flux capacitor is 12 degrees too warm\n"
# Importing a module that is None in sys.modules fails, as if it were not installed.
WITHOUT_MODULES = (
    "import runpy, sys; sys.modules.update(dict.fromkeys(sys.argv.pop(1).split()));"
    "runpy.run_module('trtbot', run_name='__main__')"
)


@pytest.fixture
def trtbot(tmp_path):
    def run(*arguments, stdin=b"", without="tensorrt tensorrt_rtx polygraphy onnx onnxruntime numpy"):
        command = [sys.executable, "-c", WITHOUT_MODULES, without, *arguments]
        done = subprocess.run(command, input=stdin, capture_output=True, cwd=tmp_path)
        return done.returncode, done.stdout.decode(), done.stderr.decode()

    return run


def test_reads_a_packed_log_from_standard_input_with_neither_tensorrt_nor_onnx(trtbot):
    status, output, _ = trtbot("diagnose", "-", "--format", "json", stdin=gzip.compress(LOG))
    (diagnosis,) = json.loads(output)["diagnoses"]
    assert (status, diagnosis["category"], diagnosis["nodes"]) == (0, "shape-mismatch", ["/head/Reshape_2"])


def test_an_empty_log_does_not_pass_for_a_clean_one(trtbot):
    assert "The log is empty" in trtbot("diagnose", "-")[1]


def test_the_model_gives_the_nodes_origin(trtbot, tmp_path):
    text = '<ir_version: 8, opset_import: ["": 17]> g (float[6] x, int64[1] s) => (float[4] y) {y = Reshape(x, s)}'
    model = onnx.parser.parse_model(text)
    model.graph.node[0].name, model.graph.node[0].doc_string = "/head/Reshape_2", "net.py(7): forward"
    onnx.save(model, tmp_path / "model.onnx")
    status, output, _ = trtbot("diagnose", "-", "--model", "model.onnx", stdin=LOG, without="tensorrt tensorrt_rtx")
    assert status == 0
    assert "net.py:7" in output


def test_a_model_that_is_an_lfs_pointer_is_the_diagnosis(trtbot, tmp_path):
    (tmp_path / "model.onnx").write_text("version https://git-lfs.github.com/spec/v1\noid sha256:0\nsize 1\n")
    arguments = ("diagnose", "-", "--model", "model.onnx", "--format", "json")
    _, output, _ = trtbot(*arguments, stdin=b"[E] Failed to parse onnx file", without="tensorrt_rtx")
    (diagnosis,) = json.loads(output)["diagnoses"]
    assert diagnosis["category"] == "invalid-model"
    assert "LFS" in diagnosis["summary"]


@pytest.mark.parametrize(
    ("arguments", "complaint"),
    [
        (["diagnose", "gone.log"], "Cannot read gone.log"),
        (["diagnose", "-", "--model", "gone.onnx"], "gone.onnx does not exist"),
        (["signatures", "show", "custom-operater"], "Did you mean 'custom-operator'?"),
    ],
)
def test_bad_usage_exits_2(trtbot, arguments, complaint):
    status, _, errors = trtbot(*arguments)
    assert status == 2
    assert complaint in errors


def test_from_an_unknown_failure_to_a_tested_signature(trtbot, tmp_path):
    (unknown,) = json.loads(trtbot("diagnose", "-", "--format", "json", stdin=ODD_LOG)[1])["diagnoses"]
    file = tmp_path / ".trtbot/signatures/ours.yaml"
    file.parent.mkdir(parents=True)
    file.write_text(unknown["template"].replace("category: unknown", "category: runtime"))

    assert trtbot("signatures", "test", str(file))[:2] == (0, "1 of 1 signatures pass their examples.\n")
    assert "my-signature" in trtbot("signatures", "list", "--category", "runtime")[1]
    assert "What broke" in trtbot("diagnose", "-", "--format", "markdown", stdin=ODD_LOG.replace(b"12", b"9"))[1]

    file.write_text(file.read_text().replace("flux", "flax", 1))
    status, output, _ = trtbot("signatures", "test", str(file))
    assert status == 1
    assert "my-signature: example 1 gives unknown" in output


def test_what_show_prints_can_be_loaded_as_an_override(trtbot, tmp_path):
    (tmp_path / "copy.yaml").write_text(trtbot("signatures", "show", "custom-operator")[1])
    assert trtbot("signatures", "test", "copy.yaml")[0] == 0
