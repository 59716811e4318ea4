"""A reply's text and its data each stand alone, within the cap."""

import pytest

from descant.mcp.reply_forms import data_of, text_of
from descant.mcp.tool import MAX_REPLY, Reply, size_in_reply
from support.assistant import use
from support.commands import write


def test_both_forms_say_what_happened_and_what_to_do_next():
    reply = Reply("Saved a.song.\nIt has 4 bars.", {"bars": 4}, next_step="Build it.")
    assert text_of(reply) == "Saved a.song.\nIt has 4 bars.\nBuild it."
    assert data_of(reply) == {"summary": "Saved a.song.", "bars": 4, "next": "Build it."}


def test_a_text_that_is_cut_keeps_its_next_step():
    text = text_of(Reply("a" * 50_000, {}, rest="Send bars.", next_step="Build it."))
    assert len(text) == MAX_REPLY
    assert text.endswith("The rest is cut. Send bars.\nBuild it.")


@pytest.mark.parametrize(
    "large",
    [
        "ら" * 100_000,
        '"\n' * 15_000,
        list(range(100_000)),
        [{"message": "a" * 100_000}],
        [[["a" * 300] * 300]],
        {f"{'voice' * 40}{number}": 1 for number in range(2000)},
        {f"voice{number}": "a" * 500 for number in range(100)},
    ],
    ids=range(7),
)
def test_data_that_is_cut_says_where_and_keeps_its_other_fields(large):
    fields = {"path": "a.song", "large": large}
    data = data_of(Reply("Done.", fields, rest="Send bars.", next_step="Build it."))
    assert MAX_REPLY // 2 < size_in_reply(data) <= MAX_REPLY
    assert type(data.pop("large")) is type(large)
    assert data == {
        "summary": "Done.",
        "path": "a.song",
        "next": "Build it.",
        "cut": "Only a part is shown of `large`. Send bars.",
    }


def test_pages_of_a_text_that_grows_as_json_are_whole_and_add_up(folder):
    text = '# "a" \\ "b"\n' * 4000
    write("a.song", text)
    pages, offset = [], 0
    while offset is not None:
        _, data = use("read_file", path="a.song", offset=offset)
        assert "cut" not in data
        pages.append(data["text"])
        offset = data["next_offset"]
    assert "".join(pages) == text


def test_a_flood_of_diagnostics_is_counted_and_not_cut():
    _, data = use("check_song", text="lead: C4/8 D4 |\n" * 500)
    assert "cut" not in data
    assert data["diagnostics"][0]["at"] == "C4/8"
    assert data["more"].startswith(f"{data['left_out']:,} more are left out")
