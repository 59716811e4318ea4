import threading
from pathlib import Path

import pytest

import descant
from descant.actions import check as checking
from descant.actions import read
from descant.host import locks
from descant.mcp import teaching
from support.assistant import refused, use
from support.commands import SCALE, write
from support.projects import loaded, notes_of

pytestmark = pytest.mark.usefixtures("folder")
SONG = """\
key: C  # for now

[Verse]
# quietly
lead:   C4 D4 E4 r |  # low
lyrics: one two three

# the big part
[Chorus]
lead: G4=riv- A4=er G4=run r |

[Verse 2] like Verse

[Chorus]
"""
HARMONY = "[Chorus]\nchords: C\nalto: harmonize lead below"


def test_the_example_that_teaches_the_notation_is_a_good_song():
    assert descant.check_text(teaching.EXAMPLE) == []


def test_check_counts_what_a_model_can_not():
    text, data = use("check_song", text=teaching.EXAMPLE + "\n[Tag]\nlead: ... G4=oh | A4:4 |")
    assert "lead (Kasane Teto, english): 28 notes, 62 (D4) to 78 (F#5)" in text
    assert "[Verse] bars 2-3, G major; lead 7 notes, 7 syllables\n" in text
    assert "[Chorus] bars 6-7, G major; lead 4 notes, 4 syllables; alto 4 notes" in text
    assert "[Tag] bars 12-12, G major; lead 2 notes, 1 syllable" in text
    assert (data["ok"], data["bars"]) == (True, 12)


def test_check_gives_fixes_and_facts_for_a_song_with_errors():
    text, data = use("check_song", text="lead: C4 D4 E4\nlyrics: river run")
    assert "fix: Split" in text
    assert data["diagnostics"][0]["fixes"][0]["edits"][0]["text"] == "riv-er"
    assert (data["ok"], data["voices"][0]["note_count"]) == (False, 3)


def test_a_flood_of_errors_is_cut_with_advice():
    text, data = use("check_song", text="lead: C4 oops\n" * 900)
    assert "call check_song again" in text
    assert len(data["diagnostics"]) + data["left_out"] == 900


@pytest.mark.parametrize("output", ["out/No. 9.svp", "out/No. 9.song", "out/No. 9"])
def test_compile_saves_the_song_beside_its_project(output, folder):
    _, data = use("compile_song", text=SCALE, output=output)
    assert data["project"] == str(folder / "out/No. 9.svp")
    assert Path("out/No. 9.song").read_text() == SCALE
    assert len(notes_of(loaded("out/No. 9.svp"))) == 4


def test_compile_again_keeps_the_old_text():
    use("compile_song", text=SCALE, output="a.svp")
    _, data = use("compile_song", text="lead: D4", output="a.svp")
    assert [Path(backup).read_text() for backup in data["backups"]] == [SCALE]


@pytest.mark.parametrize("theirs", ["a.song", "a.svp"])
def test_compile_needs_force_to_replace_other_work(theirs):
    write(theirs, "lead: G4")
    assert "force=true" in refused("compile_song", text=SCALE, output="a.svp")
    _, data = use("compile_song", text=SCALE, output="a.svp", force=True)
    assert [Path(backup).read_text() for backup in data["backups"]] == ["lead: G4"]


@pytest.mark.parametrize(
    ("arguments", "advice"),
    [
        ({"text": "lead: C4 |", "output": "a.svp"}, "3 beats short"),
        ({"text": SCALE}, "Send `output`"),
        ({"text": SCALE, "output": "a.exe"}, ".svp"),
        ({"text": SCALE, "path": "a.song"}, "not both"),
        ({}, "either `text`"),
    ],
)
def test_compile_refuses(arguments, advice):
    assert advice in refused("compile_song", **arguments)


@pytest.mark.parametrize(
    ("arguments", "old", "new"),
    [
        ({"action": "set", "setting": "key", "value": "G"}, "key: C", "key: G"),
        ({"action": "set", "setting": "Tempo", "value": 90}, "now\n", "now\ntempo: 90\n"),
        (
            {"action": "set", "section": "verse 2", "setting": "transpose", "value": "2"},
            "like Verse\n",
            "like Verse\ntranspose: 2\n",
        ),
        ({"action": "set", "setting": "key", "value": ""}, "key: C  ", ""),
        (
            {"action": "replace_section", "section": "Verse", "text": "lead: F4:4=ah"},
            "lead:   C4 D4 E4 r |  # low\nlyrics: one two three",
            "# low\nlead: F4:4=ah",
        ),
        (
            {"action": "replace_section", "section": "Verse 2", "text": "[End]\nlead: C4=ah\n"},
            "[Verse 2] like Verse",
            "[End]\nlead: C4=ah",
        ),
        (
            {"action": "insert_section", "text": "[Verse]", "before": "Chorus", "occurrence": 1},
            "# the big",
            "[Verse]\n\n# the big",
        ),
        (
            {"action": "insert_section", "text": "[Gap]\nbars: 1", "after": "Verse"},
            "three\n",
            "three\n\n[Gap]\nbars: 1\n",
        ),
        (
            {"action": "insert_section", "text": "[Verse]"},
            "Verse\n\n[Chorus]\n",
            "Verse\n\n[Chorus]\n\n[Verse]\n",
        ),
        ({"action": "remove_section", "section": "Verse 2"}, "[Verse 2] like Verse\n\n", ""),
        (
            {"action": "remove_section", "section": "Chorus", "occurrence": 2},
            "Verse\n\n[Chorus]",
            "Verse",
        ),
        (
            {"action": "lyrics", "section": "Verse", "text": "a new day"},
            "one two three",
            "a new day",
        ),
        (
            {"action": "lyrics", "section": "Verse", "text": "a-\ngain now"},
            "one two three",
            "a-gain now",
        ),
        (
            {"action": "lyrics", "section": "Verse 2", "text": "lyrics: four five six"},
            "like Verse\n",
            "like Verse\nlyrics: four five six\n",
        ),
        (
            {"action": "lyrics", "section": "Chorus", "occurrence": 1, "text": "Oh, a-way!"},
            "G4=riv- A4=er G4=run",
            "G4=Oh A4=a- G4=way",
        ),
        (
            {"action": "replace_section", "section": "Chorus", "text": "lead: C4=ah"},
            "lead: G4=riv- A4=er G4=run r |",
            "lead: C4=ah",
        ),
        (
            {"action": "replace", "section": "Chorus", "old": "[Chorus]", "text": HARMONY},
            "part\n[Chorus]",
            f"part\n{HARMONY}",
        ),
        ({"action": "replace", "old": "lead: C4 D4", "text": "lead: C4 F4"}, "  C4 D4", "C4 F4"),
    ],
)
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_edit_song(arguments, old, new, newline):
    song = write("a.song", SONG.replace("\n", newline))
    _, data = use("edit_song", path="a.song", **arguments)
    assert song.read_bytes().decode() == SONG.replace(old, new).replace("\n", newline)
    assert data["diagnostics"] == []


@pytest.mark.parametrize(
    ("written", "old", "new", "result"),
    [
        ("lead: (D5=き C5=み) D5=は", "きみ", "そら", "lead: (D5=そ C5=ら) D5=は"),
        (
            "lead: C4 D4 E4 F4\nlyrics: A riv-er, _",
            "river",
            "window",
            "lead: C4 D4 E4 F4\nlyrics: A win-dow, _",
        ),
        ("lead: C4 D4\nlyrics: riv-er", "river", "my love", "lead: C4 D4\nlyrics: my love"),
    ],
)
def test_replace_finds_words_as_they_are_sung(written, old, new, result):
    song = write("a.song", written)
    use("edit_song", path="a.song", action="replace", old=old, text=new)
    assert song.read_text(encoding="utf-8") == result


def test_set_declares_a_voice_or_changes_its_line():
    song = write("a.song", "tempo: 90\nlead: C4")
    for singer in ('"Teto"', '"SOLARIA"'):
        use("edit_song", path="a.song", action="set", setting="voice lead", value=singer)
    assert song.read_text() == 'tempo: 90\nvoice lead: "SOLARIA"\nlead: C4'


def test_words_for_a_section_of_chords_get_a_tune():
    write("a.song", "[Verse]\nchords: C | F | G | C |\n")
    use(
        "edit_song",
        path="a.song",
        action="lyrics",
        section="Verse",
        text="A paper moon\nlooks down",
    )
    assert use("check_song", path="a.song")[1]["voices"][0]["note_count"] == 6


def test_transposing_rewrites_the_notes_and_the_key():
    song = write("a.song", SONG)
    _, data = use("edit_song", path="a.song", action="transpose", semitones=2)
    assert "+lead:   D4 E4 F#4 r |  # low" in data["diff"]
    assert song.read_text().startswith("key: D  # for now")


def test_an_edit_reports_only_new_diagnostics_and_fix_mends_them():
    song = write("a.song", "lead: C8 D4 E4\nlyrics: a b c\n")
    text, data = use("edit_song", path="a.song", action="lyrics", text="river run")
    assert [found["code"] for found in data["diagnostics"]] == ["lyrics-count"]
    assert "1 error and 1 warning" in text
    use("edit_song", path="a.song", action="fix")
    assert song.read_text().endswith("lyrics: riv-er run\n")


def test_a_following_voice_gets_words_of_its_own():
    song = write("a.song", "lead: C4=a D4=b\nalto: follow lead unison\n")
    use("edit_song", path="a.song", action="lyrics", voice="alto", text="ooh _")
    use("edit_song", path="a.song", action="lyrics", voice="lead", text="c d")
    assert song.read_text() == "lead: C4=c D4=d\nalto: follow lead unison\nalto lyrics: ooh _\n"


@pytest.mark.parametrize(
    ("arguments", "advice"),
    [
        ({"action": "remove_section", "section": "Vrese"}, "Did you mean `Verse`?"),
        ({"action": "remove_section", "section": "Chorus"}, "Send `occurrence`"),
        ({"action": "remove_section"}, "needs section"),
        ({"action": "insert_section", "text": "lead: C4"}, "starts with its heading"),
        ({"action": "insert_section", "text": "[Verse] x999999"}, "limit"),
        ({"action": "set", "setting": "bpm", "value": "9"}, "Did you mean `tempo`?"),
        ({"action": "set", "setting": "title", "value": "a\nlead: C4"}, "one line"),
        ({"action": "replace", "old": "G4", "text": "A4"}, "stands 2 times"),
        ({"action": "replace", "old": "B9", "text": "A4"}, "not there"),
        ({"action": "lyrics", "section": "Chorus", "occurrence": 1, "text": "a b"}, "takes 3"),
        ({"action": "transpose", "semitones": 2, "occurrence": 2}, "that `occurrence` counts"),
        ({"action": "fix", "text": "x"}, "and not text"),
    ],
)
def test_edit_song_refuses(arguments, advice):
    write("a.song", SONG)
    assert advice in refused("edit_song", path="a.song", **arguments)


def test_read_file_gives_a_long_text_in_pages():
    words = "あさの ひかり\n" * 6000
    write("words.txt", words.encode("utf-16"))
    pages, offset = [], 0
    while offset is not None:
        _, data = use("read_file", path="words.txt", offset=offset)
        pages.append(data["text"])
        offset = data["next_offset"]
    assert ("".join(pages), len(pages)) == (words, 4)


def test_a_section_with_music_of_its_own_is_not_taken_for_a_repeat():
    write("a.song", SONG + "lyrics: oth-er words\n")
    edit = {"action": "replace_section", "section": "Chorus", "text": "lead: C4"}
    assert "Send `occurrence`" in refused("edit_song", path="a.song", **edit)


def test_a_replaced_draft_is_no_longer_marked_as_one():
    song = {"name": "a", "key": "C", "sections": [{"name": "A", "lyrics": "hold on"}]}
    assert "# drafted" in use("build_song", mode="direct", song=song)[1]["text"]
    use("edit_song", path="a.song", action="replace_section", section="A", text="lead: C4")
    assert Path("a.song").read_text().endswith("[A]\nlead: C4\n")


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ("夜景", "景色(けしき)", "景色(けしき)を"),
        ("夜景(やけい)", "けしき", "けしきを"),
        ("夜景を", "けしきが", "けしきが"),
        ("夜景", "景色", "景色を"),
    ],
)
def test_a_replaced_kanji_takes_its_reading_with_it(old, new, words):
    song = write("a.song", "lead: C4 D4 E4 F4\nlyrics: 夜景(やけい)を\n")
    use("edit_song", path="a.song", action="replace", old=old, text=new)
    assert song.read_text(encoding="utf-8").endswith(f"lyrics: {words}\n")


@pytest.mark.parametrize("old", ["きみは", "きみわ"])
def test_so_does_a_particle(old):
    song = write("a.song", "lead: C4 D4 E4\nlyrics: きみは(わ)\n")
    use("edit_song", path="a.song", action="replace", old=old, text="ぼくも")
    assert song.read_text(encoding="utf-8").endswith("lyrics: ぼくも\n")


@pytest.mark.parametrize("old", ["夜", "景"])
def test_half_of_a_word_with_one_reading_is_not_replaced(old):
    write("a.song", "lead: C4 D4 E4\nlyrics: 夜景(やけい)\n")
    assert "whole word" in refused("edit_song", path="a.song", action="replace", old=old, text="風")


def test_a_kanji_that_stands_with_and_without_a_reading_is_not_guessed_at():
    write("a.song", "title: 空\nlead: C4 D4\nlyrics: 空(そら)\n")
    message = refused("edit_song", path="a.song", action="replace", old="空", text="海(うみ)")
    assert "`空` and `空(そら)`" in message


@pytest.mark.parametrize(
    ("module", "name", "tool", "path"),
    [
        (read, "check", "compile_song", "a.song"),
        (checking, "check_untried", "import_song", "a.svp"),
    ],
)
def test_no_edit_comes_between_reading_a_song_and_saving(module, name, tool, path, monkeypatch):
    use("compile_song", text=SCALE, output="a.svp")
    check, was_free = getattr(module, name), []

    def under_the_lock(source, *rest, **options):
        turn = locks._turns[locks._lock_name(source.path.parent)]
        other = threading.Thread(target=lambda: was_free.append(turn.acquire(blocking=False)))
        other.start()
        other.join()
        assert was_free == [False]
        return check(source, *rest, **options)

    monkeypatch.setattr(locks, "_turns", {locks._lock_name(Path.cwd()): threading.RLock()})
    monkeypatch.setattr(module, name, under_the_lock)
    use(tool, path=path)
    assert was_free


def test_a_refusal_names_no_flag_of_the_command_line():
    write("a.band.wav", "a recording")
    message = refused("compile_song", text="style: pop\ntempo: 400\nchords: C", output="a.svp")
    assert message.endswith("Move it away, or build without `style:`.")


def test_a_project_is_not_built_from_text_that_can_not_be_saved():
    use("compile_song", text=SCALE, output="a.svp")
    Path("a.song").chmod(0o444)
    assert "read-only" in refused("compile_song", text="lead: C4", output="a.svp")


def test_a_title_is_set_whole():
    write("a.song")
    use("edit_song", path="a.song", action="set", setting="title", value="Take # 2")
    assert use("check_song", path="a.song")[1]["title"] == "Take # 2"


def test_an_edit_that_needs_utf8_says_so_and_warns_no_more():
    Path("a.song").write_bytes("lead: C4 D4 E4\nlyrics: さくら\n".encode("cp932"))
    text, _ = use("edit_song", path="a.song", action="lyrics", text="바다다")
    assert "It is now UTF-8, since Shift-JIS lacks" in text
    assert "legacy-encoding" not in text
    assert "바다다" in Path("a.song").read_text(encoding="utf-8")


def test_a_song_is_never_sent_to_import_for_its_encoding():
    Path("a.song").write_bytes("lead: C4 D4\nlyrics: 바다\n".encode("cp949"))
    said = [
        use("read_file", path="a.song")[0],
        use("check_song", path="a.song")[0],
        refused("edit_song", path="a.song", action="lyrics", text="나비"),
    ]
    assert all("EUC-KR" in text and "import_song" not in text for text in said)


def test_the_summary_names_every_meter_and_the_range_of_tempos():
    text, data = use("check_song", text="meter: 4/4 | 3/4 | 6/8\ntempo: 100:4 80\nlead: C4:10")
    assert "100 BPM at first (80 to 100 in all), 4/4 (also 3/4 and 6/8)." in text
    assert (data["tempo"], data["meter"]) == (100, "4/4")
