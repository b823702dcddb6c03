import math

import pytest

from tinylm.lab.digits import digits, percent, shade, trimmed


@pytest.mark.parametrize(
    ("value", "text"),
    [
        (0, "0"),
        (0.126, "0.13"),
        (-1.5, "−1.50"),
        (-0.001, "0.00"),
        (9.999, "10.0"),
        (12.34, "12.3"),
        (99.99, "100"),
        (99_999.6, "1.0e5"),
        (-2.5e12, "−2.5e12"),
        (-math.inf, "−∞"),
    ],
)
def test_a_result_keeps_its_width(value, text):
    assert digits(value) == text


@pytest.mark.parametrize(
    ("value", "text"),
    [(0, "0"), (0.5, "0.5"), (100, "100"), (-10_000, "−10000"), (0.0004, "0.0004"), (-2e-9, "−2e−9")],
)
def test_a_chosen_number_is_trimmed_but_never_to_zero(value, text):
    assert trimmed(value) == text


@pytest.mark.parametrize(
    ("share", "decimals", "text"),
    [
        (0, 1, "0%"),
        (1e-9, 0, "<1%"),
        (0.005, 0, "<1%"),
        (1e-9, 1, "<0.1%"),
        (0.256, 1, "25.6%"),
        (0.9999, 0, ">99%"),
        (0.9999, 1, ">99.9%"),
        (1, 1, "100%"),
    ],
)
def test_only_the_impossible_is_0_percent_and_only_the_certain_100(share, decimals, text):
    assert percent(share, decimals) == text


def test_shades_follow_sign_and_size():
    assert [shade(value, 2) for value in (-2, -1, 0, 0.01, 1, 5)] == ["n8", "n4", "z", "p0", "p4", "p8"]
