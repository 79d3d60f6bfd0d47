import numpy as np
import pytest

from tests.support.models import normal
from trtbot.compare.outputs import Expected, compare_output
from trtbot.compare.tolerance import Policy
from trtbot.config import Tolerance

TRUTH = normal(4, 250)


def off_by(error, seed=1):
    return TRUTH + error * normal(*TRUTH.shape, seed=seed)


def judge(expected, *runs, precision="fp16", override=None):
    return compare_output("y", "opt", expected, runs, Policy(precision, override))


@pytest.mark.parametrize(
    ("floor", "error", "outcome"),
    [
        (0.0007, 0.0018, "match"),
        (0.057, 0.067, "match"),
        (0.15, 0.077, "match"),
        (0, 0.005, "match"),
        (0.003, 0.14, "values"),
        (0.0005, 0.99, "values"),
        (0.1, 0.6, "values"),
        (0.5, 0.6, "inconclusive"),
    ],
)
def test_tolerance_follows_the_noise_floor_between_a_minimum_and_a_cap(floor, error, outcome):
    assert judge(Expected(TRUTH, off_by(floor, seed=2)), off_by(error)).outcome == outcome


def test_overrides_replace_the_calibration():
    expected = Expected(TRUTH, off_by(0.05, seed=2))
    assert judge(expected, off_by(0.02), override=Tolerance(relative=0.01)).outcome == "values"
    assert judge(Expected(TRUTH), off_by(0.1), override=Tolerance(absolute=1)).outcome == "match"


@pytest.mark.parametrize(
    ("wanted", "got", "outcome"),
    [
        (1.0, np.nan, "non-finite"),
        (1.0, np.inf, "non-finite"),
        (np.nan, 1.0, "non-finite"),
        (np.inf, -np.inf, "non-finite"),
        (np.nan, np.nan, "match"),
        (np.inf, np.inf, "match"),
        (-3.4e38, -65504, "match"),
        (-3.4e38, 0, "values"),
    ],
)
def test_values_that_are_not_ordinary_numbers(wanted, got, outcome):
    expected, actual = TRUTH.copy(), TRUTH.copy()
    expected[0, 0], actual[0, 0] = wanted, got
    assert judge(Expected(expected), actual).outcome == outcome


def test_an_output_of_nothing_but_nan_has_no_error_of_zero():
    comparison = judge(Expected(TRUTH), np.full_like(TRUTH, np.nan))
    assert (comparison.outcome, comparison.error) == ("non-finite", None)


def test_a_mask_value_does_not_drown_the_other_values():
    expected, actual = TRUTH.copy(), off_by(0.5)
    expected[0, 0] = actual[0, 0] = -3.4e38
    assert judge(Expected(expected), actual).outcome == "values"


def test_only_nan_proves_nothing():
    nothing = np.full(4, np.nan, np.float32)
    assert judge(Expected(nothing), nothing).outcome == "inconclusive"


def test_shapes_and_missing_outputs():
    assert judge(Expected(TRUTH), TRUTH.T).outcome == "shape"
    assert judge(Expected(TRUTH, TRUTH[:3]), TRUTH[:3]).outcome == "inconclusive"
    assert judge(Expected(TRUTH)).outcome == "missing"
    assert judge(Expected(TRUTH[:0]), TRUTH[:0]).outcome == "inconclusive"


def test_wrong_scores_are_not_hidden_by_large_boxes():
    scale = np.array([[640], [640], [640], [0.3]], np.float32)
    actual = TRUTH * scale
    actual[3] = 0
    comparison = judge(Expected(TRUTH * scale, off_by(0.0005) * scale), actual)
    assert (comparison.outcome, comparison.detail[:20]) == ("values", "at index 3 of axis 0")


def test_repeated_runs_must_agree():
    assert judge(Expected(TRUTH), TRUTH, off_by(400)).outcome == "unstable"
    assert judge(Expected(TRUTH), TRUTH, off_by(1e-4)).outcome == "match"
    assert judge(Expected(TRUTH), off_by(1), off_by(1) + 1e-4).outcome == "values"


@pytest.mark.parametrize(
    ("chosen", "outcome"), [([1, 0], "match"), ([0, 2], "values"), ([0, 0], "values"), ([0, 9], "values")]
)
def test_top_k_may_only_swap_near_ties(chosen, outcome):
    scores = np.array([[5.0, 4.999, 1.0]], np.float32)
    assert judge(Expected(np.array([[0, 1]]), scores=scores), np.array([chosen])).outcome == outcome


def test_integer_arithmetic_must_be_exact():
    values = np.arange(1000)
    one_off = values + (values == 7)
    assert judge(Expected(values, is_exact=True), one_off).outcome == "values"
    assert judge(Expected(values, is_exact=True), values.astype(np.int32)).outcome == "match"
    assert judge(Expected(values), one_off).outcome == "match"
    assert judge(Expected(values), values + 1).outcome == "values"
    pixels = np.arange(255, dtype=np.uint8)
    assert judge(Expected(pixels), pixels + 1).outcome == "match"


@pytest.mark.parametrize("values", [np.zeros((0, 4)), np.zeros((100, 4)), np.full(5, -1), np.zeros(1, np.int32)])
def test_agreeing_on_nothing_is_inconclusive_unless_the_output_is_constant_by_design(values):
    assert (judge(Expected(values), values).outcome, judge(Expected(values), values).vacuous) == ("inconclusive", True)
    assert judge(Expected(values, is_fixed=True), values).outcome == "match"


def test_a_constant_reference_still_exposes_a_wrong_engine():
    assert judge(Expected(np.zeros(8)), np.ones(8)).failed
