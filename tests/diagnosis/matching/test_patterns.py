import pytest
import regex
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from trtbot.diagnosis.matching.patterns import check_pattern, required_literals

PIECES = [
    "a",
    "b",
    "A",
    " ",
    r"\.",
    ".",
    "?",
    "*",
    "+",
    "{0,2}",
    "{,2}",
    "{",
    "(",
    "(?:",
    "(?!",
    ")",
    "|",
    "[ab]",
    "[^]a]",
    r"\w",
    r"\x61",
]


@pytest.mark.parametrize(
    ("pattern", "literals"),
    [
        (r"Could not (?:find|load) the plugin\b", [" the plugin"]),
        (r"colou?r|volume \(2\^31\)", ["colo", "volume (2^31)"]),
        (r"shape \[[^\]]*\] is big", ["] is big"]),
        (r"(?x) a b", [""]),
    ],
)
def test_finds_the_text_that_a_match_must_hold(pattern, literals):
    assert required_literals(pattern) == literals


@settings(max_examples=300, derandomize=True, deadline=None, database=None)
@given(st.lists(st.sampled_from(PIECES), min_size=1, max_size=6).map("".join), st.text("abAB .{", max_size=8))
def test_the_shortcut_never_loses_a_match(pattern, text):
    try:
        matches = regex.search(pattern, text, regex.IGNORECASE)
    except regex.error:
        assume(False)
    assert not matches or any(literal in text.lower() for literal in required_literals(pattern))


@pytest.mark.parametrize("pattern", ["(unclosed", "((a{1000}){1000}){1000}", "(" * 1000 + ")" * 1000])
def test_refuses_a_pattern_that_would_not_compile(pattern):
    with pytest.raises(ValueError, match=r"not a regular expression|repeats too often"):
        check_pattern(pattern)
