from hypothesis import given
from hypothesis import strategies as st

from descant.edit.differences import edits_between
from descant.ide.formatting import format_edits
from descant.source.text import LineIndex, Span, apply_edits
from support.ide import view


def check_format(marked, expected):
    text = marked.replace("«", "").replace("»", "")
    within = Span(marked.index("«"), marked.index("»") - 1) if "«" in marked else None
    assert apply_edits(text, format_edits(view(text), within)) == expected


def test_a_document():
    check_format(
        "\nKEY:G\r\n[A]\nlead:C4  D4\nlyrics:a b", "key: G\n\n[A]\nlead:   C4 D4\nlyrics: a b\n"
    )


def test_a_range_keeps_to_its_lines():
    check_format("key:G\n«lead:C4\n»lyrics:a", "key:G\nlead:   C4\nlyrics:a")


def test_lines_that_cannot_be_read_are_left_as_they_are():
    check_format(
        "key:G\nlead:C4  ??\nwhat  is\nalto:C4\n", "key: G\nlead:C4  ??\nwhat  is\nalto: C4\n"
    )


@given(st.text("ab \r\n", max_size=12), st.text("ab \r\n", max_size=12))
def test_differences_give_the_new_text_and_never_split_a_line_end(old, new):
    edits = edits_between(LineIndex(old), new)
    assert apply_edits(old, edits) == new
    assert not any(old[max(at - 1, 0) : at + 1] == "\r\n" for span, _ in edits for at in span)
