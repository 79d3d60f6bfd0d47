import pytest

from trtbot.worker.system import memory_watch


@pytest.fixture
def board(monkeypatch):
    """Yield a watch that never polls, the state of the memory, and the stops that it has asked for."""
    memory, stops = {"short": False}, []
    monkeypatch.setattr(memory_watch, "_POLL_SECONDS", 3600)
    monkeypatch.setattr(memory_watch, "is_memory_short", lambda: memory["short"])
    watch = memory_watch.MemoryWatch(lambda: stops.append(True))
    yield watch, memory, stops
    watch.close()


def test_a_stopped_build_cannot_also_finish(board):
    watch, memory, stops = board
    memory["short"] = True
    assert [watch.follow(message) for message in ({"stage": "parse"}, {"finished": True})] == [False, False]
    assert stops == [True]


@pytest.mark.parametrize("message", [{"finished": True}, {"waiting": True}])
def test_a_build_that_has_finished_or_waits_is_not_stopped(board, message):
    watch, memory, stops = board
    assert watch.follow(message)
    memory["short"] = True
    assert watch.follow({"stage": "run"})
    assert not stops
