"""Restores a log's own lines: takes off a runner's prefix, joins what a window wrapped, parts what a paste joined."""

import itertools
import re
from collections.abc import Iterator

from trtbot.diagnosis.log.prefix import RUNNER_PREFIX, split_prefix

_SAMPLE = 200
_WIDTHS = range(60, 250)
_OWN_START = r"\[\d\d/\d\d/\d{4}-\d|\[[EFWIVX!]\] |\[TRT\] \[|\[TensorRT\] [A-Z]{4}|&&&& [A-Z]{6}"
_OWN_PREFIX = re.compile(_OWN_START)
_LOGGER_START = (
    rf"{_OWN_START}|\[?\d{{4}}-\d\d-\d\d[ T]\d\d:\d\d:\d\d|[EFWI]\d{{4}} \d\d:\d\d:\d\d|\d:\d\d:\d\d\.\d{{9}} "
    r"|(?:ERROR|WARNING|INFO):(?: \[(?:TRT|Torch-TensorRT|TRTorch)|[a-z_.]{3,30}[: ])|\[(?:ERROR|WARN(?:ING)?|INFO)\]"
    r"|\[TensorRT-LLM\]|\[TRT-LLM\]"
)
_OTHER_START = (
    r'Traceback \(most recent|File "[^"]{1,300}", line \d'
    r"|(?<![\w.])(?:[a-z_][\w.]{0,80}\.)?[A-Z]\w{1,40}(?:Error|Exception): "
    r"|Segmentation fault|Aborted \(core|Killed\b(?! process)|terminate called|While parsing node number"
)
_START = re.compile(f"{_LOGGER_START}|{_OTHER_START}")
_LOGGER = re.compile(_LOGGER_START)
_DUMP_KEY = r"(?:Node name|input|output|name|op_type|domain|doc_string|type|[fis]|floats|ints|strings|dims|data_type):"
_DUMP_START = re.compile(rf'"(?:[^"\\]|\\.){{0,2000}}"|(?<!\S)({_DUMP_KEY}|\w+ \{{|\}}|(?:\S+: )?--- End node)')
_STARTS_A_LINE = re.compile(rf"\s*(?:{_LOGGER_START}|{_OTHER_START}|{_DUMP_KEY} |\[\d\d?\] |attribute \{{|\}}$)")
_TABLE_ROW_GOES_ON = re.compile(r"\|(?: +\|)+ (\S.*?) *\|$")


def restore_lines(batches: Iterator[list[str]]) -> Iterator[list[str]]:
    """The start of the log shows how it was laid out."""
    first = next(batches, [])
    width = _wrap_width(first)
    prefix = _learn_prefix(_unwrap(first[:_SAMPLE], width))
    for lines in itertools.chain([first], batches):
        lines = _unwrap(lines, width)
        yield [prefix.sub("", line, count=1) for line in lines] if prefix else lines


def split_joined(line: str) -> list[str]:
    """Part a line that holds several, as after a paste that lost its line ends, or behind a progress bar."""
    if runner := RUNNER_PREFIX.match(line):
        line = line[runner.end() :]
    if "[V] " in line[:40] and line.count("] ") <= 3 and "rror" not in line:
        return [line]  # most lines are such, and the search for a second start is slow
    starts = [start.start() for start in _START.finditer(line)]
    if not any(starts) and "--- End node" not in line:
        return [line]
    has_logger = any(_LOGGER.match(line, start) and split_prefix(line[:start]).body.strip() for start in starts)
    if not has_logger and len(starts) < 3 and "--- Begin node --- " not in line:
        return [line]  # such as "RuntimeError: x" that quotes "ValueError: y"
    cuts = [0]
    for start in starts:
        if _is_message(line[cuts[-1] : start]):
            cuts.append(start)
    text = "\n".join(line[start:end].rstrip() for start, end in itertools.pairwise([*cuts, len(line)]))
    text = re.sub(r"(?<=Begin node ---)(?s:.{1,20000}?)--- End node ---", _split_dump, text)
    return text.split("\n")


def _is_message(text: str) -> bool:
    """What comes before a line's start may be only more of its prefix."""
    body = split_prefix(text[:400]).body.strip()
    return bool(body) and not re.fullmatch(r"\S+\.(?:cpp|h|cc):\d+:(?: ERROR:)?|\[[^\]]*\]|raise", body)


def _split_dump(dump: re.Match[str]) -> str:
    return "\n".join(map(_split_dump_line, dump[0].split("\n"))) + "\n"


def _split_dump_line(line: str) -> str:
    return _DUMP_START.sub(lambda part: f"\n{part[0]}" if part[1] else part[0], line)


def _learn_prefix(lines: list[str]) -> re.Pattern[str] | None:
    """Whatever stands before TensorRT's own prefix, and on nearly every other line too, is a runner's."""
    lines = [line for line in lines if line.strip()]
    # A wrapper that quotes the log adds its own words to the first line and the last.
    inner = lines[1:-1] or lines
    for found in itertools.islice(filter(None, (_OWN_PREFIX.search(line, 0, 300) for line in lines)), 2):
        before = found.string[: found.start()]
        if not before or len(lines) < 2 or RUNNER_PREFIX.fullmatch(before):
            return None
        pattern = re.sub(r"(?:\\ )*\d+", r"\\s*\\d+", re.escape(before.rstrip()))
        prefix = re.compile(rf"^{pattern} ?")
        if sum(bool(prefix.match(line)) for line in inner) >= 0.9 * len(inner):
            return prefix
    return None


def _wrap_width(lines: list[str]) -> int | None:
    """Return the width of the window that broke the lines, which then often reach it and go on in the next."""
    sample = lines[:_SAMPLE]
    width = max(map(len, sample), default=0)
    if width not in _WIDTHS or any(len(line) > width for line in lines[:5000]):
        return None
    broken = sum(_was_broken(line, following, width) for line, following in itertools.pairwise(sample))
    return width if broken >= max(2, len(sample) / 8) else None


def _was_broken(line: str, following: str, width: int) -> bool:
    if not following.strip() or len(line) + 1 + len(following.split()[0]) <= width:
        return False
    is_new = _STARTS_A_LINE.match(following) or RUNNER_PREFIX.match(following) or line[:6] == following[:6]
    return not is_new and not line.lstrip().startswith('File "')


def _unwrap(lines: list[str], width: int | None) -> list[str]:
    if width is None:
        return lines
    # A terminal breaks within a word. A mail program breaks between words, so few of its lines are full.
    breaks = [_was_broken(line, following, width) for line, following in itertools.pairwise(lines)]
    full = sum(len(line) >= width - 1 for line, is_broken in zip(lines, breaks, strict=False) if is_broken)
    is_terminal = full > sum(breaks) * 0.7
    joined = lines[:1]
    for previous, line, is_broken in zip(lines, lines[1:], breaks, strict=False):
        if is_broken and (len(previous) >= width - 1 or not is_terminal):
            joined[-1] += line if is_terminal and len(previous) == width else f" {line}"
        else:
            joined.append(line)
    return joined


def table_row_continued(body: str) -> str | None:
    """Triton's status table breaks a long cell over rows whose other cells are empty."""
    row = _TABLE_ROW_GOES_ON.match(body)
    return row[1] if row else None
