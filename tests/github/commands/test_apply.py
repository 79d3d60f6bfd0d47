import pytest

from tests.support import reports
from tests.support.fleet import run_stage
from tests.support.github import NUMBER, git
from trtbot.results import Fix

CONFIG = "# Ours\nmodels:\n  - path: models\n"
SNIPPET = "models:\n- path: models/a.onnx\n  rewrites: [fold-constants]\n"


def fail_with(config, **fields):
    def result(row):
        failure = reports.failed(row.model, target=row.target, precision=row.precision)
        failure.diagnoses[0].fixes.insert(0, Fix(summary="Fold it.", verified="matches", config=config, **fields))
        return failure

    return result


def apply(hosted, words="", **options):
    assert run_stage(hosted.job("issue_comment", hosted.comment(f"/trtbot apply {words}", **options)), "apply") == 0
    return git(hosted.bare, "rev-parse", "change")


def test_a_fix_is_committed_and_the_new_head_is_checked(fleet, hosted):
    assert fleet.open(base={"trtbot.yml": CONFIG}).finish(fail_with(SNIPPET)) == 1
    new = apply(hosted, "a")
    assert git(hosted.bare, "rev-parse", f"{new}^") == hosted.head
    assert git(hosted.bare, "diff", "--name-only", hosted.head, new) == "trtbot.yml"
    assert (
        git(hosted.bare, "show", f"{new}:trtbot.yml")
        == CONFIG + "  - path: models/a.onnx\n    rewrites: [fold-constants]"
    )

    hosted.github.pulls[NUMBER]["head"]["sha"] = new
    (dispatch,) = hosted.github.dispatches
    assert fleet.plan("workflow_dispatch", dispatch).finish() == 0
    assert (hosted.check_run["head_sha"], hosted.check_run["conclusion"]) == (new, "success")


def test_a_reader_a_fork_and_a_moved_head_are_refused(fleet, hosted):
    fleet.open(base={"trtbot.yml": CONFIG}).finish(fail_with(SNIPPET))
    assert apply(hosted, login="reader") == hosted.head
    git(hosted.bare, "branch", "--force", "change", hosted.main)
    assert (apply(hosted), "Has the branch moved" in hosted.bot_comments[-1]) == (hosted.main, True)
    hosted.push_to_pull_request({"README": "x"})
    assert (apply(hosted), "no report for" in hosted.bot_comments[-1]) == (hosted.head, True)
    before = hosted.head
    hosted.push_to_pull_request({"README": "y"}, fork=True)
    assert (apply(hosted), "cannot push to a fork" in hosted.bot_comments[-1]) == (before, True)
    assert hosted.github.dispatches == []


@pytest.mark.parametrize(
    "config",
    [
        SNIPPET + "plugins: [evil.so]\n",
        SNIPPET + "  expect_failure: trust me\n",
        SNIPPET + "  tolerance: {fp16: 9}\n",
        SNIPPET + "  samples: other.npz\n",
        SNIPPET.replace("a.onnx", "other.onnx"),
        SNIPPET.replace("fold-constants", "dequantize"),
    ],
)
def test_a_tampered_report_is_refused(fleet, hosted, config):
    fleet.open(base={"trtbot.yml": CONFIG}).finish(fail_with(config))
    assert (apply(hosted), hosted.github.reactions[-1]) == (hosted.head, "confused")


def test_a_fix_that_gives_something_up_must_be_named(fleet, hosted):
    fleet.open(base={"trtbot.yml": CONFIG}).finish(fail_with(SNIPPET + "  precisions: [fp32]\n", to_accept=["fp32"]))
    assert (apply(hosted), "/trtbot apply fp32" in hosted.bot_comments[-1]) == (hosted.head, True)
    assert apply(hosted, "fp32") != hosted.head
