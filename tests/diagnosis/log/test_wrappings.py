"""A log gives the same cause and node however it reaches trtbot."""

import gzip
import html
import io
import json
import lzma
import tarfile
import textwrap
import zipfile

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from trtbot import diagnose
from trtbot.errors import UsageError

STAMP = "[01/02/2026-03:04:05]"
LOGS = {
    ("custom-operator", "/head/culprit"): f"""\
{STAMP} [I] Start parsing network model.
{STAMP} [E] [TRT] ModelImporter.cpp:140: While parsing node number 0 [Sharpen -> "y"]:
{STAMP} [E] [TRT] ModelImporter.cpp:142: --- Begin node ---
input: "x"
name: "/head/culprit"
op_type: "Sharpen"
{STAMP} [E] [TRT] ModelImporter.cpp:143: --- End node ---
{STAMP} [E] [TRT] ModelImporter.cpp:151: ERROR: onnxOpCheckers.cpp:998 In function checkFallbackPluginImporter:
[6] creator && "Plugin not found, are the plugin name, version, and namespace correct?"
{STAMP} [E] Failed to parse onnx file
""",
    ("no-kernel", "/a/Conv"): f"""\
{STAMP} [I] Finished parsing network model.
{STAMP} [W] [TRT] A warning of no consequence.
{STAMP} [E] Error[10]: Error Code 10: Internal Error (Could not find any implementation for node /a/Conv.)
{STAMP} [E] Engine could not be created from network
""",
}


def each_line(form):
    return lambda log: "".join(form(line, number) + "\n" for number, line in enumerate(log.splitlines()))


def notebook(log):
    output = {"name": "stderr", "output_type": "stream", "text": log.splitlines(keepends=True)}
    return json.dumps({"cells": [{"cell_type": "code", "outputs": [output]}], "nbformat": 4}, indent=1)


PREFIXES = {
    "none": lambda log: log,
    "journald": each_line(lambda line, n: f"Jan 02 10:00:{n:02} orin python3[1234]: {line}"),
    "github": each_line(lambda line, n: f"2026-01-02T10:00:{n:02}.1234567Z {line}"),
    "gh run view": each_line(lambda line, n: f"build\tRun trtexec\t2026-01-02T10:00:{n:02}.1234567Z {line}"),
    "ros": each_line(lambda line, n: f"[detector_node-1] {line}"),
    "compose": each_line(lambda line, n: f"triton-1  | {line}"),
    "buildkit": each_line(lambda line, n: f"#12 {n}.345 {line}"),
    "quoted": each_line(lambda line, n: f"> {line}"),
    "colour": each_line(lambda line, n: f"\x1b[31m{line}\x1b[0m"),
    "unheard of": each_line(lambda line, n: f"worker<{n}> said ~ {line}"),
}
CARRIERS = {
    "plain": lambda log: log,
    "docker": each_line(lambda line, n: json.dumps({"log": line + "\n", "stream": "stderr"})),
    "notebook": notebook,
    "windows": lambda log: log.replace("\n", "\r\n"),
    "repr": lambda log: f"stderr={log!r}",
    "web page": lambda log: f"<pre>{html.escape(log)}</pre>",
}
PACKINGS = [
    str.encode,
    lambda log: log.encode("utf-16"),
    lambda log: gzip.compress(log.encode()),
    lambda log: lzma.compress(log.encode()),
]


def cause_and_node(log):
    found = diagnose(log).diagnoses[0]
    return found.signature, *found.nodes


@settings(max_examples=60, deadline=None)
@given(*map(st.sampled_from, (list(LOGS), list(PREFIXES), list(CARRIERS), PACKINGS)))
@example(("custom-operator", "/head/culprit"), "unheard of", "repr", str.encode)
def test_every_wrapping_gives_the_same_cause_and_node(expected, prefix, carrier, pack):
    assert cause_and_node(pack(CARRIERS[carrier](PREFIXES[prefix](LOGS[expected])))) == expected


@pytest.mark.parametrize("expected", LOGS)
@pytest.mark.parametrize(
    "reflow",
    [
        lambda log: " ".join(log.split()),
        each_line(lambda line, n: "\n".join(line[at : at + 60] for at in range(0, len(line), 60))),
        each_line(lambda line, n: textwrap.fill(line, 62)),
    ],
    ids=["one line", "terminal", "mail"],
)
def test_joined_and_wrapped_lines_give_the_same_cause_and_node(expected, reflow):
    assert cause_and_node(reflow(LOGS[expected])) == expected


def test_a_file_that_is_no_log_is_refused_by_name():
    zipped, tarred = io.BytesIO(), io.BytesIO()
    with zipfile.ZipFile(zipped, "w") as archive:
        archive.writestr("build.log", "[E] failed")
    with tarfile.open(fileobj=tarred, mode="w:gz") as archive:
        archive.addfile(tarfile.TarInfo("build.log"))
    files = {"zip": zipped.getvalue(), "tar": tarred.getvalue(), "image": b"\x89PNG\r\n", "ONNX": b"\x08\x09\x12\x07"}
    for what, content in files.items():
        with pytest.raises(UsageError, match=f"{what}.*not a log"):
            diagnose(content)
