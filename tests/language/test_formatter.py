import pytest
from hypothesis import given
from hypothesis import strategies as st

import descant
from descant.language import formatter
from support.files import EXAMPLES, shared


@pytest.mark.parametrize(
    ("typed", "tidy"),
    [
        ("  TEMPO :90\nlead:C4   D4|E4|", "tempo: 90\nlead: C4 D4 | E4 |\n"),
        ("lead: ( C4 D4 )(E4 F4) G4{ rap }", "lead: (C4 D4) (E4 F4) G4{rap}\n"),
        (
            "chords: C\nlead @ 1: C4\nlead lyrics: a\nlead.pitch: 0",
            "chords: C\nlead@1: C4\nlead lyrics: a\nlead.pitch: 0\n",
        ),
        ("lead: C4\nlyrics: a", "lead:   C4\nlyrics: a\n"),
        ("\n\nlead: C4\n[ A ]  X2\n\n\n\nlead: D4\n\n", "lead: C4\n\n[A] x2\n\nlead: D4\n"),
        (
            "lead: C4\n  # next \n[A]\nlead: D4 #   why",
            "lead: C4\n# next\n[A]\nlead: D4  #   why\n",
        ),
        (
            "lead：　Ｃ４　Ｄ♭4\r\nlyrics：あ、　い。\r\n",
            "lead:   C4 Db4\r\nlyrics: あ、　い。\r\n",
        ),
        ('title:  A  “b”\nlead: C4="a  |  b"', 'title: A  “b”\nlead: C4="a  |  b"\n'),
        ("voice 歌手\n歌手: C4\nlyrics: a", "voice 歌手:\n歌手:   C4\nlyrics: a\n"),
        ("lead: (C4 D4)E4 F4(G4 A4=空(そら))|", "lead: (C4 D4) E4 F4 (G4 A4=空(そら)) |\n"),
        ("lead:  C4\nlyrics:# number-one", "lead: C4\nlyrics:# number-one\n"),
        ("lead:  C4 |", "lead: C4 |\n"),
    ],
)
def test_tidying(typed, tidy):
    assert descant.format_text(typed) == tidy
    assert descant.format_text(tidy) == tidy


def test_a_format_that_would_change_the_music_is_refused(monkeypatch):
    monkeypatch.setattr(formatter, "_spaced", lambda text, _: text.replace("C4", "D4"))
    with pytest.raises(descant.DescantError, match="would change"):
        descant.format_text("lead: C4")


@pytest.mark.parametrize("path", [*EXAMPLES, *shared("songs/*.song")], ids=lambda path: path.name)
def test_real_songs_keep_their_bytes(path):
    text = path.read_text(encoding="utf-8")
    assert descant.compile_text(descant.format_text(text)) == descant.compile_text(text)


_LINES = st.sampled_from(
    [
        "chords: C | F G:1 | % |",
        "lead: C4=a ( D4=b E4=_ ) r:2 |",
        'lead: #4=\'cause{ vibrato=1 phonemes="k ax" } -:3 |',
        "alto: 1 2 3 4 |\nalto lyrics: riv-er , que~el ¡Ay!",
        "tenor: C4 D4 E4:2\ntenor lyrics: 空(そら) ー",
        "lead.tension: 0:2 -1",
        "# a comment: with | signs",
        "",
    ]
)


@given(st.lists(st.lists(_LINES, max_size=5), max_size=3), st.randoms(use_true_random=False))
def test_any_spacing_keeps_the_score_and_comments_and_settles(sections, dice):
    lines = ["lead: C4"]
    for number, section in enumerate(sections):
        lines += [f"[S{number}] x2", *"\n".join(section).split("\n")]
    spaces = [" ", "  ", "\t", "　"]
    typed = dice.choice(["\n", "\r\n"]).join(
        dice.choice(["", *spaces])
        + "".join(dice.choice(spaces) if char == " " else char for char in line)
        + dice.choice(["", " ", " # why"])
        for line in lines
    )
    tidy = descant.format_text(typed)
    assert descant.compile_text(tidy) == descant.compile_text(typed)
    assert tidy.count("why") == typed.count("why")
    assert descant.format_text(tidy) == tidy


@pytest.mark.parametrize("lyric", ['"\u212b"', '"\uf900"', "\uf900", '"a\u0307\u0323"', "e\u0301"])
def test_a_lyric_is_not_normalised(lyric):
    assert descant.format_text(f"lead:C4\nlyrics:  {lyric}") == f"lead:   C4\nlyrics: {lyric}\n"
