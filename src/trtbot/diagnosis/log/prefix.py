"""Splits what loggers put before a message (times, tags, severities) from the message itself."""

import re
from typing import Literal, NamedTuple

Severity = Literal["error", "warning", "info", "verbose", "plain"]

_SEVERITIES: dict[str, Severity] = {
    **dict.fromkeys("EFC!", "error"),
    "W": "warning",
    "I": "info",
    **dict.fromkeys("VXDT", "verbose"),
}
_WORDS = "INTERNAL_ERROR|FATAL|CRITICAL|ERROR|ERR|WARNING|WARN|INFO|VERBOSE|DEBUG|TRACE"
_TIME = r"\d{1,2}:\d\d:\d\d(?:[.,]\d{1,9})?Z?"
_DATE = r"\d{2,4}[-/]\d\d[-/]\d{2,4}"

# What the programs that run others put before each of their lines. It says nothing about the message.
RUNNER_PREFIX = re.compile(
    "(?:(?:"
    + "|".join(
        [
            rf"(?:[A-Z][a-z]{{2}} [ \d]\d {_TIME}|{_DATE}T{_TIME}[+-]?[\d:]{{0,5}}|\[ *\d+\.\d{{6}}\]) [\w.-]{{1,64}} "
            r"[\w./@()-]{1,64}(?:\[\d+\])?:",  # journald, syslog
            rf"(?:[^\t]{{1,80}}\t){{0,2}}\d{{4}}-\d\d-\d\dT{_TIME}(?:[+-][\d:]{{4,5}})?"
            r"(?: std(?:err|out) [FP]| \d\d[OE])?",  # CI jobs, Kubernetes
            r"\[[\w./-]{1,80}-\d{1,3}\](?!:)",  # ROS 2's launcher
            r"\[pod/[^\]]{1,200}\]",  # kubectl
            r"\[(?:rank|default)\d{1,4}\]:|\[\d+,\d+\]<std(?:err|out)>:",  # torchrun, MPI
            r"\([^()]{0,40}pid=\d+[^()]{0,40}\)",  # Ray, vLLM
            r"[\w.-]{1,60} +\|(?= |$)(?<!FAILED \|)(?<!PASSED \|)(?<![A-Z]{4} \|)",  # Docker Compose
            r"#\d{1,3} \d+\.\d+(?= |$)",  # BuildKit
            r">(?= |$)",  # quoted in a bug report
        ]
    )
    + ") ?)+"
)
# trtexec, Polygraphy and the Python logger write nearly every line of a long log, so they get a quick pattern.
_USUAL = re.compile(r"(?:\[[\d/:-]{19}\] )?(?:\[TRT\] )?\[([EFWIVX!])\] (?:\[TRT\] )?")
_SEVERITY = "|".join(
    [
        r"\[([EFWIVX!])\]",
        rf"\[(?:[\d/: -]{{10,24}})? ?((?i:{_WORDS})) {{0,4}}\]",  # spdlog, TensorRT-LLM, ONNX Runtime's TensorRT logger
        r"\[([EFWIV]):onnxruntime[^\]]{0,200}\]",
        r"\b([EFWI])\d{4,8} [\d:.]{8,20} +\d+ [\w.]{1,80}:\d+\]",  # glog, as in Triton
        r"(?<=\d: )([EFWID]) [\w/.-]{1,200}:\d+\]",  # TensorFlow
        rf"\| ({_WORDS}) +\|",  # loguru
        rf"\[[\w-]{{1,60}}\|({_WORDS})\]",  # ComfyUI's nodes
        rf"\d+ +0x[\da-f]+ ({_WORDS}) +",  # GStreamer
        rf"\b({_WORDS}):(?:root|[\w.]{{1,80}}(?: \[TensorRT[\w ]{{0,30}}\])?)(?=:[^:\d\\/])",  # Python's logging
        rf"\b({_WORDS})(?=[: ])",
        r"##\[(error|warning)\]",
    ]
)
_TAG = "|".join(
    [
        rf"\[?(?:{_DATE}[ T-])?{_TIME}\]?",
        r"\[?(?:TRT|TensorRT|NVInfer)(?:\]|(?=:| \[))",
    ]
)
# These count as part of the prefix only when a severity or a tag follows them.
_FILLER = r"\[(?![^\]]{0,160}\.(?:cpp|h)::)[^\]]{0,100}\]|\([^()]{0,40}pid=\d+\)|[^\t]{1,80}\t|[\w.]{1,60}(?= - | \[T)"
_TOKEN = re.compile(rf"(?:(?:{_FILLER})[ :-]{{0,3}}){{0,4}}?(?:{_SEVERITY}|{_TAG})(?::| -|) ?")
_LATE_SEVERITY = re.compile(rf"\[([EFWIV])\] |\[(?:TRT|TensorRT)\]:? ({_WORDS})|\b({_WORDS})(?::? \[TRT\]| {{4}})")


class Line(NamedTuple):
    severity: Severity  # "plain" if the line does not say
    body: str  # with its indentation


def split_prefix(line: str) -> Line:
    if not (usual := _USUAL.match(line)) and (runner := RUNNER_PREFIX.match(line)):
        line = line[runner.end() :]
        usual = _USUAL.match(line)
    if usual:
        return Line(_SEVERITIES[usual[1]], line[usual.end() :])
    severity: Severity = "plain"
    start = 0
    while token := _TOKEN.match(line, _after_spaces(line, start)):
        start = token.end()
        # A host program's own severity comes first and TensorRT's last.
        severity = _named_severity(token) or severity
    if severity == "plain" and (late := _LATE_SEVERITY.search(line, start, start + 200)):
        severity = _named_severity(late) or severity
    return Line(severity, line[start:])


def _after_spaces(line: str, start: int) -> int:
    return len(line) - len(line[start:].lstrip(" "))


def _named_severity(token: re.Match[str]) -> Severity | None:
    word = next((group.upper() for group in token.groups() if group), None)
    return None if word is None else "error" if word == "INTERNAL_ERROR" else _SEVERITIES[word[0]]
