"""The commands and tools that take other programs' files, and plain lyrics."""

import json
from pathlib import Path

import pytest

from descant.formats.lyric_sheet import read_lyric_sheet
from descant.notate.song import notate
from descant.svp import document
from descant.svp.importing import music_in
from support.assistant import refused, use
from support.commands import descant, write
from support.sequences import midi, named, tune, ust, words
from support.tuned import change

pytestmark = pytest.mark.usefixtures("folder")

DUET = midi(
    named("Alto") + words("あ", encoding="cp932") + tune(60), named("Tenor") + tune(55, channel=1)
)
LYRICS = "The kettle sings\nat five\n\nCarry me home\n\nThe lights go out\n\nCarry me home\n"


def sung_in(path):
    parts = music_in(document.load(Path(path).read_bytes()), "").parts
    return [(note.pitch, note.lyric) for part in parts for note in part.notes]


def test_import_then_build():
    ran = descant("import", write("cover.ust", ust("- か", "a き_B3")))
    assert (ran.status, ran.out.splitlines()[0]) == (
        0,
        "Wrote cover.song: 2 notes, 1 voice, 1 section",
    )
    assert "Shift-JIS" in ran.out
    assert descant("build", "cover.song").status == 0
    assert sung_in("cover.svp") == [(60, "か"), (60, "き")]


def test_import_leaves_another_song_alone():
    song = write("cover.song")
    before = song.read_bytes()
    ran = descant("import", write("cover.ust", ust("か")))
    assert (ran.status, song.read_bytes()) == (1, before)
    assert "--force" in ran.err
    assert "pull" not in ran.err


def test_build_goes_straight_to_a_project():
    ran = descant("build", write("duet.mid", DUET), "--track", "Tenor", "--encoding", "gbk")
    assert (ran.status, sung_in("duet.svp")) == (0, [(55, "偁")])
    assert "Left out, unless --track names them: 1 `Alto`" in ran.out
    assert not Path("duet.song").exists()


def test_build_does_not_replace_other_work():
    descant("build", write("scale.song"))
    project = document.load(Path("scale.svp").read_bytes())
    project["tracks"][0]["mainGroup"]["notes"][0]["lyrics"] = "mine"
    theirs = write("cover.svp", document.dump(project))
    ran = descant("build", write("cover.ust", ust("か")))
    assert (ran.status, theirs.read_bytes()) == (1, document.dump(project))
    assert "pull" not in ran.err


def test_build_never_writes_over_its_input():
    assert descant("build", write("a.mid", DUET), "-o", "a.mid", "--force").status == 2
    assert Path("a.mid").read_bytes() == DUET


def test_inspect():
    facts = json.loads(descant("inspect", write("duet.mid", DUET), "--json").out)
    assert [track["name"] for track in facts["tracks"]] == ["Alto", "Tenor"]
    assert "Shift-JIS" in facts["remarks"][0]


@pytest.mark.parametrize("command", ["import", "build", "inspect"])
def test_a_refusal_names_the_file(command):
    ran = descant(command, write("bad.mid", "hello"))
    assert (ran.status, ran.err) == (1, "bad.mid: error: This is not a MIDI file.\n")


def test_a_guessed_encoding_is_named_unless_the_user_names_one():
    song = "lead: C4\nlyrics: あ\n"
    write("wide.song", song.encode("utf-16"))
    write("old.song", song.encode("cp932"))
    write("bare.song", song.encode("utf-16-le"))
    write("wider.song", song.encode("utf-32"))
    for name in ("wide.song", "bare.song", "wider.song"):
        assert descant("check", name).out == f"{name}: no problems\n"
        assert not descant("fmt", name).err
    assert "read as UTF-16" in descant("import", write("w.txt", "la la".encode("utf-16"))).out
    assert "was read as Shift-JIS" in descant("check", "old.song").err
    assert "read as" not in descant("check", "old.song", "--encoding", "cp932").err
    assert "read as Shift-JIS. That is a guess." in use("read_file", path="old.song")[0]
    assert "the same" in descant("diff", "wide.song", "old.song").out
    assert "偁" in descant("diff", "wide.song", "old.song", "--encoding", "gbk").out


# EUC-KR, which reads as well in three other encodings.
DOUBTFUL = "lead:   C4     D4\nlyrics: 사랑\n".encode("cp949")


def test_a_guess_with_rivals_is_saved_with_its_words_untouched():
    song = write("a.song", DOUBTFUL)
    assert "GBK (--encoding gbk)" in descant("fmt", song).err
    assert song.read_bytes() == DOUBTFUL.replace(b"     ", b" ")
    reply, _ = use("edit_song", path="a.song", action="transpose", semitones=2)
    assert "That is a guess" in reply
    assert "EUC-KR" in reply
    assert song.read_bytes() == "key: D\nlead:   D4 E4\nlyrics: 사랑\n".encode("cp949")


@pytest.mark.parametrize("lyrics", ["春天", "caf-é", "la la"])
def test_an_edit_changes_no_words_under_a_guess_with_rivals(lyrics):
    song = write("a.song", DOUBTFUL)
    assert "not saved" in refused("edit_song", path="a.song", action="lyrics", text=lyrics)
    assert song.read_bytes() == DOUBTFUL


def test_a_pull_changes_no_words_under_a_guess_with_rivals():
    song = write("a.song", DOUBTFUL)
    descant("build", song, "--encoding", "cp949")
    change("사", lyrics="노")
    before = Path("a.svp").read_bytes()
    assert "not saved" in descant("pull", song).err
    assert (song.read_bytes(), Path("a.svp").read_bytes()) == (DOUBTFUL, before)
    assert descant("pull", song, "--encoding", "cp949").status == 0
    assert "노" in song.read_text("cp949")


def test_a_fix_changes_no_words_under_a_guess_with_rivals():
    data = "lead: C4 D4 E4\nlyrics: 사랑 River\n".encode("cp949").replace(b"E4", b"60 F4")
    song = write("a.song", data)
    descant("check", "--fix", song)
    assert song.read_text("cp949") == "lead: C4 D4 C4 F4\nlyrics: 사랑 Riv-er\n"


def test_the_tools():
    write("duet.mid", DUET)
    text, _ = use("read_file", path="duet.mid")
    assert text.startswith("# The lyrics are read as Shift-JIS.")
    assert "lyrics: あ" in text
    _, data = use("import_song", path="duet.mid", track="Alto,2")
    assert data["text"] == Path("duet.song").read_text(encoding="utf-8")
    assert "voice Tenor" in data["text"]
    assert "Send another output" in refused("import_song", path="duet.mid", track="Alto")
    assert "not a text encoding" in refused("import_song", path="duet.mid", encoding="base64")


def test_plain_lyrics_get_a_tune():
    assert descant("build", write("words.txt", LYRICS)).status == 0
    lyrics = [lyric for _, lyric in sung_in("words.svp") if lyric not in "+-"]
    assert lyrics == LYRICS.split()


def test_a_numeral_in_plain_lyrics_is_reported():
    ran = descant("import", write("words.txt", "1. Back in 1999 we sang\nOn the 4th of May"))
    assert "A numeral gets just one note: `1999` and `4th`." in ran.out


def test_lyrics_that_no_singer_has_are_refused():
    ran = descant("import", write("words.txt", "Hello мир"))
    assert ran.status == 1
    assert "does not sing" in ran.err


@pytest.mark.parametrize(
    ("text", "stanzas"),
    [
        (LYRICS, [("Verse", 2, 1), ("Chorus", 1, 1), ("Verse 2", 1, 1), ("Chorus", 0, 1)]),
        ("[Verse 1: Ann]\nAm F\none\ntwo\nChorus x2\noh", [("Verse 1", 2, 1), ("Chorus", 1, 2)]),
        (
            "Verse:\none\n(Verse)\ntwo\n[Solo] x2",
            [("Verse", 1, 1), ("Verse 2", 1, 1), ("Solo", 0, 2)],
        ),
        ("a b\n\nc d\n\ne f\n\n\ng h\n\nBridge of sighs", [("Verse", 3, 1), ("Verse 2", 2, 1)]),
    ],
)
def test_stanzas(text, stanzas):
    found = read_lyric_sheet(text, "").stanzas
    assert [(each.name, len(each.lines), each.times) for each in found] == stanzas


def test_a_note_with_an_empty_lyric_stays_visible():
    descant("build", write("scale.song"))
    project = document.load(Path("scale.svp").read_bytes())
    project["tracks"][0]["mainGroup"]["notes"][1]["lyrics"] = ""
    assert 'lyrics: do "" sol do' in notate(music_in(project, "")).text


def test_a_library_group_is_placed_by_its_reference():
    descant("build", write("one.song", "lead: C4"))
    project = document.load(Path("one.svp").read_bytes())
    track = project["tracks"][0]
    project["library"] = [{**track["mainGroup"], "uuid": "shared"}]
    track["groups"] = [{"groupID": "shared", "blickOffset": 2 * 705_600_000, "pitchOffset": 7}]
    assert "C4 r G4" in notate(music_in(project, "")).text
