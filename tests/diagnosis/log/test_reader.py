import bz2
import gzip
import io
import lzma

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.support.diagnosis import as_stream, findings, messages, signature_ids
from trtbot.diagnosis.log import source
from trtbot.diagnosis.log.reader import read_messages
from trtbot.diagnosis.log.records import LONGEST_LINE
from trtbot.errors import UsageError

seeded = settings(max_examples=60, derandomize=True, deadline=None, database=None)
REFUSED_NODE = """[I] Start parsing network model.
[E] [TRT] ModelImporter.cpp:771: While parsing node number 7 [Blur -> "blurred"]:
[E] [TRT] ModelImporter.cpp:772: --- Begin node ---
[E] [TRT] ModelImporter.cpp:773: input: "x"
output: "blurred"
name: "/néck/Blur"
op_type: "Blur"
attribute {
  name: "radius"
  i: 3
  type: INT
}
domain: "mine"

[E] [TRT] ModelImporter.cpp:774: --- End node ---
[E] [TRT] ModelImporter.cpp:777: ERROR: onnxOpCheckers.cpp:5404 In function checkFallbackPluginImporter:
[8] creator && "Plugin not found, are the plugin name, version, and namespace correct?"
"""
WRAPPERS = [
    "",
    "2026-01-02T03:04:05.1234567Z ",
    "build\tCheck models\t2026-01-02T03:04:05.1234567Z ",
    "builder-1  | ",
    "#12 3.456 ",
    "\x1b[38;5;9m",
]


@pytest.mark.parametrize(
    ("line", "severity"),
    [
        ("[01/02/2026-03:04:05] [E] [TRT] it broke", "error"),
        ("[01/02/2026-03:04:05] [TRT] [W] it broke", "warning"),
        ("[!] it broke", "error"),
        ("[TensorRT] ERROR: it broke", "error"),
        ("[TensorRT] INTERNAL_ERROR: it broke", "error"),
        ("[TensorRT] VERBOSE: it broke", "verbose"),
        ("WARNING: [TRT]: it broke", "warning"),
        ("[TensorRT-LLM][ERROR] it broke", "error"),
        ("[2026-01-02 03:04:05 WARNING] it broke", "warning"),
        (
            "2026-01-02 03:04:05.123456789 [E:onnxruntime:Default, a.h:82 log] [2026-01-02 03:04:05   ERROR] it broke",
            "error",
        ),
        ("2026-01-02 03:04:05.1 [W:onnxruntime:Default, a.h:36 log] [2026-01-02 03:04:05   ERROR] it broke", "error"),
        ("2026-01-02 03:04:05,398 - torch_tensorrt [TensorRT Conversion Context] - ERROR - it broke", "error"),
        ("E0102 03:04:05.123456 1 logging.cc:43] it broke", "error"),
        ("[2026-01-02 03:04:05.431] [app] [error] it broke", "error"),
        ("[component_container-1] [E] [TRT] it broke", "error"),
        ("it broke", "plain"),
    ],
)
def test_reads_each_loggers_prefix(line, severity):
    assert messages(line) == [(severity, "it broke")]


@pytest.mark.parametrize(
    "text", ["[a.cpp::f::1] Error Code 2: x", "[8] false", "FAILED | Output: y", "KeyError: 'ERROR'"]
)
def test_leaves_the_message_itself_alone(text):
    assert messages(f"[2026-01-02 03:04:05 ERROR] {text}") == [("error", text)]
    assert messages(text) == [("plain", text)]


def test_joins_wrapped_lines_but_not_the_next_message():
    log = "[E] Internal Error (no\nkernel for\n    {Foreign +\n  Node}.)\nCleaning up\n[E] Next"
    assert messages(log) == [
        ("error", "Internal Error (no kernel for {Foreign + Node}.)"),
        ("plain", "Cleaning up"),
        ("error", "Next"),
    ]


def test_a_tracebacks_exception_is_a_message_of_its_own():
    log = 'Traceback (most recent call last):\n  File "a.py", line 1, in <module>\n    build(\nValueError: bad'
    assert messages(log)[-1] == ("plain", "ValueError: bad")


def test_a_node_dump_goes_with_its_error():
    error = read_messages(as_stream(REFUSED_NODE))[-1]
    assert error.text.endswith(
        'Importer: [8] creator && "Plugin not found, are the plugin name, version, and namespace correct?"'
    )
    node = error.node
    assert (node.index, node.name, node.op_type, node.domain, node.attributes) == (
        7,
        "/néck/Blur",
        "Blur",
        "mine",
        {"radius": "3"},
    )


def test_folds_repeats_whatever_their_time():
    (message,) = read_messages(
        as_stream("".join(f"[01/02/2026-03:04:{second:02}] [E] again\n" for second in range(60)))
    )
    assert message.count == 60


@seeded
@given(
    wrapper=st.sampled_from(WRAPPERS),
    newline=st.sampled_from(["\n", "\r\n", "\r"]),
    encoding=st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]),
    packed=st.booleans(),
    chunk=st.integers(1, 300),
)
def test_packaging_does_not_change_the_findings(wrapper, newline, encoding, packed, chunk):
    class Pipe(io.BytesIO):
        def read(self, size=-1):
            return super().read(min(size, chunk))

    content = "".join(wrapper + line + newline for line in REFUSED_NODE.splitlines()).encode(encoding)
    texts = [message.text for message in read_messages(Pipe(gzip.compress(content) if packed else content))]
    assert texts == [text for _, text in messages(REFUSED_NODE)]


@seeded
@given(st.lists(st.one_of(st.binary(max_size=40), st.sampled_from(REFUSED_NODE.encode().splitlines(keepends=True)))))
def test_any_bytes_give_tidy_messages_and_findings(parts):
    log = b"-" + b"".join(parts)
    assert all(text and text == " ".join(text.split()) for _, text in messages(log))
    assert findings(log, succeeded=False).diagnoses
    assert findings(log, succeeded=True).diagnoses == []


def test_utf_16_without_a_byte_order_mark():
    assert messages("[E] one\r\n[W] two".encode("utf-16-le")) == [("error", "one"), ("warning", "two")]


@pytest.mark.parametrize(
    "flood", ["[V] [TRT] Tactic {} took 1 ms", "[W] Missing scale for t{}", "[E] Skipping tactic {:#x}", "step {}"]
)
def test_a_cause_is_found_in_the_middle_of_a_flood(flood):
    lines = "".join(flood.format(number) + "\n" for number in range(8000))
    log = lines + REFUSED_NODE + lines.replace("\n", "1\n")
    assert len(messages(log)) < 1000
    assert signature_ids(log)[0] == "custom-operator"


def test_a_verbose_line_that_mentions_trouble_outlasts_the_chatter():
    chatter = "".join(f"[V] Tactic {number}\n" for number in range(5000))
    assert ("verbose", "Out: insufficient memory") in messages(f"{chatter}[V] Out: insufficient memory\n{chatter}")


def test_an_endless_line_keeps_its_two_ends():
    ((_, text),) = messages("[E] start" + "x" * 5_000_000 + "end")
    assert (text[:5], text[-3:]) == ("start", "end")
    assert len(text) <= LONGEST_LINE


@pytest.mark.parametrize("filler", [b"\0\0", b"a\n"])
def test_a_gzip_bomb_is_refused(filler, monkeypatch):
    monkeypatch.setattr(source, "_LARGEST_UNPACKED", 2**22)
    monkeypatch.setattr(source, "_MOST_UNPACKED_LINES", 100_000)
    with pytest.raises(UsageError, match="unpacks to more than"):
        messages(gzip.compress(filler * 2**22) * 1000)


@pytest.mark.parametrize("pack", [gzip.compress, lzma.compress, bz2.compress])
def test_a_whole_archive_is_read_and_a_cut_or_damaged_one_gets_an_error(pack):
    packed = pack(REFUSED_NODE.encode())
    assert signature_ids(packed) == ["custom-operator"]
    for broken in (packed[:-6], packed[:10] + b"\xff" * 50):
        with pytest.raises(UsageError, match="damaged or cut-off archive"):
            messages(broken)


def test_the_content_decides_and_not_the_name(tmp_path):
    (tmp_path / "build.log.gz").write_text("[E] one")
    with (tmp_path / "build.log.gz").open("rb") as log:
        assert [message.text for message in read_messages(log)] == ["one"]
