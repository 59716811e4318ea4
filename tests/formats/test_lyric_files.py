"""Lyric sheets and timed lyrics, as people really have them."""

import pytest

from descant.formats.lyric_files.reader import read_lyric_file
from descant.source.diagnostics import DescantError

VERSE = "Lamps along the quay\nare burning low"
CHORUS = "Row, row home\nover the foam"


def stanzas(text: str, *titles: str) -> list[tuple[str, str]]:
    found = read_lyric_file(text, titles).stanzas
    return [(each.name, "\n".join(line.text for line in each.lines)) for each in found]


def lines(text: str) -> list[tuple[object, ...]]:
    return [tuple(line) for each in read_lyric_file(text).stanzas for line in each.lines]


@pytest.mark.parametrize(
    "again",
    ["[Chorus]", "(Repeat chorus)", "[Repeat Chorus]", "Chorus:", "[Chorus 2]", CHORUS],
)
def test_a_chorus_comes_again_by_its_heading_or_its_words(again: str) -> None:
    text = f"[Chorus]\n{CHORUS}\n\n[Verse]\n{VERSE}\n\n{again}\n"
    assert stanzas(text) == [("Chorus", CHORUS), ("Verse", VERSE), ("Chorus", CHORUS)]


def test_a_heading_alone_does_not_take_the_stanza_below_it() -> None:
    text = f"Chorus:\n{CHORUS}\n\nChorus:\n\n{VERSE}\n"
    assert stanzas(text) == [("Chorus", CHORUS), ("Chorus", CHORUS), ("Verse", VERSE)]


def test_repeats_are_written_out() -> None:
    assert stanzas(f"[Chorus x2]\n{CHORUS}") == [("Chorus", CHORUS)] * 2
    assert stanzas(f"Chorus: {CHORUS}\n(x2)") == [("Chorus", CHORUS)] * 2
    assert stanzas("Row home (x2)\nto me") == [("Verse", "Row home\nRow home\nto me")]


@pytest.mark.parametrize(
    "above",
    [
        "The Quay at Night\n\n",
        "harbour\n\n",
        "Ann Lee - Harbour\n",
        "Low tide\nby Ann Lee\n\n",
        "Low tide\nWords and music by Ann Lee\n\n",
        "作詞：山田\n作曲：山田\n",
        "© 2020 Ann Lee\n",
    ],
)
def test_titles_and_credits_are_left_out_and_quoted(above: str) -> None:
    file = read_lyric_file(above + VERSE, ["Harbour"])
    assert stanzas(above + VERSE, "Harbour") == [("Verse", VERSE)]
    assert all(f"`{row}`" in file.remarks[0] for row in above.strip().splitlines())


@pytest.mark.parametrize(
    "first", ["Harbour\n", "Oh, my dear one\n\n", "Words by the river\n", "海の歌\n\n", "A\n"]
)
def test_a_sung_first_line_is_no_title(first: str) -> None:
    file = read_lyric_file(first + VERSE, ["Harbour"])
    assert file.stanzas[0].lines[0].text == first.strip()
    assert not file.remarks


def test_chords_numbers_and_line_ends() -> None:
    text = (
        "\ufeff[Intro]\r\n[Verse]\r\nG  D/F#\r\n1. Lamps a[C]long the quay\r\nAm\r\nare burning low"
    )
    assert stanzas(text) == [("Verse", VERSE)]
    assert read_lyric_file(text).remarks == [
        "The chord symbols among the words are left out.",
        "Headings with no words: `[Intro]`.",
    ]


def test_lrc() -> None:
    text = (
        "[ti:Harbour]\n[offset:+500]\n[00:00.00]Harbour - Ann Lee\n[00:01.00]作词 : 某人\n"
        "[00:10.50][01:00.5]Row home\n[00:10.50]划船回家\n[00:14.00]\n"
        "[00:20.00]<00:20.00>o<00:20.50>ver <00:21.00>the foam<00:23.00>\nstray\n"
    )
    assert lines(text) == [
        ("Row home", 10.0, 13.5),
        ("over the foam", 19.5, 22.5),
        ("Row home", 60.0, None),
    ]
    about, translation = read_lyric_file(text).remarks
    assert all(each in about for each in ("Harbour - Ann Lee", "作词", "stray"))
    assert "划船回家" in translation


def test_srt() -> None:
    text = (
        "1\n00:00:01,000 --> 00:00:02,000\n[Music]\n\n"
        "2\n00:00:04,000 --> 00:00:08,500\n{\\an8}<i>♪ Row &amp; row\nover the foam ♪</i>\n\n"
        "3\n00:01:00,000 --> 00:01:02,000\n♪ 99 ♪\n"
    )
    assert lines(text) == [("Row & row", 4, None), ("over the foam", None, 8.5), ("99", 60, 62)]
    assert "`[Music]`" in read_lyric_file(text).remarks[0]


def test_an_srt_in_two_languages_is_sung_in_the_first() -> None:
    cue = "00:00:0{0},000 --> 00:00:0{0},900\nうみへ\nTo the sea\n\n"
    text = cue.format(1) + cue.format(2)
    assert [line[0] for line in lines(text)] == ["うみへ", "うみへ"]
    assert "`To the sea`" in read_lyric_file(text).remarks[0]


@pytest.mark.parametrize("text", ["", "[Intro]\n", "[00:01.00]\n", "[Verse x99]\n" + "la " * 600])
def test_no_words_or_too_many_are_refused(text: str) -> None:
    with pytest.raises(DescantError, match=r"no words|up to"):
        read_lyric_file(text)


@pytest.mark.parametrize("footer", ["3Embed", "Embed", "\n1.2KEmbed", "You might also like12Embed"])
@pytest.mark.parametrize("break_", ["", "\n"])
def test_what_a_lyric_site_adds_is_not_sung(footer: str, break_: str) -> None:
    verse = VERSE.replace("\n", "\nYou might also like\n")
    text = (
        f"7 ContributorsQuay Lyrics{break_}[Verse]\n{verse}\n"
        f"See The Rowers LiveGet tickets as low as $40{break_}[Chorus]\n{CHORUS}{footer}"
    )
    assert stanzas(text) == [("Verse", VERSE), ("Chorus", CHORUS)]
    assert "part of a web page: `7 ContributorsQuay Lyrics`" in read_lyric_file(text).remarks[0]


def test_stanzas_are_numbered_past_the_names_that_the_sheet_uses() -> None:
    text = "one\nday\n\n[Verse 3]\ntwo\n\nthree\n\nfour\n"
    assert [name for name, _ in stanzas(text)] == ["Verse", "Verse 3", "Verse 2", "Verse 4"]


def test_far_too_many_stanzas_are_refused() -> None:
    with pytest.raises(DescantError, match="20,000 characters"):
        read_lyric_file("".join(f"row {number}\nhome\n\n" for number in range(20_000)))


def test_an_lrc_file_with_one_time_on_every_line_is_untimed() -> None:
    rows = f"{VERSE}\n{CHORUS}".splitlines()
    assert lines("".join(f"[00:00.00]{row}\n" for row in rows)) == [(r, None, None) for r in rows]


def test_a_line_counts_towards_the_limit_at_each_of_its_times() -> None:
    times = "".join(f"[00:{second:02}]" for second in range(50))
    with pytest.raises(DescantError, match="20,000 characters"):
        read_lyric_file(times + "row home " * 50)
