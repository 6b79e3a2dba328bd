from fractions import Fraction

import pytest

from ccgpipe.semantics.drs.symbols import constant_symbol, symbol
from ccgpipe.semantics.lexicon.numbers import clock, numeral, ordinal

VALUES = {
    "two hundred": 200,
    "two hundred and one": 201,
    "a thousand": 1000,
    "twenty-one": 21,
    "1.5 million": 1_500_000,
    "1,024": 1024,
    "two dozen": 24,
    "-40": -40,
    "−40": -40,
    "minus three": -3,
    ".25": Fraction(1, 4),
    "3/4": Fraction(3, 4),
    "2 1/2": Fraction(5, 2),
    "2½": Fraction(5, 2),
    "zero": 0,
    "0": 0,
    "eighteen sixty-six": 1866,
    "nineteen oh five": 1905,
    "3-4": None,
    "1/0": None,
    "1,5": None,
    "one two": None,
    "five 6": None,
}


@pytest.mark.parametrize("words", VALUES)
def test_a_numeral_keeps_its_value(words):
    assert numeral(words.split()) == VALUES[words]


def test_different_numbers_have_different_symbols():
    numbers = [Fraction(text) for text in ("40", "-40", "0.4", "4", "1/4", "1.4", "14", "1/3", "-1/3", "1.3")]
    assert len({constant_symbol(number) for number in numbers}) == len(numbers)
    assert len({symbol(text) for text in ("-40", "40", ".5", "5", "1/2", "1.2", "1-2")}) == 7


def test_ordinals_and_clock_times():
    assert [ordinal(word) for word in ("3rd", "twenty-first", "twentieth", "ninth", "north")] == [3, 21, 20, 9, None]
    times = ("7 p.m.", "12 a.m.", "12 pm", "10:30", "six o'clock", "7", "25:00")
    assert [clock(time.split()) for time in times] == ["19:00", "00:00", "12:00", "10:30", "06:00", None, None]


def test_a_minus_before_a_currency_is_kept_and_a_dash_is_not(pipeline):
    assert "minus_50" in pipeline.parse("The balance is -$50.").format("logic")
    assert "minus" not in pipeline.parse("The balance was large - $50.").format("logic")
