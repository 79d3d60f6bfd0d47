import random

import pytest

from tests.support.reports import built, failed, machine, overflowing, passed
from trtbot.config.history import HistorySettings
from trtbot.history.analysis.bisection import bisect_releases
from trtbot.history.analysis.changes import confirmed_changes, find_changes
from trtbot.history.store.records import Entry
from trtbot.results import Latency, Metrics

SETTINGS = HistorySettings()


def changes(before, now):
    baselines = [Entry.of(result) for result in (before if isinstance(before, list) else [before])]
    return [f"{change.what} {change.kind}" for change in find_changes(baselines, Entry.of(now), SETTINGS)]


def timed(ms, spread=0.01, throttled=None):
    return passed(metrics=Metrics(latency=Latency(median_ms=ms, p95_ms=ms, spread=spread, runs=9, throttled=throttled)))


def sized(engine_mib, device_mib):
    return passed(metrics=Metrics(engine_bytes=engine_mib * 2**20, device_memory_bytes=device_mib * 2**20))


@pytest.mark.parametrize(
    ("before", "now", "what"),
    [
        (passed(), failed(), "build"),
        (built(), failed(stage="build"), "build"),
        (overflowing(), failed(), "build"),
        (passed(), failed(stage="run"), "run"),
        (passed(), overflowing(), "accuracy"),
        (passed(error=0.001), passed(error=0.015), "accuracy"),
        (timed(1.0), timed(1.2), "latency"),
        (sized(50, 10), sized(50, 40), "memory"),
    ],
)
def test_a_regression_is_an_improvement_the_other_way(before, now, what):
    assert changes(before, now) == [f"{what} regression"]
    assert changes(now, before) == [f"{what} improvement"]


@pytest.mark.parametrize(
    ("before", "now"),
    [
        pytest.param(failed(), failed(stage="build"), id="neither builds"),
        pytest.param(built(), overflowing(), id="never compared before"),
        pytest.param(passed(), built(), id="no GPU now"),
        pytest.param(passed(error=1e-7), passed(error=1e-4), id="far inside the tolerance"),
        pytest.param(timed(1.0), timed(1.08), id="below the threshold"),
        pytest.param(timed(0.01), timed(0.02), id="one kernel launch"),
        pytest.param(timed(1.0, spread=0.4), timed(1.2, spread=0.4), id="noisy runs"),
        pytest.param([timed(ms) for ms in (1.0, 0.85, 1.15, 0.9, 1.1)], timed(1.2), id="noisy builds"),
        pytest.param(timed(1.0), timed(2.0, throttled=True), id="throttled"),
        pytest.param(passed(ms=1.0), passed(ms=2.0, on=machine(gpu="NVIDIA T4")), id="another GPU"),
        pytest.param(passed(ms=1.0), passed(ms=2.0, shapes={"image": [[16, 3, 224, 224]] * 3}), id="other shapes"),
        pytest.param(sized(1, 0), sized(3, 1), id="little memory"),
    ],
)
def test_noise_and_unlike_results_are_no_change(before, now):
    assert changes(before, now) == []


@pytest.mark.parametrize(
    ("again", "stands"), [([1.2, 1.25], True), ([1.2, 1.0], False), ([0.8], False), ([None], False)]
)
def test_latency_must_show_in_fresh_builds_too(again, stands):
    builds = (ms and Entry.of(timed(ms)) for ms in again)
    found = confirmed_changes([Entry.of(timed(1.0))], Entry.of(timed(1.2)), SETTINGS, lambda: next(builds))
    assert bool(found) == stands


def test_builds_that_vary_by_three_percent_raise_no_alarm_and_hide_no_slowdown():
    generator = random.Random(0)

    def alarms(factor):
        def build(scale=factor):
            return Entry.of(timed(scale * generator.gauss(1, 0.03)))

        return sum(bool(confirmed_changes([build(1) for _ in range(5)], build(), SETTINGS, build)) for _ in range(100))

    assert alarms(1.0) == 0
    assert alarms(1.2) >= 80


@pytest.mark.parametrize("first", range(1, 20))
def test_bisection_finds_the_first_release_in_few_builds(first):
    asked = []
    assert bisect_releases(range(20), lambda release: asked.append(release) or release >= first) == (first - 1, first)
    assert len(asked) <= 5


def test_bisection_steps_around_releases_that_cannot_be_checked():
    assert bisect_releases(range(9), lambda release: None if release in (4, 5) else release >= 7) == (6, 7)
    assert bisect_releases(range(9), lambda release: None if release in (4, 5) else release >= 5) == (3, 6)


@pytest.mark.parametrize("settings", [{"latency_threshold": 15}, {"folder": "a", "branch": "b"}])
def test_ambiguous_settings_are_refused(settings):
    with pytest.raises(ValueError, match=r"write 15%|either a folder or a branch"):
        HistorySettings(**settings)


def test_a_threshold_can_be_a_percentage():
    assert HistorySettings(latency_threshold="15 %").latency_threshold == 0.15
