"""Comparing sequences by their ends."""

import pytest

from descant.source.grouping import unlike_parts


@pytest.mark.parametrize(
    ("one", "other", "left"),
    [
        ("abc", "abc", ("", "")),
        ("abcde", "aXcYe", ("bcd", "XcY")),
        ("aa", "aaa", ("", "a")),
        ("aba", "a", ("ba", "")),
        ("ab", "b", ("a", "")),
        ("", "ab", ("", "ab")),
    ],
)
def test_what_two_sequences_start_and_end_with_is_left_out(one, other, left):
    own, theirs = unlike_parts(one, other)
    assert (one[own], other[theirs]) == left
