import json
import os
from xml.etree import ElementTree

import pytest
from hypothesis import given, settings

from tests.support.hostile import Document, as_github_html, assert_safe_to_print, hostile_text, poisoned
from tests.support.reports import mixed_report, overflowing
from trtbot.render.formats import escape
from trtbot.render.formats.comment import CommentContext, Experiment, headline, render_comment
from trtbot.render.output import render_findings, render_report
from trtbot.results import Findings, Report

# FUZZ=100 tries a hundred times as many texts, and new ones each time.
FUZZ = int(os.environ.get("FUZZ", "1"))


def examples(count):
    return settings(max_examples=count * FUZZ, derandomize=FUZZ == 1, deadline=None, database=None)


def squeezed(text):
    return "".join(text.split())


@examples(200)
@given(hostile_text)
def test_markdown_shows_the_text_and_nothing_else(text):
    escaped = escape.markdown(text)
    assert_safe_to_print(escaped)
    for layout, tags in [("{}", {"p"}), ("- {}", {"ul", "li"}), ("## {}", {"h2"}), ("x {0} x {0}", {"p"})]:
        page = Document(as_github_html(layout.format(escaped)))
        assert {tag.lstrip("/") for tag in page.tags} <= tags
        assert not page.live_text
        assert squeezed(escape.one_line(text)).replace("\u200b", "") in squeezed(page.text)


@examples(200)
@given(hostile_text)
def test_code_stays_in_its_span_cell_or_block(text):
    table = f"| a | b |\n|-|-|\n| {escape.cell_code(text)} | end |"
    markdown = f"x {escape.code(text)} end\n\n{table}\n\n{escape.fenced(text)}\n\nend"
    assert_safe_to_print(markdown)
    page = Document(as_github_html(markdown))
    assert page.tags.count("code") == 3
    assert "".join(page.outside_code).split() == ["x", "end", "a", "b", "end", "end"]


@examples(200)
@given(hostile_text)
def test_prose_yields_only_text_and_code(text):
    page = Document(as_github_html(escape.prose(text)))
    assert set(page.tags) <= {"p", "/p", "code", "/code"}
    assert not page.live_text


def comment_with(text):
    context = CommentContext(
        commit=f"{text}x",
        waiting=[(f"{text}m", f"{text}t", "fp16")],
        blocking=[],
        experiments=[Experiment(poisoned(overflowing(), text), f"{text}x")],
        asked_by=f"{text}x",
        request=f"{text}x",
        callouts=[f"{text}x"],
    )
    report = poisoned(mixed_report(), text)
    assert_safe_to_print(headline(report, context))
    return render_comment(report, context, limit=10**6)


def skeleton(html):
    return [tag for tag in Document(html).tags if tag not in ("code", "/code", "a", "/a")]


@examples(25)
@given(hostile_text)
def test_no_text_changes_the_structure_of_a_comment(text):
    comment = comment_with(text)
    assert_safe_to_print(comment)
    html = as_github_html(comment)
    assert skeleton(html) == skeleton(as_github_html(comment_with("x")))
    assert not Document(html).live_text
    # The one link that a result may bring is its signature's source.
    assert all(link.startswith("https://") and "example.com/operators" in link for link in Document(html).links)


@examples(25)
@given(hostile_text)
def test_every_other_format_keeps_text_inert(text):
    report = poisoned(mixed_report(), text)
    findings = Findings(diagnoses=report.results[3].diagnoses, notes=report.notes)
    outputs = {format: render_report(report, format, width=60) for format in ("text", "json", "html", "junit")}
    for output in (*outputs.values(), render_findings(findings, "text"), render_findings(findings, "markdown")):
        assert_safe_to_print(output)
    assert Report.model_validate(json.loads(outputs["json"])) == report
    assert len(list(ElementTree.fromstring(outputs["junit"]).iter("testcase"))) == len(report.results)
    assert skeleton(outputs["html"]) == skeleton(render_report(poisoned(mixed_report(), "x"), "html"))
    assert not Document(as_github_html(render_findings(findings, "markdown"))).live_text


@pytest.mark.parametrize(
    "text", ["model_v2.onnx", "nvinfer1::Builder failed (code 4).", "1.5 times slower", "naïve 模型", "/norm/Pow:0"]
)
def test_ordinary_text_is_left_alone(text):
    assert escape.markdown(text) == escape.printable(text) == text


def test_control_characters_are_spelled_out_and_colours_dropped():
    assert escape.printable("\x1b[31mred\x1b[0m\r\n\x1b[2J\udcff") == "red\n\\x1b[2J\\udcff"


@pytest.mark.parametrize("url", ["javascript:alert(1)", "https://a.test/) [x](y", "https://a.test@b.test", ""])
def test_only_plain_web_addresses_are_linked(url):
    assert escape.link("label", url) == "label"
