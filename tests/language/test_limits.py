import pytest

from descant.language.analysis import analyse
from descant.language.parse import document, parser
from descant.source import limits

BAR = "lead: " + "(C4 D4 E4 F4) " * 4 + "|\n"
FOURFOLD = "".join(f"phrase p{n + 1}: $p{n} $p{n} $p{n} $p{n}\n" for n in range(12))


def check_refused(text, limit):
    [found] = analyse(text).diagnostics
    assert found.code == "limit"
    assert limit in found.message


@pytest.mark.parametrize(
    ("text", "limit"),
    [
        pytest.param("# あ\n" * 900_000, "5 MB", id="text"),
        pytest.param("[A] x13000\n" + BAR, "200,000 notes", id="repeats"),
        pytest.param("[A]\n" + BAR * 100 + "[A]\n" * 200, "200,000 notes", id="copies"),
        pytest.param("[A] x7000\n" + BAR + "alto: follow lead unison", "200,000", id="following"),
        pytest.param(f"phrase p0: C4\n{FOURFOLD}lead: $p12", "200,000 notes", id="phrases"),
        pytest.param(f"phrase p0: r:.001\n{FOURFOLD}lead: $p12", "1,000,000", id="rests"),
        ("[A] x999999\nlead: C4", "20,000 bars"),
        ("lead: C4:80001", "20,000 bars"),
        ("lead@20001: C4", "20,000 bars"),
        ("[A]\nbars: 20001", "20,000 bars"),
        ("chords: C:99999999", "20,000 bars"),
        ("lead: " + "(" * 17 + "C4" + ")" * 17, "16 levels"),
        ("phrase a: C4 $a\nlead: $a", "uses itself"),
        ("phrase a: $b\nphrase b: $a", "uses itself"),
        pytest.param("Only words here.\n" * 1001, "1,000 lines", id="prose"),
    ],
)
def test_past_a_limit(text, limit):
    check_refused(text, limit)


@pytest.mark.parametrize(
    ("text", "limit"),
    [
        pytest.param(BAR * 12_501, "200,000 notes", id="notes"),
        pytest.param("[A] x2\n" + BAR * 7000, "200,000 notes", id="repeat"),
        pytest.param("[A]\n" + BAR * 7000 + "[B] like A", "200,000 notes", id="copy"),
        pytest.param(BAR * 7000 + "alto: harmonize lead below", "200,000 notes", id="harmony"),
        pytest.param("lead: C4:4 |\n" * 20_001, "20,000 bars", id="bars"),
        pytest.param("lead: " + "(" * 100_000, "16 levels", id="nesting"),
    ],
)
def test_a_long_text_is_refused(text, limit):
    check_refused(text, limit)


def test_the_lines_after_a_limit_are_not_parsed(monkeypatch):
    parsed = []
    monkeypatch.setattr(
        document, "parse_line", lambda text: parsed.append(text) or parser.parse_line(text)
    )
    check_refused(BAR * 40_000, "200,000 notes")
    assert len(parsed) == 12_501


@pytest.mark.parametrize(
    ("line", "limit"),
    [
        pytest.param("lead: " + "C4 " * 101, limits.TOO_MANY_NOTES, id="word by word"),
        pytest.param("lead: " + "C4 {rap} " * 101, limits.TOO_MANY_NOTES, id="token by token"),
        pytest.param("lead: " + "C4|" * 400, limits.TOO_MANY_NOTES, id="one word"),
        pytest.param("lead: " + "r " * 201, limits.TOO_MANY_ITEMS, id="rests"),
        pytest.param("chords: " + "C " * 201, limits.TOO_MANY_ITEMS, id="chords"),
        pytest.param("phrase a: " + "C4 " * 201, limits.TOO_MANY_ITEMS, id="phrase"),
        pytest.param("phrase a: " + "C4 " * 200, None, id="a phrase may never be sung"),
    ],
)
def test_the_parser_stops_within_a_line(line, limit, monkeypatch):
    monkeypatch.setattr(limits, "MAX_NOTES", 100)
    monkeypatch.setattr(limits, "MAX_ITEMS", 200)
    statement = parser.parse_line.__wrapped__(line).statement
    assert getattr(statement, "limit", None) == limit


def test_a_long_song_is_counted_with_the_headings_that_the_parser_reads():
    text = "[Intro] x8\nlead: C4:4 |\n【Verse】\n" + "lead: C4 D4 E4 F4 |\n" * 4000
    analysis = analyse(text)
    assert analysis.ok
    assert len(analysis.score.voices[0].notes) == 8 + 4 * 4000


@pytest.mark.parametrize(
    "text",
    [
        "lead: C4:80000",
        "lead: " + "(" * 16 + "C4" + ")" * 16,
        pytest.param("[A] x2\n" + "lead: C4:4 |\n" * 10_000, id="bars written out"),
    ],
)
def test_at_a_limit(text):
    assert analyse(text).ok


def test_a_song_of_too_many_sections_is_refused_without_reading_them_all():
    # Read whole, it would be refused for its lines with errors.
    text = "[A]\nlead: C4\n" + "[A]\n" * 20_001 + "?\n" * 1001
    [found] = analyse(text).diagnostics
    assert "20,000 bars" in found.message


def test_empty_sections_count_for_no_bars():
    assert analyse("[A]\n" * 20_002 + "[B]\nlead: C4").ok
