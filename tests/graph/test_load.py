import io
import os
import zipfile

import pytest

from tests.support.models import HEALTHY, make_model, normal, save, save_with_external_weights
from trtbot.config import Limits
from trtbot.graph.inspection.model_facts import inspect_model
from trtbot.graph.load import load_graph
from trtbot.model.files import scan_weight_locations
from trtbot.model.problems import ModelProblem
from trtbot.model.weights import check_weights, openable

WHOLE = make_model(HEALTHY, w=normal(4, 4)).SerializeToString()
LFS_POINTER = b"version https://git-lfs.github.com/spec/v1\noid sha256:00\nsize 5\n"


def zipped():
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        archive.writestr("a.onnx", WHOLE)
    return buffer.getvalue()


@pytest.mark.parametrize(
    ("content", "words"),
    [
        (LFS_POINTER, "git lfs pull"),
        (b"outs:\n- md5: 00\n  path: a.onnx\n", "dvc pull"),
        (b"", "empty"),
        (WHOLE[:60], "truncated"),
        (WHOLE[:2], "truncated"),
        (b"\n<!DOCTYPE html><html>", "HTML"),
        (zipped(), "zip"),
    ],
    ids=range(7),
)
def test_other_files_are_named_for_what_they_are(tmp_path, content, words):
    (tmp_path / "a.onnx").write_bytes(content)
    with pytest.raises(ModelProblem, match=words) as raised:
        load_graph(tmp_path / "a.onnx")
    assert raised.value.diagnosis.category == "invalid-model"


def test_a_file_over_two_gibibytes_needs_external_data(tmp_path):
    with (tmp_path / "a.onnx").open("wb") as file:
        file.write(WHOLE)
        file.truncate(2**31 + 1)
    with pytest.raises(ModelProblem, match="external data"):
        load_graph(tmp_path / "a.onnx")


BRANCH = """t = If(c) <then_branch = a () => (float o) {{ {} o = Identity(t) }},
    else_branch = b () => (float o) {{ o = Identity(x) }}>"""


@pytest.mark.parametrize(
    ("graph", "limits"),
    [
        ("(float[1000000,1000000] x) => (float[1000000,1000000] y) { y = Relu(x) }", Limits()),
        ("(float x) => (float y) <int64[2] s = {40000, 40000}> { e = Expand(x, s) y = ReduceSum(e) }", Limits()),
        ("(int64 i) => (float y) <float[99999,99999] w = {1}> { r = Gather(w, i) y = ReduceSum(r) }", Limits()),
        ("(float x) => (float y) { a = Relu(x) y = Relu(a) }", Limits(nodes=1)),
        (f"(float x, bool c) => (float t) {{ {BRANCH.format(BRANCH.format('t = Relu(x)'))} }}", Limits(nesting=1)),
    ],
    ids=["input", "intermediate", "constant", "nodes", "nesting"],
)
def test_limits(tmp_path, graph, limits):
    with pytest.raises(ModelProblem, match=r"limits\.") as raised:
        inspect_model(save(tmp_path / "a.onnx", graph), limits)
    assert raised.value.diagnosis.category == "size-limit"


@pytest.mark.parametrize(
    ("location", "words"),
    [
        ("../../secret", "outside the checkout"),
        ("{outside}/secret", "outside the checkout"),
        ("link", "outside the checkout"),
        ("../models/weights.bin", "beside it"),
        ("absent.bin", "missing"),
        ("short.bin", "truncated"),
        ("pointer.bin", "LFS"),
    ],
)
def test_unusable_weights(tmp_path, location, words):
    folder = tmp_path / "checkout" / "models"
    model = save_with_external_weights(folder / "a.onnx", location.format(outside=tmp_path))
    (tmp_path / "secret").write_bytes(bytes(64))
    (folder / "link").symlink_to(tmp_path / "secret")
    (folder / "short.bin").write_bytes(bytes(10))
    (folder / "pointer.bin").write_bytes(LFS_POINTER)
    with pytest.raises(ModelProblem, match=words):
        check_weights(model, inspect_model(model, Limits()).external_weights, folder.parent)


@pytest.mark.parametrize("location", ["weights.bin", "é" * 100])
def test_the_quick_scan_finds_weight_files(tmp_path, location):
    assert scan_weight_locations(save_with_external_weights(tmp_path / "a.onnx", location)) == {location}


def test_names_in_a_legacy_encoding_become_text_unless_they_must_be_bound(tmp_path):
    content = make_model("(float x) => (float outer) { inner = Relu(x) outer = Neg(inner) }").SerializeToString()
    (tmp_path / "a.onnx").write_bytes(content.replace(b"inner", b"inn\xe9r"))
    first, second = load_graph(tmp_path / "a.onnx").graph.node
    assert first.output[0] == second.input[0] == r"inn\xe9r"
    (tmp_path / "a.onnx").write_bytes(content.replace(b"outer", b"out\xe9r"))
    with pytest.raises(ModelProblem, match="not UTF-8"):
        load_graph(tmp_path / "a.onnx")


def test_a_path_in_a_legacy_encoding_is_opened_as_a_copy(tmp_path):
    path = tmp_path / os.fsdecode(b"caf\xe9.onnx")
    path.write_bytes(WHOLE)
    copy = openable(path, [], tmp_path / "copy")
    assert (copy.name, copy.read_bytes()) == ("caf?.onnx", WHOLE)
    assert openable(copy, [], tmp_path / "again") == copy
