import os

import cmarkgfm
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from trtbot.config import Config
from trtbot.config.project import Project
from trtbot.github.commands.base import CommandError
from trtbot.github.commands.reader import read_call
from trtbot.github.commands.registry import find_command
from trtbot.github.state.plan import CommandRequest

# FUZZ=100 tries a hundred times as many comments, and new ones each time.
FUZZ = int(os.environ.get("FUZZ", "1"))
seeded = settings(max_examples=100 * FUZZ, derandomize=FUZZ == 1, deadline=None, database=None)
FRAGMENTS = ["/trtbot", "/TRTBOT ", " retry", " run ", " upgrade ", " fp32", " workspace=", "opt-level=", "8G", "1e999"]
FRAGMENTS += [
    "\n",
    "\r\n",
    "\n\n",
    " ",
    "    ",
    "\t",
    "`",
    "```",
    "~~~",
    "> ",
    "- ",
    "<!--",
    "-->",
    "=",
    '"',
    "\\",
    "[",
]
markdown = st.lists(st.sampled_from(FRAGMENTS) | st.text(max_size=4), max_size=14).map("".join)


@pytest.mark.parametrize(
    "body",
    [
        "/trtbot retry fp32",
        "  /TrtBot \t RETRY\u00a0fp32  \r\n",
        "Thanks!\r\n/trtbot retry fp32",
        "> /trtbot help\n\n/trtbot retry fp32",
        "```\n/trtbot help\n```\n/trtbot retry `fp32`",
        "/trtbot retry fp32 <!-- it was flaky -->\n-----",
        "/trtbot retry fp32\n/trtbot help",
    ],
)
def test_reads_a_command_however_it_is_typed(body):
    assert read_call(body).text == "/trtbot retry fp32"


@pytest.mark.parametrize(
    "body",
    [
        "> /trtbot retry",
        "> as you said:\n/trtbot retry",
        "`/trtbot retry`",
        "`one span\n/trtbot retry`",
        "```\n/trtbot retry\n```",
        "~~~\n/trtbot retry",
        "    /trtbot retry",
        "- /trtbot retry",
        "# /trtbot retry",
        "<!--\n/trtbot retry\n-->",
        "text <!--\n/trtbot retry\n-->",
        "<blockquote>\n\n/trtbot retry\n\n</blockquote>",
        "text <code>\n/trtbot retry\n</code>",
        "[a link\n/trtbot retry](https://example.com)",
        "You could try /trtbot retry",
        "\\/trtbot retry",
        "/trtbots retry",
        "/trtbot/retry",
    ],
)
def test_a_command_that_is_only_mentioned_is_not_one(body):
    assert read_call(body) is None


def test_names_keep_their_stars_underscores_and_spaces():
    call = read_call('/trtbot retry *a*.onnx, __b__ `my model.onnx` "é f.onnx" workspace = 4G')
    assert call.words == ("*a*.onnx", "__b__", "my model.onnx", "é f.onnx", "workspace=4G")


@pytest.mark.parametrize("body", ["/trtbot diagnose\nSee:\n```text\n[E] a_*b*\n```", "/trtbot diagnose\n[E] a_*b*"])
def test_a_pasted_log_is_kept_as_it_is(body):
    assert read_call(body).pasted.strip() == "[E] a_*b*"


@seeded
@given(markdown)
def test_nothing_that_is_quoted_or_fenced_is_a_command(text):
    lines = text.replace("\r\n", "\n").replace("\r", "\n").split("\n")
    assert read_call("\n".join(f"> {line}" for line in lines)) is None
    assert read_call(f"{'`' * 60}\n{text}\n{'`' * 60}") is None


@seeded
@given(markdown)
def test_a_command_is_always_ordinary_text_to_githubs_renderer(text):
    if read_call(text):
        assert "/trtbot" in top_level_text(cmarkgfm.markdown_to_html(text)).lower()


@seeded
@given(st.sampled_from(["retry", "run", "fix", "reduce", "upgrade", ""]), markdown)
def test_any_words_give_a_request_or_a_clear_refusal(tmp_path_factory, name, text):
    folder = tmp_path_factory.getbasetemp()
    if call := read_call(f"/trtbot {name} {text}"):
        try:
            answer = find_command(call.name).handle(call, Project(folder, Config(), folder))
        except CommandError as error:
            answer = str(error)
        assert answer
        assert isinstance(answer, str) or CommandRequest.model_validate_json(answer.model_dump_json()) == answer


def top_level_text(html):
    depth, kept = 0, []
    for piece in html.replace("<", "\0<").replace(">", ">\0").split("\0"):
        if piece.startswith(("<blockquote", "<code", "<li")):
            depth += 1
        elif piece.startswith(("</blockquote", "</code", "</li")):
            depth -= 1
        elif not depth:
            kept.append(piece)
    return "".join(kept)
