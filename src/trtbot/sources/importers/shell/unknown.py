"""Text that stands for a value which only running the script would give, such as `$1` or `$(nproc)`.

It is the source's own spelling, moved to one of Unicode's private planes. So it passes through assignments, quoting
and splitting like any text, and a message can still name it.
"""

import re

_COMPUTED, _UNSET = 0xF0000, 0x100000
UNKNOWN = re.compile("[\U000f0000-\U000f007f\U00100000-\U0010007f]+")


def computed(source: str) -> str:
    """Stand for a script's argument, or a program's output."""
    return _moved(source, _COMPUTED)


def unset(source: str) -> str:
    """Stand for a variable that the file never sets. It is empty, unless the environment has it."""
    return _moved(source, _UNSET)


def is_unknown(text: str) -> bool:
    return UNKNOWN.search(text) is not None


def is_unset(text: str) -> bool:
    return bool(text) and all(ord(character) >= _UNSET for character in text)


def spelled(text: str) -> str:
    """Return the text as the file spells it."""
    return UNKNOWN.sub(lambda found: "".join(chr(ord(character) & 0x7F) for character in found[0]), text)


def _moved(source: str, plane: int) -> str:
    return "".join(chr(plane + byte) for byte in " ".join(spelled(source).split())[:80].encode("ascii", "replace"))
