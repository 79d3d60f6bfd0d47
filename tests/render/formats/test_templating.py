import pytest

from tests.support.reports import failed, mixed_report
from trtbot.render.formats.comment import CommentContext, render_comment
from trtbot.render.output import render_report
from trtbot.results import Report


def test_a_users_template_replaces_the_shipped_one_and_its_values_are_escaped(tmp_path):
    (tmp_path / "comment.md.j2").write_text("**Ours** {{ report.results[0].model }} {{ verdict.state | code }}")
    report = Report(results=[failed("<b>*a*")])
    assert render_report(report, "markdown", tmp_path) == "**Ours** \\<b\\>\\*a\\* `failed`\n"


def test_a_users_template_can_change_one_block(tmp_path):
    template = '{% extends "trtbot/comment.md.j2" %}{% block footer %}Ask the platform team.{% endblock %}'
    (tmp_path / "comment.md.j2").write_text(template)
    text = render_report(mixed_report(), "markdown", tmp_path)
    assert text.startswith("### ❌")
    assert "| `models/detector.onnx` |" in text
    assert text.endswith("Ask the platform team.\n")


@pytest.mark.parametrize(
    ("template", "problem"),
    [
        (b"\n{% if %}", "line 2"),
        (b"{{ no_such_value }}", "no_such_value"),
        (b"{{ report.__class__.__mro__ }}", "SecurityError"),
        (b"{{ report.results.clear() }}", "SecurityError"),
        (b"{{ report.parse_file('secret.txt') }}", "SecurityError"),
        (b"{{ facts.units.size(1) }}", "units"),
        (b"{% include '../secret.txt' %}", "TemplateNotFound"),
        (b"{% include 'link' %}", "TemplateNotFound"),
        (b"{% include 'comment.md.j2' %}", "RecursionError"),
        (b"{% for a in range(99999) %}{% for b in range(99999) %}" + b"x" * 999 + b"{% endfor %}" * 2, "does not end"),
        (b"x" * 70_000, "does not fit"),
        (b"", "empty"),
        (b"\xff", "UnicodeDecodeError"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_broken_template_falls_back_and_says_why(tmp_path, template, problem):
    templates = tmp_path / "templates"
    templates.mkdir()
    (tmp_path / "secret.txt").write_text("hunter2")
    (templates / "link").symlink_to(tmp_path / "secret.txt")
    (templates / "comment.md.j2").write_bytes(template)
    text = render_comment(mixed_report(), CommentContext(), templates)
    body, _, warning = text.partition("\n> ⚠️ Your template comment.md.j2 cannot be used")
    assert body == render_comment(mixed_report(), CommentContext())
    assert problem in warning
    assert "hunter2" not in text


def test_a_broken_page_template_falls_back_too(tmp_path):
    (tmp_path / "report.html.j2").write_text("{{ 1 / 0 }}")
    page = render_report(mixed_report(), "html", tmp_path)
    assert "ZeroDivisionError" in page
    assert "models/detector.onnx" in page
