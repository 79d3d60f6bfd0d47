import os
from concurrent.futures import ThreadPoolExecutor

import pytest

from trtbot.results import Gpu
from trtbot.runner.cache import Cache

RECORD = Gpu(name="stored")


@pytest.fixture
def file(tmp_path):
    (tmp_path / "data").write_bytes(b"x" * 1000)
    return tmp_path / "data"


def test_an_entry_comes_back_with_its_files(tmp_path, file):
    Cache(tmp_path / "cache").store("key", RECORD, [file])
    file.unlink()
    assert Cache(tmp_path / "cache").fetch("key", Gpu, tmp_path) == RECORD
    assert file.read_bytes() == b"x" * 1000
    assert Cache(tmp_path / "cache", read=False).fetch("key", Gpu) is None


@pytest.mark.parametrize("name", ["data", "record.json", "manifest.json"])
@pytest.mark.parametrize("damage", [b"", b"[]", b"y" * 1000], ids=["empty", "json", "same size"])
def test_damage_is_a_miss_and_heals(tmp_path, file, name, damage):
    cache = Cache(tmp_path / "cache")
    cache.store("key", RECORD, [file])
    next((tmp_path / "cache").rglob(name)).write_bytes(damage)
    assert cache.fetch("key", Gpu) is None
    cache.store("key", RECORD, [file])
    assert cache.fetch("key", Gpu) == RECORD


def test_a_cache_that_cannot_or_may_not_be_written_stays_empty(tmp_path, file):
    for cache in (Cache(file / "below-a-file"), Cache(tmp_path / "cache", write=False)):
        cache.store("key", RECORD)
        assert cache.fetch("key", Gpu) is None
    assert not (tmp_path / "cache").exists()


def test_racing_writers_leave_one_whole_entry(tmp_path, file):
    with ThreadPoolExecutor(8) as pool:
        list(pool.map(lambda _: Cache(tmp_path / "cache").store("key", RECORD, [file]), range(40)))
    assert Cache(tmp_path / "cache").fetch("key", Gpu) == RECORD
    assert len(list((tmp_path / "cache" / "entries").iterdir())) == 1


def test_the_least_recently_used_entries_go_first(tmp_path, file):
    cache = Cache(tmp_path / "cache")
    for key in "abc":
        cache.store(key, RECORD, [file])
    for entry in (tmp_path / "cache" / "entries").iterdir():
        os.utime(entry, (0, 0))
    cache.fetch("a", Gpu)
    cache.prune(1500)
    assert [key for key in "abc" if cache.fetch(key, Gpu)] == ["a"]


def test_pruning_deletes_only_what_trtbot_wrote(tmp_path, file):
    theirs = [
        tmp_path / folder / "best.pt" for folder in ("runs/train", "runs/20260101-120000-baseline", "entries/.old")
    ]
    for path in theirs:
        path.parent.mkdir(parents=True)
        path.write_bytes(b"x" * 5000)
    cache = Cache(tmp_path)
    cache.store("key", RECORD, [file])
    (ours := cache.new_run_folder() / "build.log").write_text("log")
    cache.prune(0)
    assert all(path.exists() for path in theirs)
    assert (ours.exists(), cache.fetch("key", Gpu)) == (False, None)


def test_other_code_has_entries_of_its_own_but_shares_downloads(tmp_path, monkeypatch):
    Cache(tmp_path).store("key", RECORD)
    Cache(tmp_path, for_any_code=True).store("download", RECORD)
    monkeypatch.setattr("trtbot.runner.cache.code_digest", lambda: "another commit")
    assert Cache(tmp_path).fetch("key", Gpu) is None
    assert Cache(tmp_path, for_any_code=True).fetch("download", Gpu) == RECORD
