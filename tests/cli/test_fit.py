"""`descant fit`: new words on a song that exists."""

from pathlib import Path

import pytest

from descant.edit.rewording import pronunciation
from descant.language.analysis import analyse
from descant.score.model import notes_of_section
from descant.source.text import Edit
from support.commands import descant, write

pytestmark = pytest.mark.usefixtures("folder")

TUNE = "C4 D4 E4 F4 | G4 A4 G4 r |"
OLD, NEW = "Rain is on the hill to-day", "Boats come home a-cross the bay"
PLAIN = NEW.replace("-", "")


def fitted(song, words, *flags):
    ran = descant("fit", write("a.song", song), "--lyrics", write("w.txt", words), *flags)
    assert ran.status == 0, ran.err
    return Path("a.song").read_text(encoding="utf-8")


def refused(song, words, *flags):
    ran = descant("fit", write("a.song", song), "--lyrics", write("w.txt", words), *flags)
    assert ran.status == 1
    assert Path("a.song").read_text(encoding="utf-8") == song
    return ran.err


def sung(text, voice="lead"):
    """The words of each playing, with the language of its first."""
    analysis = analyse(text)
    assert analysis.ok
    [own] = [each for each in analysis.score.voices if each.name == voice]
    found = []
    for section in analysis.score.sections:
        notes = notes_of_section(own.notes, section)
        words = " ".join(note.lyric for note in notes if note.lyric not in "+-")
        found += [(words, notes[0].options.language or own.language)] if notes else []
    return found


def words(text, voice="lead"):
    return [each for each, _ in sung(text, voice)]


@pytest.mark.parametrize(
    "old",
    [
        f"lead: {TUNE}\nlyrics: {OLD}\n",
        f"lead: {TUNE}\n",
        f"lead: {TUNE}\nlyrics: Too few\nlyrics: by far and then far far far too many\n",
        'lead: C4=Rain[r ey n] D4=is{phonemes="ih z"} E4=on F4=空(そ) | G4 A4=to- G4=day r |\n',
    ],
)
def test_words_take_the_place_of_any_old_ones(old):
    assert fitted(old, PLAIN).split() == f"lead: {TUNE} lyrics: {NEW}".split()


def test_comments_line_ends_and_the_encoding_stay_and_a_backup_is_kept():
    old = f"title: Café\r\nlead:   {TUNE}  # tune\r\nlyrics: {OLD}  # words\r\n".encode("utf-16")
    assert descant("fit", write("a.song", old), "--lyrics", write("w.txt", PLAIN)).status == 0
    assert Path("a.song").read_bytes() == old.decode("utf-16").replace(OLD, NEW).encode("utf-16")
    assert [each.read_bytes() for each in Path(".descant/backups").iterdir()] == [old]


def test_an_encoding_for_the_sheet_does_not_spoil_a_song_in_utf_8():
    song = f"title: 海\nlead: {TUNE}\n"
    text = fitted(song, "さくらのはなが".encode("euc_jp"), "--encoding", "euc_jp")
    assert text == f"{song}lyrics: さくらのはなが\n"


def test_a_dry_run_shows_the_change_and_writes_nothing():
    song = write("a.song", f"lead: {TUNE}\n")
    ran = descant("fit", song, "--lyrics", write("w.txt", PLAIN), "--dry-run")
    assert f"+lyrics: {NEW}" in ran.out
    assert song.read_text() == f"lead: {TUNE}\n"


def test_a_sheets_signs_never_become_notation():
    text = fitted(f"lead: {TUNE}\n", '"You" & me~ (oh) | #go_ on[ah]')
    assert words(text) == ["You and me oh go on ah"]


def test_a_translated_section_leaves_its_copies_and_the_others_as_they_were():
    song = f"[Verse]\nlead: {TUNE}\nlyrics: {OLD}\n[Verse]\n[Outro] like Verse\n"
    text = fitted(song, "La luz de mi corazón", "--section", "Verse", "--language", "spanish")
    new = ("La luz de mi corazón", "spanish")
    assert sung(text) == [new, new, ("Rain is on the hill today", "english")]


def test_kana_in_one_section_do_not_change_the_voice():
    song = f"[A]\nlead: {TUNE}\nlyrics: no no no go to me now\n[B] like A\n"
    text = fitted(song, "さくらのはなが", "--section", "B")
    assert [language for _, language in sung(text)] == ["english", "japanese"]


def test_a_whole_translation_changes_the_voice():
    song = f"voice lead: japanese\nlead: {TUNE}\nlyrics: さくらのはなが\n"
    assert fitted(song, PLAIN) == f"voice lead: english\nlead: {TUNE}\nlyrics: {NEW}\n"


def test_english_among_kana_is_sung_as_english():
    [voice] = analyse(fitted(f"lead: {TUNE}\n", "さくらの take me home")).score.voices
    languages = [note.options.language or voice.language for note in voice.notes]
    assert languages == ["japanese"] * 4 + ["english"] * 3


def test_a_chorus_that_is_given_once_serves_its_repeats():
    song = f"[Chorus] x2\nlead: {TUNE}\nlyrics: {OLD}\n"
    assert fitted(song, PLAIN) == song.replace(OLD, NEW)


def test_an_x2_with_two_sets_of_words_is_written_out():
    song = f"[Verse] x2\nlead: {TUNE}\nlyrics: {OLD}\n"
    second = "Gulls are gone and so am I"
    assert words(fitted(song, f"{PLAIN}\n\n{second}")) == [PLAIN, second]


def test_a_sheet_with_some_of_the_headings_changes_only_those_sections():
    song = f"[Verse]\nlead: {TUNE}\nlyrics: {OLD}\n[Verse 2] like Verse\nlyrics: {OLD} \n[Coda]\n"
    song = song.replace(f"{OLD} \n", "Gulls are gone and so am I\n") + f"lead: {TUNE}\n"
    assert words(fitted(song, f"[Verse 2]\n{PLAIN}"))[:2] == [OLD.replace("-", ""), PLAIN]


CHOIR = (
    f"soprano: {TUNE}\nalto: (C4 ~B3) B3 C4 D4 | E4 F4 E4 r |\nlyrics: {OLD}\n"
    "tenor: follow soprano octave below\nbass: C3:4 | C3:3 r |\nlyrics: Ooh _\n"
)


def test_a_choir_shares_the_new_words_and_an_ooh_stays():
    assert fitted(CHOIR, PLAIN) == CHOIR.replace(OLD, NEW)


@pytest.mark.parametrize("voice", ["alto", "tenor"])
def test_one_voice_alone_gets_new_words(voice):
    text = fitted(CHOIR, PLAIN, "--voice", voice)
    assert words(text, voice) == [PLAIN]
    assert words(text, "soprano") == [OLD.replace("-", "")]


def test_a_duet_takes_the_lines_in_turn():
    song = (
        f"voice her\nvoice him\nher: {TUNE}\nlyrics: {OLD}\n"
        f"him@3: {TUNE}\nlyrics: Wind is in the trees at dawn\n"
    )
    text = fitted(song, f"{PLAIN}\nGulls are gone and so am I")
    assert (words(text, "her"), words(text, "him")) == ([PLAIN], ["Gulls are gone and so am I"])


def test_words_run_on_over_a_copys_own_bars_and_exceptions():
    song = (
        f"[A]\nlead: {TUNE}\nlyrics: {OLD}\n[B] like A\nlead@2: G4=a G4=b G4=c r |\n"
        "except lead@1.1: =Rain -> =Snow\nexcept lead@1.2: D4=is -> E4\n"
    )
    text = fitted(song, PLAIN, "--section", "B")
    assert words(text) == [OLD.replace("-", ""), PLAIN]
    assert "Snow" not in text
    assert not analyse(text).diagnostics


def test_no_word_runs_over_the_edge_of_a_range():
    song = (
        f"[A]\nlead: {TUNE}\nlyrics: {OLD}\nalto@1-1: follow lead unison\nalto lyrics: Ooh _ _ _\n"
    )
    assert words(fitted(song, "Boats come to harbour at last"), "alto") == ["Ooh"]


def test_a_note_that_the_old_words_cut_stays_cut():
    song = "lead: C4 D4 E4 F4 | G4:2 G4 r |\nlyrics: Rain &is on the hill to-day\n"
    assert "lyrics: Boats &come home" in fitted(song, "Boats come home to sleep at last")


def test_refusals_name_the_cause_and_write_nothing():
    song = f"[Verse]\nlead: {TUNE}\n"
    assert "far from fitting" in refused(song, "so many words " * 9)
    assert "`[Verse 2] like Verse`" in refused(song, f"{PLAIN}\n\nGulls are gone and so am I")
    assert "Did you mean `Verse`" in refused(song, PLAIN, "--section", "Vers")
    assert "`lead`" in refused(song, PLAIN, "--voice", "alto")
    assert "does not sing" in refused(song, "Лодки идут домой")
    assert "has errors" in refused("lead: C4 H9 |\n", PLAIN)


def report(song, words, *flags):
    ran = descant("fit", write("a.song", song), "--lyrics", write("w.txt", words), *flags)
    assert ran.status == 0, ran.err
    return Path("a.song").read_text(encoding="utf-8"), ran.out


def tune_of(text):
    voices = analyse(text).score.voices
    return [[(note.onset, note.duration, note.pitch) for note in each.notes] for each in voices]


IN_MANDARIN = f"voice lead: mandarin\nvoice echo: mandarin\nlead: {TUNE}\nlyrics: 小船慢慢回到家\n"


@pytest.mark.parametrize(
    ("notes", "old", "new"),
    [
        ("r:2 r:.5 F4:.5 E4:.5 E4:.5 | F4:2 r:2 |", "慢回到家", "across the bay"),
        ("r:4 | r:4 | r:2 C4 D4 | E4:2 r:2 |", "小船慢", "Boats come home"),
        (f"r:4 | r:4 | r:4 | r:4 | {TUNE}", "小船慢慢回到家", PLAIN),
        ("r:4 | r:4 | r E4 D4 C4 |", "到 _ 家", "the bay"),
    ],
)
def test_a_voice_that_had_some_of_the_leads_words_at_another_time_gets_the_new(notes, old, new):
    text, said = report(f"{IN_MANDARIN}echo: {notes}\nlyrics: {old}\n", PLAIN)
    assert sung(text, "echo") == [(new, "english")]
    assert "keeps" not in said


@pytest.mark.parametrize("own", ["C4 D4 r:2 |\nlyrics: hai ya", "C4=hai D4=ya r:2 |"])
def test_words_of_a_voices_own_are_named_by_bar_and_keep_their_language(own):
    song = f"{IN_MANDARIN}echo: {TUNE}\nlyrics: 小船慢慢回到家\necho: {own}\n"
    text, said = report(song, PLAIN)
    _, echo = analyse(text).score.voices
    languages = [note.options.language or echo.language for note in echo.notes]
    assert languages == ["english"] * 7 + ["mandarin"] * 2
    assert "echo keeps its old words in bar 3." in said


ACROSS_A_REST = "lead: C4 D4 E4 F4 | G4 r A4 G4 | F4:4 |\n"


def test_a_compound_across_a_rest_is_cut_rightly_and_gets_phonemes():
    text = fitted(ACROSS_A_REST, "We will be friends forevermore")
    assert "friends for[f er] ev[eh] er[v er] more[m ao r]" in text


def test_an_unknown_word_across_a_rest_is_named():
    _, said = report(ACROSS_A_REST, "We will be friends zor-ble-fan-tic")
    assert "until they are given phonemes: `zorblefantic` in bar 2." in said


def test_a_respelling_that_fails_its_proof_leaves_the_word_with_its_warning(monkeypatch):
    def spoiling(_, after):
        return [Edit.insert(len(after.index.text) - 1, " and more")]

    monkeypatch.setattr(pronunciation, "respellings", spoiling)
    text, said = report(ACROSS_A_REST, "We will be friends forevermore")
    assert text.endswith("friends for-ev-er-more\n")
    assert "perhaps silent there: `ev-` in bar 2." in said


@pytest.mark.parametrize(("studio", "glide"), [("1", "U"), ("2", "W")])
def test_a_spanish_elision_gets_its_phonemes(studio, glide):
    song = f"studio: {studio}\nlead: C4 D4 E4 F4 | G4:4 |\n"
    text = fitted(song, "Y cuen-to el a-gua", "--language", "spanish")
    assert f"cuen-to~el[k {glide} e n t o e l]" in text
    assert not analyse(text).diagnostics


def test_attached_syllables_go_into_lines_even_where_they_stay_the_same():
    song = "[A]\nlead: C4=One D4=more E4=hill r |\nlead: G4=one A4=more G4=light r |\n[B] like A\n"
    text = fitted(song, "One more bend\none more mile", "--section", "A")
    assert "=" not in text
    assert text.endswith("[B] like A\nlyrics: One more hill\nlyrics: one more light\n")


def test_a_line_over_written_notes_and_a_follow_is_written_out_in_order():
    song = (
        f"[A]\nlead: {TUNE}\nlyrics: {OLD}\nalto@1-1.2: follow lead unison\n"
        "alto@1.3: C4 D4 |\nlyrics: on the\nalto@2-2: follow lead unison\n"
    )
    text, said = report(song, PLAIN, "--voice", "alto")
    assert (words(text, "alto"), tune_of(text)) == ([PLAIN], tune_of(song))
    assert "Written out note by note, to carry the new words: alto in [A]." in said


@pytest.mark.parametrize(
    "heading", ["[B] like A\nexcept lead@1.4+.5", "[B] like A x2\nexcept lead@1.4+.5 2nd time"]
)
def test_an_exception_on_a_piece_of_a_cut_note_is_written_out(heading):
    song = f"[A]\nlead: C4 D4 E4 F4 | r:4 |\nlyrics: Rain is on the &hill\n{heading}: F4 -> G4\n"
    text = fitted(song, "Boats come home now", "--section", "B")
    assert words(text)[:2] == ["Rain is on the hill", "Boats come home now"]
    assert tune_of(text)[0][-2:] == tune_of(song)[0][-2:]


def test_with_a_project_the_pieces_of_a_cut_note_stay_notes():
    song = "lead: C4 D4 E4 F4 | r:4 |\nlyrics: Rain is on the &hill\n"
    assert len(tune_of(fitted(song, "Boats come home now"))[0]) == 4
    assert descant("build", write("a.song", song), "--no-band").status == 0
    assert tune_of(fitted(song, "Boats come home now")) == tune_of(song)


def test_what_can_not_be_written_out_is_refused_with_its_section_and_a_remedy():
    song = (
        f"[Verse]\nlead: {TUNE}\nlyrics: {OLD}\nalto@1: C4 D4 E4 F4 |\nlyrics: Rain is on the\n"
        "alto@2-2: follow lead unison {delay=20ms}\n"
    )
    said = refused(song, PLAIN, "--voice", "alto")
    assert "in [Verse]" in said
    assert "Write that section's notes out" in said


def test_a_follower_that_would_finish_a_word_in_the_next_section_is_written_out():
    song = (
        "[A]\nlead: C4 D4 E4 F4 |\nlyrics: Rain is on us\nalto@1-1: follow lead unison\n"
        "[B]\nlead: G4 A4 G4 r |\nlyrics: all the day\nalto: r E4 E4 r |\nlyrics: the day\n"
    )
    text = fitted(song, "Boats come home a-cross the bay", "--voice", "lead")
    assert tune_of(text) == tune_of(song)
    assert words(text, "alto")[-1] == "the day"


def test_an_exception_does_not_pass_from_a_cut_note_to_another():
    song = (
        "[A]\nlead: C4 D4 E4 F4 | r:4 |\nlyrics: Rain is &on the hill\n"
        "[B] like A\nexcept lead@1.2: D4 D4 -> G4 A4\n"
    )
    text = fitted(song, "Boats come home now", "--section", "B")
    assert tune_of(text) == tune_of(song)
    assert not analyse(text).diagnostics


@pytest.mark.parametrize("flag", ["--section", "--voice"])
def test_an_empty_name_does_not_mean_the_whole_song(flag):
    song = write("a.song", f"lead: {TUNE}\nlyrics: {OLD}\n")
    ran = descant("fit", song, "--lyrics", write("w.txt", PLAIN), flag, "")
    assert "is empty" in ran.err
    assert OLD in song.read_text()


def test_words_that_could_lie_anywhere_are_said_to_be_in_doubt():
    song = write("a.song", "lead: " + "C4 " * 52 + "\n")
    ran = descant("fit", song, "--lyrics", write("w.txt", ("春天" * 10 + "\n") * 2))
    assert "Much of this fit is in doubt" in ran.out
