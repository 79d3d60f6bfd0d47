import re

import pytest

from tests.support.hostile import Document, as_github_html
from tests.support.reports import built, failed, mixed_report, overflowing, passed
from trtbot.render.formats.comment import CommentContext, Experiment, headline, render_comment
from trtbot.results import Attribution, Fix, Report, Result
from trtbot.results.changes import Delta

TARGETS = ["server", "orin", "thor", "laptop"]


def comment(*results, limit=60_000, **context):
    return render_comment(Report(results=list(results)), CommentContext(**context), limit=limit)


@pytest.mark.parametrize(
    ("results", "context", "icon", "sentence"),
    [
        ([], {}, "✅", "No models to check"),
        ([passed("a"), passed("b"), passed("c")], {"blocking": []}, "✅", "All 3 models passed"),
        ([passed("a"), failed("b")], {}, "❌", "1 of 2 models failed"),
        ([failed("b")], {"blocking": [failed("b").key]}, "❌", "Merge blocked: 1 model failed"),
        ([built("a"), built("b", precision="fp32"), failed("b")], {}, "❌", "1 of 2 models failed; 1 built, not run"),
        ([failed("b")], {"blocking": []}, "❌", "1 model failed (does not block the merge)"),
        ([failed(expected_failure="later")], {}, "🚧", "1 model failed as expected"),
        ([built()], {}, "🔨", "1 model built, not run"),
        ([built()], {"blocking": [built().key]}, "🔨", "Merge blocked: 1 model built, not run"),
        ([passed()], {"waiting": [("a", "orin", "fp16")], "blocking": []}, "⏳", "Waiting for orin"),
        ([passed()], {"waiting": [passed().key]}, "⏳", "Waiting for server"),
        ([passed(status="error", reason="No driver.")], {}, "🔌", "1 model could not be checked"),
    ],
)
def test_the_first_line_is_the_verdict(results, context, icon, sentence):
    assert headline(Report(results=results), CommentContext(**context)) == sentence
    assert comment(*results, **context).splitlines()[0] == f"### {icon} {sentence}"


def test_an_interrupted_run_is_never_green():
    first = render_comment(Report(results=[passed()], interrupted=True), CommentContext()).splitlines()[0]
    assert "✅" not in first
    assert "interrupted" in first


def test_jobs_with_one_cause_share_a_block():
    text = comment(*(failed(model, target=t, precision=p) for model in "ab" for t in TARGETS for p in ("fp32", "fp16")))
    assert text.count("#### ") == 1
    assert "`b` failed to parse in fp32, fp16 on `server`, `orin`, `thor`, `laptop`." in text


def test_absent_runners_are_grouped_by_reason():
    lost = {"target": "orin", "precision": "fp16", "status": "error", "stage": "load", "reason": "No answer."}
    assert comment(*(Result(model=model, **lost) for model in "abc")).count("No answer.") == 1


def test_a_verified_fix_is_told_from_advice_and_claimed_only_where_it_was_tried():
    untried = overflowing(target="orin")
    untried.diagnoses[0].fixes = [Fix(summary="Ask NVIDIA.")]
    verified, _, advice = comment(overflowing(), untried).partition("**Advice** (not tried)")
    assert "**Verified fix:** Keep `/norm/Pow`" in verified
    assert "With it the engine builds, runs and matches the reference; latency 1.25 ms → 1.31 ms." in verified
    assert "Tried in fp16 on `server`." in verified
    assert "```yaml\nmodels:" in verified
    assert "Ask NVIDIA." in advice
    assert "`optimization-level`: the outputs still differ" in advice


def test_blame_is_given_job_by_job_where_jobs_disagree():
    new, old = (Attribution(origin=o, summary=s, baseline="main") for o, s in [("new", "New."), ("existing", "Old.")])
    text = Document(as_github_html(comment(failed(attribution=new), failed(target="orin", attribution=old)))).text
    assert "fp16 on server: New." in text
    assert "fp16 on orin: Old." in text
    assert "Baseline: main" in text


def test_an_experiment_is_shown_apart_and_leaves_the_verdict():
    experiment = Experiment(passed("models/detector.onnx", precision="fp32"), "opt-level=5")
    text = comment(failed(), experiments=[experiment], commit="a" * 40, attempt=2, asked_by="octocat")
    assert text.startswith("### ❌")
    assert "with `opt-level=5`: passed" in text
    assert "commit `aaaaaaa` · attempt 2, asked for by `octocat`" in text


@pytest.mark.parametrize(("downloads", "shown"), [(True, "(https://x.test/1#artifacts)"), (False, "Verified fix")])
def test_files_on_a_runner_are_linked_only_if_uploaded(downloads, shown):
    result = overflowing()
    result.diagnoses[0].fixes[0].model = "fixes/encoder.onnx"
    text = comment(result, commit="abc", run_url="https://x.test/1", downloads=downloads)
    assert shown in text
    assert ("fixes/encoder.onnx" in text) == downloads


def fleet(models, name_length=60):
    return [
        failed(
            f"models/{'é' * name_length}/{index}.onnx",
            f"Cause {index} {target} {precision} {'x' * 300}",
            target=target,
            precision=precision,
            log_excerpt="log\n" * 2000,
        )
        for index in range(models)
        for target in TARGETS
        for precision in ("fp32", "fp16")
    ]


def test_a_hundred_models_on_four_targets_keep_every_verdict():
    results = fleet(100)
    for index, result in enumerate(results):
        result.diagnoses[0].signature = f"signature-{index}"
    text = comment(*results, callouts=[f"Loosened {index}" for index in range(150)])
    assert len(text.encode()) <= 60_000
    assert text.count("❌&nbsp;fp") == 800
    assert all(f"/{index}.onnx` |" in text for index in range(100))
    assert "#### ❌ Cause 0" in text
    assert "Loosened 0" in text
    assert text.count("<details>") == text.count("</details>")


def test_models_that_cannot_fit_are_counted_and_failures_come_first():
    text = comment(*(passed(f"models/{index}.onnx") for index in range(300)), failed(), limit=4000)
    assert len(text.encode()) <= 4000
    assert "| `models/detector.onnx` | ❌" in text
    shown = text.count("✅&nbsp;fp16")
    assert f"no room for {300 - shown} more models: {300 - shown} passed" in text


@pytest.mark.parametrize("limit", [5, 100, 1000, 2500])
def test_any_limit_is_kept(limit):
    text = render_comment(mixed_report(), CommentContext(), limit=limit)
    assert len(text.encode()) <= limit
    assert text.startswith("### ")


ON_A_PULL_REQUEST = {"commit": "a" * 40, "run_url": "https://github.com/example/models/actions/runs/12345678901"}


def unfolded(text):
    return re.sub(r"(?s)<details><summary>(.*?)</summary>.*?</details>", r"\1", text)


def test_five_failing_models_with_three_causes_are_read_in_ten_seconds():
    results = [overflowing(), failed("models/a.onnx", "The profile is wrong."), *map(failed, ("b", "c", "d"))]
    text = comment(*results, blocking=[result.key for result in results], **ON_A_PULL_REQUEST)
    assert len(unfolded(text)) < 2000
    assert text.count("#### ") == 3
    assert text.count("Keep `/norm/Pow`") == text.count("`/trtbot apply`") == 1


def test_a_green_comment_is_the_verdict_and_figures_against_the_base():
    deltas = [
        Delta(quantity="latency_ms", before=1.0, after=1.25),
        Delta(quantity="engine_bytes", before=5.2e7, after=0),
    ]
    base = Attribution(origin="unchanged", summary="", baseline="main", deltas=deltas)
    results = [passed(f"models/net{n}.onnx", precision=p, attribution=base) for n in range(5) for p in ("fp32", "fp16")]
    text = unfolded(comment(*results, blocking=[], **ON_A_PULL_REQUEST))
    assert len(text) < 600
    assert "| `models/net4.onnx` | fp16 | 1.25 ms (+25%) | 50 MiB (+1%) |" in text


def test_onnx_runtimes_own_error_is_no_heading():
    text = comment(built(reason="ONNX Runtime cannot run this model, so there is no reference: Fatal error: odd op."))
    assert "#### 🔨 ONNX Runtime cannot run this model, so there is no reference.\n" in text
    assert "Fatal error" in text
    assert "Fatal error" not in unfolded(text)


def test_a_fix_that_gives_something_up_says_so_and_is_named_in_the_command():
    result = overflowing()
    fix = result.diagnoses[0].fixes[0]
    fix.gives_up, fix.to_accept = "NMS in the engine", ["cut-postprocessing"]
    text = unfolded(comment(result, blocking=[result.key]))
    assert "This gives up NMS in the engine." in text
    assert "`/trtbot apply cut-postprocessing`" in text
