import shutil

from pydantic_core import _pydantic_core

from trtbot.worker.system.environment import tensorrt_library_of


def test_finds_the_library_that_a_program_would_load(tmp_path, monkeypatch):
    library = shutil.copy(_pydantic_core.__file__, tmp_path / "libnvinfer.so.99.3.0")  # any shared object will do
    (tmp_path / "libnvinfer.so.99").symlink_to(library)
    assert tensorrt_library_of("/bin/true", 99) is None
    monkeypatch.setenv("LD_LIBRARY_PATH", str(tmp_path))
    assert tensorrt_library_of("/bin/true", 99) == str(library)
