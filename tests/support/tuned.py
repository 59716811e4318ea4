"""A song whose every note is tuned in its own way, in a project with a track of the user's."""

import json
from pathlib import Path

from support.commands import descant, write
from support.projects import BEAT, loaded
from support.sessions import tags
from support.studio import save

HEAD = "title: Lanterns\nvoice lead: english\nvoice alto: english\n"
FOLLOW = "alto: follow lead 3rd below\n"
VERSE = (
    "[Verse]\nlead: C4 D4 E4 G4 | A4:2 G4 E4 | F4 E4 D4 C4 | D4:3 r |\n"
    "lyrics: one two three four five six sev eight nine ten lev twelve\n" + FOLLOW
)
CHORUS = (
    "[Chorus]\nlead: C5:2 B4 A4 | G4 A4 B4:2 | C5 G4 E4 G4 | C5:3 r |\n"
    "lyrics: red green blue gold grey pink teal white black brown rose\n" + FOLLOW
)
END = "[End]\nlead: E4:2 D4:2 | C4:4 |\nlyrics: good night all\n" + FOLLOW
SONG = HEAD + VERSE + CHORUS + END
INTRO = "[Intro]\nbars: 2\n"
WITH_INTRO = HEAD + INTRO + VERSE + CHORUS + END


def swapped(text):
    return text.replace("\nlead:", "\nx:").replace("\nalto:", "\nlead:").replace("\nx:", "\nalto:")


def succeeds(*arguments):
    ran = descant(*arguments)
    assert ran.status == 0, ran.err
    return ran.out


def build(text, *flags, song="a.song"):
    return succeeds("build", write(song, text), *flags)


def refused(*arguments):
    """Returns the error, having checked that no song or project changed."""
    files = {path: path.read_bytes() for path in Path().glob("*.s[ov]*")}
    ran = descant(*arguments)
    assert (ran.status, {path: path.read_bytes() for path in files}) == (1, files)
    return ran.err


def tuned(text=SONG, studio=1, own_beat=32):
    """Builds and tunes `a.svp`. Returns what `tuning` says of it."""
    build(text)
    save(loaded("a.svp"), "a.svp", studio, groups=3)
    project = loaded("a.svp")
    notes = sorted(tags.notes_in(project), key=lambda note: (note.track, note.onset))
    tags.tag(project, [(note, number) for number, note in enumerate(notes, 1)])
    tags.add_own_track(project, [(own_beat, 1000)])
    store(project)
    return tuning()


def store(project, path="a.svp"):
    write(path, json.dumps(project))


def notes(path="a.svp", track=None):
    found = sorted(tags.notes_in(loaded(path)), key=lambda note: (note.track, note.onset))
    return [note for note in found if track in (None, note.track)]


def tuning(path="a.svp"):
    """Each tag by its note's track and beat, having checked that its curve is there too."""
    for note in notes(path):
        assert note.tag is None or (note.has_its_bump() and note.has_its_control()), note[:5]
    return {(note.track, note.onset / BEAT): note.tag for note in notes(path)}


def moved(tags_by_place, beats, since=0):
    return {(track, at + beats * (at >= since)): tag for (track, at), tag in tags_by_place.items()}


def change(word, track="lead", path="a.svp", **values):
    """In the project, the first note that sings a word."""
    project = loaded(path)
    held = sorted(tags.notes_in(project), key=lambda note: note.onset)
    next(n for n in held if (n.track, n.word) == (track, word)).data.update(values)
    store(project, path)


def pitch_of(word, track="lead", path="a.svp"):
    return next(note.pitch for note in notes(path, track) if note.word == word)


def words(track="lead", path="a.svp"):
    return [note.word for note in notes(path, track)]
