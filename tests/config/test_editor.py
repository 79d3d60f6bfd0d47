import pytest

from trtbot.config.editor import with_settings
from trtbot.config.loader import parse_config
from trtbot.sources.entries import Entries

FIX = {"keep_fp32": ["*/norm/*"], "builder": {"tf32": False}}


@pytest.mark.parametrize(
    "text",
    [
        "",
        "# nothing yet\n",
        "limits:   {nodes: 5}  # few\n",
        "models: a.onnx\n",
        "---\nmodels:\n- a.onnx # ours\n- b.onnx\n",
        "models:\n    -   path: a.onnx\n        keep_fp32: Old\n\n# the end\nplugins:\tx.so",
        "models:\n  - &shared {path: a.onnx, precisions: fp32}\n  - {<<: *shared, path: b.onnx}\n",
        "models:\n  path: '*.onnx'\ntargets: {on: {}, 10.10: {}}\n",
    ],
)
@pytest.mark.parametrize(("encoding", "newline"), [("utf-8", "\n"), ("utf-8-sig", "\r\n"), ("utf-16", "\r\n")])
def test_an_edit_sets_the_keys_and_keeps_everything_else(text, encoding, newline):
    content = text.replace("\n", newline).encode(encoding)
    edited = with_settings(content, "trtbot.yml", "a.onnx", FIX)
    before, after = (Entries(parse_config(each, "trtbot.yml")) for each in (content, edited))
    assert (after.of("a.onnx").keep_fp32, after.of("a.onnx").builder.tf32) == (["*/norm/*"], False)
    assert (after.is_model("b.onnx"), after.of("b.onnx").keep_fp32) == (before.is_model("b.onnx"), [])
    lines = edited.decode(encoding).split(newline if "\n" in text else "\n")
    assert all(any(line.partition("#")[2] in new for new in lines) for line in text.splitlines())
    assert all(line in lines for line in text.splitlines() if line.startswith(("limits", "plugins", "targets")))
