import numpy as np
import pytest

from tests.support.trtexec_double import exported
from trtbot.worker.backends.trtexec import formats
from trtbot.worker.backends.trtexec.version import TrtexecVersion


def release(*version):
    return TrtexecVersion("trtexec", version)


def read_back(tmp_path, content, types, version=(8, 5)):
    (tmp_path / "outputs.json").write_bytes(content)
    return formats.read_exported_outputs(tmp_path / "outputs.json", types, release(*version))


@pytest.mark.parametrize("version", [(8, 5), (10, 15), (10, 16)])
def test_exported_outputs_survive_what_breaks_json(tmp_path, version):
    outputs = {
        'say "y"\\': np.array([[1.5, np.nan], [np.inf, -np.inf]], np.float32),
        "bytes": np.arange(256, dtype=np.uint8),
        "ids": np.array([2**62 + 1, -3]),
        "flags": np.array([True, False]),
        "scalar": np.array(1e-7, np.float32),
        "nothing": np.zeros((0, 4), np.float16),
    }
    types = {name: values.dtype.name for name, values in outputs.items()}
    found = read_back(tmp_path, exported(outputs, version), types, version)
    assert list(found) == list(outputs)
    for name, values in outputs.items():
        np.testing.assert_array_equal(found[name], values, strict=True)


def test_a_negative_nan_is_read(tmp_path):
    content = exported({"y": np.array([np.nan, 2], np.float32)}).replace(b"nan", b"-nan")
    np.testing.assert_array_equal(read_back(tmp_path, content, {})["y"], [np.nan, 2])


def test_a_file_that_was_cut_short_is_an_error(tmp_path):
    with pytest.raises(ValueError, match="not found"):
        read_back(tmp_path, exported({"y": np.ones(9)})[:-20], {})


def test_raw_outputs_are_found_by_the_log_and_checked_by_size(tmp_path):
    (tmp_path / "a_b.output..fp16.raw").write_bytes(np.float16(2).tobytes())
    (tmp_path / "n.output.2.3.int32.raw").write_bytes(bytes(8))
    log = [
        "Writing file for output binding a/b (with datatype fp16 and dimensions ) to a_b.output..fp16.raw",
        "Writing file for output binding n (with datatype int32 and dimensions 2.3) to n.output.2.3.int32.raw",
        "Writing file for input binding x (with datatype fp16 and dimensions ) to a_b.output..fp16.raw",
    ]
    assert formats.read_raw_outputs(log, tmp_path) == {"a/b": 2}


def test_raw_files_are_used_only_where_each_output_gets_one():
    assert formats.can_dump_raw(["a/b", "c"], release(8, 6))
    assert not formats.can_dump_raw(["a/b", "c"], release(8, 5))
    assert not formats.can_dump_raw(["a/b", "a:b"], release(10, 3))
    assert not formats.can_dump_raw(["a" * 300], release(10, 3))


def test_a_64_bit_shape_tensor_is_spelled_in_halves_where_trtexec_stores_32_bits():
    assert formats.shape_tensor_values(np.array([6, -1]), release(10, 3)) == [6, 0, -1, -1]
    assert formats.shape_tensor_values(np.array([6, -1]), release(10, 12)) == [6, -1]
    assert formats.shape_tensor_values(np.array(6, np.int32), release(8, 6)) == [6]
