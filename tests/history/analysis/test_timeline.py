import json
from datetime import datetime, timedelta, timezone

import pytest

from tests.support.hostile import Document, assert_safe_to_print
from tests.support.reports import built, failed, machine, passed
from trtbot.history.analysis.timeline import Selection, timeline_of
from trtbot.history.store.history import History
from trtbot.history.store.storage import Folder
from trtbot.render.output import render_timeline
from trtbot.render.pages.charts import BOTTOM, TOP, charts_of
from trtbot.results import Report

MODEL = "models/resnet.onnx"


def timeline(folder, results, most_points=100):
    history = History(Folder(folder))
    for day, result in enumerate(results):
        history.record(Report(results=[result]), time=datetime(2026, 1, 1, tzinfo=timezone.utc) + timedelta(day))
    return timeline_of(history, Selection(), most_points)


@pytest.fixture
def upgraded(tmp_path):
    releases = [("10.9.0", 2.0), ("10.9.0", 1.5), ("10.16.1", 1.0)]
    results = [passed(ms=ms, on=machine(release)) for release, ms in releases]
    return timeline(tmp_path, [*results, failed(MODEL, "<script>", on=machine("11.0.0"))])


def test_the_matrix_has_the_newest_result_on_each_release_in_order(upgraded):
    header, row = (" ".join(line.split()) for line in render_timeline(upgraded, "text").splitlines()[:2])
    assert header == "Model Target TensorRT 10.9.0 TensorRT 10.16.1 TensorRT 11.0.0"
    assert row == f"{MODEL} fp16 server (NVIDIA L4) passed, 1.5 ms passed, 1 ms failed to parse"
    (series,) = json.loads(render_timeline(upgraded, "json"))["series"]
    assert [point["latency_ms"] for point in series["points"]] == [2.0, 1.5, 1.0, None]


def test_the_page_charts_latency_and_accuracy_with_upgrades_marked(upgraded):
    html = render_timeline(upgraded, "html")
    assert_safe_to_print(html)
    page = Document(html)
    assert page.tags.count("svg") == 2
    assert "script" not in page.tags
    assert all(link.startswith("#") for link in page.links)
    latency, _ = charts_of(upgraded.series[0].points)
    assert [label for _, label, _ in latency.upgrades] == ["10.16.1", "11.0.0"]
    assert latency.dots[1].x < latency.upgrades[0][0] < latency.dots[2].x
    assert [dot.failed for dot in latency.dots] == [False, False, False, True]


@pytest.mark.parametrize(("ms", "error"), [(0.003, 0.0), (1.0, 1e-3), (98765.0, 4e12)])
def test_any_value_lies_within_its_chart(tmp_path, ms, error):
    charts = charts_of(timeline(tmp_path, [passed(ms=ms, error=error)]).series[0].points)
    assert [TOP <= chart.dots[0].y <= BOTTOM for chart in charts] == [True, True]


def test_other_devices_are_other_series_and_old_points_give_way(tmp_path):
    found = timeline(tmp_path, [built(), passed(on=machine("9.0")), passed(), passed(ms=3.0)], most_points=1)
    assert [series.device for series in found.series] == [None, "NVIDIA L4"]
    assert [point.latency_ms for point in found.series[1].points] == [3.0]
    assert len(found.series[1].by_release) == 2
