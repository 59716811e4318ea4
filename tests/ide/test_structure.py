from descant.ide.highlighting import tokens_of
from descant.ide.structure import document_symbols, folds, lenses, selections
from support.ide import at_cursor, view, with_marks


def check_tokens(text, expected):
    song = view(text)
    tokens = tokens_of(song.lines[-1])
    assert ", ".join(f"{song.text_of(span)} {role}" for span, role in tokens) == expected


def test_symbols():
    found = document_symbols(view('voice a: "Teto"\n[A] x2\nphrase p: C4\na: $p\na: ??'))
    assert [(each.name, each.detail, [c.name for c in each.children]) for each in found] == [
        ("a", '"Teto"', []),
        ("A", "1 bar ×2 · 4 s", ["p", "a"]),
    ]


def test_sections_and_blocks_of_comments_fold():
    marked = "«[A]\nlead: C4»\n\n«# about\n# B»\n[B]\n"
    song = view(marked.replace("«", "").replace("»", ""))
    assert with_marks(song.index.text, [fold.span for fold in folds(song)]) == marked


def test_a_selection_grows_from_a_note_to_the_song():
    song, offset = at_cursor("key: G\n[A]\nlead: r:4 | (‸C4=a D4) E4")
    assert [song.text_of(span) for span in selections(song, offset)] == [
        "C4",
        "C4=a",
        "(C4=a D4)",
        "(C4=a D4) E4",
        "r:4 | (C4=a D4) E4",
        "lead: r:4 | (C4=a D4) E4",
        "[A]\nlead: r:4 | (C4=a D4) E4",
        song.index.text,
    ]


def test_lenses():
    assert [lens.title for lens in lenses(view("[A]\nbars: 2\n[B] x2\nbars: 16\n[C]"))] == [
        "Build",
        "Open in Synthesizer V",
        "Play song",
        "Stop",
        "Song: 34 bars · 1:08",
        "Play",
        "2 bars · 4 s · starts at 0:00, in bar 1",
        "Play",
        "16 bars ×2 · 1:04 · starts at 0:04, in bar 3",
    ]


def test_tokens():
    check_tokens(
        "lead@2: C4:2=a{rap} ?? (r $p):2 | # c",
        "lead voice, @2 number, C4 note, :2 number, a words, rap option, r sign, $ phrase, "
        "p phrase, :2 number, | sign, # c comment",
    )
    check_tokens("[like] like A x2", "like section, like keyword, A section, x2 number")
    check_tokens("chords： G:3 %", "chords keyword, G chord, :3 number, % sign")
    check_tokens("alto lyrics: riv-er", "alto voice, lyrics keyword, riv- words, er words")
    check_tokens("tempo: 90", "tempo setting, 90 number")
