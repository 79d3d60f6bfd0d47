import queue
import uuid
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

import pytest

from trtbot.errors import RunnerError
from trtbot.results import Gpu
from trtbot.runner.gpus import GpuPool, choose_gpus, installed_gpus, visible_gpus
from trtbot.worker.system import gpu_lock
from trtbot.worker.system.gpu_lock import claim_gpu, hold_gpu, is_held

NAMES = ["NVIDIA A100-SXM4-80GB", "NVIDIA A10", "NVIDIA A100-SXM4-80GB", "NVIDIA GeForce RTX 4090"]
GPUS = [Gpu(name=name, uuid=f"GPU-{index}abc-def") for index, name in enumerate(NAMES)]


@pytest.fixture(autouse=True)
def _own_locks(tmp_path, monkeypatch):
    monkeypatch.setattr(gpu_lock, "LOCK_FOLDER", tmp_path)


def indices(gpus):
    return [GPUS.index(gpu) for gpu in gpus]


@pytest.mark.parametrize(
    ("variable", "expected"),
    [("", []), ("2, 0", [2, 0]), ("GPU-3a,1", [3, 1]), ("1,-1,2", [1]), ("0,9,1", [0]), ("GPU-", []), ("MIG-1", [])],
)
def test_cuda_visible_devices(monkeypatch, variable, expected):
    monkeypatch.setenv("CUDA_VISIBLE_DEVICES", variable)
    assert indices(visible_gpus(GPUS)) == expected


def test_every_gpu_is_visible_by_default(monkeypatch):
    monkeypatch.delenv("CUDA_VISIBLE_DEVICES")
    assert visible_gpus(GPUS) == GPUS


@pytest.mark.parametrize(
    ("wanted", "expected"),
    [(None, [0, 2]), ("2", [2]), ("gpu-1ABC", [1]), ("a100", [0, 2]), ("A10", [1]), ("4090", [3]), ("NVIDIA", [0, 2])],
)
def test_choosing(wanted, expected):
    assert indices(choose_gpus(wanted, GPUS)) == expected


@pytest.mark.parametrize("wanted", ["4", "H100", "GPU-9"])
def test_a_gpu_that_is_not_there(wanted):
    with pytest.raises(RunnerError, match=f"'{wanted}'.*1: NVIDIA A10, GPU-1abc"):
        choose_gpus(wanted, GPUS)


def test_jobs_go_to_the_gpu_that_no_run_is_using():
    pool = GpuPool(GPUS[:3])
    with hold_gpu(GPUS[0].uuid, None), pool.take() as first, pool.take() as second, pool.take() as third:
        assert [first, second, third] == [GPUS[1].uuid, GPUS[2].uuid, GPUS[0].uuid]
    with pool.take() as again:
        assert again == GPUS[0].uuid


def test_a_second_worker_waits_its_turn_and_says_so():
    messages, gpu = queue.Queue(), GPUS[0].uuid

    def second_worker():
        with hold_gpu(gpu, SimpleNamespace(send=lambda waiting: messages.put(waiting))):
            pass

    with ThreadPoolExecutor() as threads:
        with hold_gpu(gpu, None):
            second = threads.submit(second_worker)
            assert messages.get(timeout=60) is True
            assert not is_held(GPUS[1].uuid)
            assert messages.empty()
        second.result()
    assert messages.get_nowait() is False
    assert not is_held(gpu)


def test_engines_load_side_by_side_and_then_run_one_at_a_time():
    messages, gpu = queue.Queue(), GPUS[0].uuid
    channel = SimpleNamespace(send=lambda waiting: messages.put(waiting))

    def load_and_run():
        with claim_gpu(gpu, channel) as claim:
            claim.share()
            messages.put("loaded")
            claim.take()
            messages.put("ran")

    with ThreadPoolExecutor() as threads:
        with claim_gpu(gpu, None) as loading:
            loading.share()
            other = threads.submit(load_and_run)
            assert [messages.get(timeout=60) for _ in range(2)] == ["loaded", True]
            assert messages.empty()
        other.result()
        assert [messages.get_nowait() for _ in range(2)] == [False, "ran"]

        with claim_gpu(gpu, None) as running:
            running.take()
            running.share()  # does not give up the turn
            other = threads.submit(load_and_run)
            assert messages.get(timeout=60) is True
            assert messages.empty()
        other.result()
        assert [messages.get_nowait() for _ in range(3)] == [False, "loaded", "ran"]


@pytest.mark.gpu
def test_nvml_lists_this_machines_gpus():
    assert [uuid.UUID(gpu.uuid.removeprefix("GPU-")) for gpu in installed_gpus()]
