from xml.etree import ElementTree

import pytest

from tests.support.hostile import Document, as_github_html, assert_safe_to_print, poisoned
from tests.support.reports import built, failed, machine, overflowing, passed
from trtbot.config.history import HistorySettings
from trtbot.history.analysis.release_changes import Span, release_changes
from trtbot.history.analysis.upgrade_advice import advise
from trtbot.render.output import render_upgrade
from trtbot.results.upgrade import Upgrade

MODEL = "models/encoder.onnx"
OUTCOMES = {
    "P": lambda on: passed(MODEL, on=on),
    "S": lambda on: passed(MODEL, ms=2.0, on=on),  # slow
    "B": lambda on: built(MODEL, on=on),
    "F": lambda on: failed(MODEL, on=on),
    "X": lambda on: failed(MODEL, on=on, expected_failure="known"),
    "W": lambda on: overflowing(on=on),  # wrong answers
    "E": lambda on: passed(MODEL, status="error", reason="No wheel.", on=on),
}


def upgrade_over(outcomes):
    """Upgrade over releases 1.0, 1.1 and so on, with one letter for the job's outcome on each."""
    versions = [f"1.{minor}" for minor in range(len(outcomes))]
    results = [OUTCOMES[letter](machine(version)) for letter, version in zip(outcomes, versions, strict=True)]
    span = Span(results[0], results[-1], lambda: versions, lambda place, fresh: results[place])
    changes = release_changes(span, HistorySettings())
    advice, verdict = advise(versions[-1], results[:1], results[-1:], changes)
    ends = {"from_release": versions[0], "to_release": versions[-1], "before": results[:1], "after": results[-1:]}
    return Upgrade(advice=advice, verdict=verdict, changes=changes, **ends)


@pytest.mark.parametrize(
    ("outcomes", "change", "first", "untested"),
    [
        ("PF", "build regression", "1.1", []),
        ("PPPFF", "build regression", "1.3", []),
        ("BFFFF", "build regression", "1.1", []),
        ("PWWFF", "build regression", "1.3", []),
        ("FFFFB", "build improvement", "1.4", []),
        ("FWPPP", "build improvement", "1.1", []),
        ("PPWWW", "accuracy regression", "1.2", []),
        ("PPFWW", "accuracy regression", "1.3", ["1.2"]),
        ("PEEFF", "build regression", "1.3", ["1.1", "1.2"]),
        ("PPPSS", "latency regression", "1.3", []),
        ("PSFSS", "latency regression", "1.1", []),
    ],
)
def test_the_first_release_with_a_change_is_found(outcomes, change, first, untested):
    (found,) = upgrade_over(outcomes).changes
    assert (f"{found.what} {found.kind}", found.first_release, found.untested) == (change, first, untested)


@pytest.mark.parametrize(
    ("outcomes", "status", "words"),
    [
        ("PFP", 0, "It is safe to move to 1.2: nothing regresses."),
        ("FP", 0, "The model would improve."),
        ("BB", 0, "could only be built, so accuracy is not proven"),
        ("PS", 0, "would regress in latency"),
        ("FF", 0, "no model works there"),
        ("PX", 0, "no model works there"),
        ("PF", 1, "Do not move to 1.1 yet"),
        ("PE", 3, "It is not known whether 1.1 is safe"),
        ("EP", 3, "It is not known whether 1.1 is safe"),
    ],
)
def test_the_verdict_is_plain(outcomes, status, words):
    upgrade = upgrade_over(outcomes)
    assert upgrade.exit_status == status
    assert words in upgrade.verdict


@pytest.mark.parametrize("format", ["text", "markdown", "html"])
def test_a_regression_is_shown_with_its_release_and_cause(format):
    upgrade = upgrade_over("PPFF")
    output = render_upgrade(upgrade, format)
    assert all(words in output for words in ("Do not move", "shows it is 1.2; 1.1 does not", "/head/NonZero"))
    hostile = render_upgrade(poisoned(upgrade, "\n::x ##[y] <script> @octocat |"), format)
    assert_safe_to_print(hostile)
    if format != "text":
        assert "script" not in Document(as_github_html(hostile) if format == "markdown" else hostile).tags


@pytest.mark.parametrize(("outcomes", "failures"), [("PF", "1"), ("FF", "0")])
def test_junit_fails_only_for_what_the_upgrade_breaks(outcomes, failures):
    assert ElementTree.fromstring(render_upgrade(upgrade_over(outcomes), "junit")).get("failures") == failures
