from descant.source.wording import bar_list


def test_bars_in_a_row_are_named_as_a_range():
    assert bar_list([9, 1, 2, 3, 5, 6]) == "bars 1-3, 5, 6 and 9"
    assert bar_list([*range(1, 16, 2), 20, 21, 22]) == "bars 1, 3, 5, 7, 9, 11, 13 and 4 more"
