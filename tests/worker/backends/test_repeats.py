import itertools

import numpy as np
import pytest

from trtbot.compare.outputs import Expected, compare_output
from trtbot.compare.tolerance import Policy
from trtbot.worker.backends import repeats

RIGHT, WRONG = np.float32([1, 2]), np.float32([1, 9])


@pytest.fixture
def seconds_per_run(monkeypatch):
    def set_pace(seconds):
        clock = itertools.count(step=seconds)
        monkeypatch.setattr(repeats.time, "monotonic", lambda: next(clock))

    return set_pace


def saved(runs, folder):
    return [np.load(folder / file) for file in repeats.save_runs(runs, folder, 0)["y"]]


@pytest.mark.parametrize(("seconds", "count"), [(0.001, 10), (60, 3)])
def test_a_quick_engine_runs_more_often_than_a_slow_one(seconds_per_run, seconds, count):
    seconds_per_run(seconds)
    assert len(repeats.repeat(lambda: {"y": RIGHT})) == count


def test_an_engine_that_goes_wrong_once_it_is_warm_is_unstable(tmp_path, seconds_per_run):
    seconds_per_run(0.001)
    answers = itertools.chain([RIGHT] * 3, [WRONG], itertools.repeat(RIGHT))

    runs = saved(repeats.repeat(lambda: {"y": next(answers)}), tmp_path)

    assert compare_output("y", "opt", Expected(RIGHT), runs, Policy("fp32")).outcome == "unstable"


def test_each_value_is_saved_once_and_the_first_run_leads(tmp_path):
    runs = [{"y": values} for values in (WRONG, RIGHT, WRONG, RIGHT, RIGHT.reshape(2, 1))]
    assert [values.tolist() for values in saved(runs, tmp_path)] == [[1, 9], [1, 2], [[1], [2]]]
