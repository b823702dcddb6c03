import math

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.tinylm.lab.experiments import SEEDED
from tinylm import InputError
from tinylm.lab.changes import read_weight
from tinylm.lab.typed_numbers import exact, read_whole


@pytest.mark.parametrize(
    ("typed", "number"),
    [
        ("0,5", 0.5),
        ("−1", -1),
        ("– 2", -2),
        ("1e-3", 0.001),
        ("1E−3", 0.001),
        (" .5 ", 0.5),
        ("+3.", 3),
        ("0,125", 0.125),
        ("－１．５", -1.5),
        ("-10000", -10_000),
    ],
)
def test_a_number_is_read_as_it_was_meant(typed, number):
    assert read_weight(typed) == number


@pytest.mark.parametrize(
    ("typed", "code"),
    [
        ("", "no_number"),
        ("  ", "no_number"),
        *[(typed, "not_a_number") for typed in ("abc", "NaN", "inf", "1_0", "2²", "1.2.3", "-", "1 2")],
        ("0." + "1" * 100, "not_a_number"),
        ("1,000", "ambiguous_comma"),
        *[(typed, "out_of_range") for typed in ("1e999", "10000.1", "-10001")],
    ],
)
def test_anything_else_is_refused_with_its_reason(typed, code):
    with pytest.raises(InputError) as refusal:
        read_weight(typed)
    assert refusal.value.code == code


def test_an_ambiguous_comma_offers_both_readings():
    with pytest.raises(InputError, match=r"1500 or 1\.5\."):
        read_weight("1,500")


def test_minus_zero_is_zero():
    assert math.copysign(1, read_weight("-0")) == 1


def test_a_whole_number_has_no_fraction():
    assert read_whole("1e2", 0, 100) == 100
    with pytest.raises(InputError, match="not a whole number"):
        read_whole("2.5", 0, 100)


@SEEDED
@given(st.floats(-10_000, 10_000))
def test_an_exact_number_reads_back(number):
    assert read_weight(exact(number)) == number
