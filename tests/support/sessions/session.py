"""One seeded session: edits on both sides, and all that happens to files in weeks of work."""

import json
import random
import shutil
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from descant.language.analysis import analyse
from support.commands import descant, write
from support.projects import BEAT, loaded
from support.sessions import tags
from support.sessions.judging import Build, Edit, Judge, located
from support.sessions.song import Song, Writer
from support.studio import save

EVENTS = 7
# So few notes are unrecognisable once a Save As and two edits have come between.
A_SKETCH = 4
STORE = ".descant"


class Moment(NamedTuple):
    """A version that the session can come back to."""

    song: Song
    project: bytes
    aside: frozenset[int]
    # Which loss of records it came after.
    era: int


class Desk:
    """One person's folder, with a song and its project in it."""

    def __init__(self, session, folder, name="a"):
        self.session, self.folder, self.name = session, Path(folder), name
        self.song = None
        # The notes whose tuning this folder's records hold.
        self.aside = frozenset()
        self.has_true_record = True

    @property
    def text(self):
        return self.folder / f"{self.name}.song"

    @property
    def project(self):
        return self.folder / f"{self.name}.svp"

    def notes(self):
        return tags.notes_in(loaded(self.project))

    def edit(self, times=1):
        for _ in range(times):
            what, self.song = self.session.writer.edit(self.song)
            self.session.log.append(f"  {self.folder}: {what}")

    def run(self, *arguments):
        ran = descant(*arguments)
        errors = ran.err[max(ran.err.rfind("descant: "), 0) :] if ran.status else ""
        self.session.log.append(f"$ {' '.join(map(str, arguments))}\n{ran.out}{errors}")
        return ran

    def build(self, is_stale=False):
        """As a user who takes the text's version when asked, and tunes the new notes."""
        write(self.text, self.song.text())
        judge, data, before = self.session.judge, self.project.read_bytes(), self.notes()
        judge.tally["builds"] += 1
        ran = self.run("build", self.text)
        if is_forced := bool(ran.status):
            assert self.project.read_bytes() == data
            assert "check before saving" not in ran.err
            is_mine = any(
                n.track == tags.OWN_TRACK and n.tag not in self.song.starts() for n in before
            )
            if not (is_mine or judge.pending(self.song, before)):
                assert not self.has_true_record, "a needless refusal"
                judge.tally["refusals for want of a record"] += 1
            ran = self.run("build", self.text, "--force")
            assert ran.status == 0
            assert "could not keep" not in ran.out
        if "is not all as it was" in ran.out:
            judge.tally["builds that said that returning tuning was altered"] += 1
        if "another song" in ran.out:
            assert not self.has_true_record or len(before) <= A_SKETCH
            assert data in [path.read_bytes() for path in self.folder.glob(f"{STORE}/backups/*")]
            judge.tally["sketches, or songs with no record, that were changed past knowing"] += 1
            raise Over
        after = self.notes()
        build = Build(self.song, before, after, ran.out, is_forced, is_stale)
        if not judge.check(build, self.aside, self.has_true_record):
            raise Over
        tagged = [{note.tag for note in notes if note.tag} for notes in (before, after)]
        returned = tagged[1] - tagged[0]
        self.aside = (self.aside | tagged[0]) - tagged[1]
        self.has_true_record = True
        settled = self.project.read_bytes()
        if self.session.dice.random() < 0.2:
            assert self.run("build", self.text).status == 0
            assert self.project.read_bytes() == settled, "a second build changed the project"
        self._tag_new_notes(tagged[1] if is_forced else returned)

    def _tag_new_notes(self, overruled):
        """Also takes the mark off each edit that was overruled."""
        project, written = loaded(self.project), self.song.placed()
        found = located(self.song, tags.notes_in(project))

        def is_overruled(note, number):
            is_written = (note.pitch, note.word) == (written[number].pitch, written[number].word)
            return number in overruled and is_written and note.data["attributes"]["edit"]

        if new := [(n, at) for at, n in found.items() if n.tag != at or is_overruled(n, at)]:
            tags.tag(project, new)
            self.aside -= {number for _, number in new}
            self.save(project)

    def save(self, project):
        self.project.write_bytes(json.dumps(project).encode() + b"\0")

    def change_in_studio(self, project=None):
        """A word or a pitch, of a note that has no such change yet."""
        session, project = self.session, project or loaded(self.project)
        notes = [n for n in tags.notes_in(project) if n.tag and n.track != tags.OWN_TRACK]
        note = session.dice.choice(notes)
        if not note.data["attributes"]["edit"]:
            number = note.data["attributes"]["edit"] = session.writer.number()
            if session.dice.random() < 0.5:
                edit = Edit(note.tag, word=f"s{number}")
                note.data["lyrics"] = edit.word
            else:
                edit = Edit(note.tag, semitones=-11)
                note.data["pitch"] += edit.semitones
            session.judge.edits[number] = edit
            session.log.append(f"  {self.folder}: in Studio, {edit}")
        self.save(project)


class Over(Exception):
    """The model can't follow further, and nothing was lost in silence."""


class Session:
    def __init__(self, seed, project=None, has_marks=False, has_siblings=False):
        self.dice, self.log = random.Random(seed), []
        self.writer = Writer(self.dice, has_marks)
        self.judge = Judge(self.writer.originals, has_marks)
        self.desk, self._source = Desk(self, "mine"), project
        self._moments, self._era, self._has_marks = [], 0, has_marks
        self._has_siblings = has_siblings

    def play(self):
        """In an empty working directory. Returns counts of what happened."""
        events = [self.write] * 4 + [
            self.change_in_studio,
            self.pull,
            self.partner,
            self.partner,
            self.save_as,
            self.rename,
            self.restore,
            self.merge_branches,
            self.check_out,
            self.lose_records,
            self.save_stale,
            self.import_again,
            *[self.build_elsewhere] * (4 if self._has_siblings else 0),
        ]
        try:
            self._begin()
            for _ in range(EVENTS):
                desk = self.desk
                moment = Moment(desk.song, desk.project.read_bytes(), desk.aside, self._era)
                self._moments.append(moment)
                event = self.dice.choice(events)
                self.log.append(f"-- {event.__name__}")
                event()
        except Over:
            self.judge.tally["sessions that ended early"] += 1
        except Exception as problem:
            problem.add_note("\n".join(self.log))
            raise
        return self.judge.tally

    def _begin(self):
        desk, dice = self.desk, self.dice
        if self._source:
            project = loaded(self._source)
            tags.unshare(project)
            write(desk.project, json.dumps(project))
            assert desk.run("import", desk.project).status == 0
            desk.song = self.writer.song_from(desk.text.read_text(encoding="utf-8"))
            self._note_repeats(desk.song)
        else:
            desk.song = self.writer.new_song()
            assert desk.run("build", write(desk.text, desk.song.text())).status == 0
            project = loaded(desk.project)
            for note in tags.notes_in(project):
                nudge = dice.choice([0, 0, BEAT // 16])
                note.data["onset"] += nudge
                note.data["duration"] -= nudge
            studio, groups = dice.choice([1, 2]), dice.randint(1, 3)
            # Cutting a track into groups would cut marks in two, which the model does not follow.
            save(project, desk.project, studio, 1 if self._has_marks else groups)
            project = loaded(desk.project)
        found = located(desk.song, tags.notes_in(project))
        tags.tag(project, [(note, number) for number, note in found.items()])
        section = dice.choice([each for each in desk.song.sections if each.notes])
        tags.add_own_track(project, [(desk.song.starts()[section.number], section.number)])
        desk.save(project)
        if self._source or dice.random() < 0.5:
            desk.build()

    def _note_repeats(self, song):
        """A real song's choruses and doubles are copies too."""
        firsts = {}
        for note in song.placed().values():
            key = note.word, note.length, note.beat % song.bar, note.pitch % 12
            self.writer.originals[note.number] = firsts.setdefault(key, note.number)

    def _write_on(self, desk=None, most=2):
        desk = desk or self.desk
        desk.edit(self.dice.randint(0, most))
        desk.build()

    def write(self):
        self.desk.edit(self.dice.randint(1, 2))
        self.desk.build()

    def change_in_studio(self):
        self.desk.change_in_studio()
        self._write_on()

    def pull(self):
        desk = self.desk
        desk.change_in_studio()
        write(desk.text, desk.song.text())
        data, notes = desk.project.read_bytes(), desk.notes()
        # The user's own track would become a voice, which the model does not follow.
        project = loaded(desk.project)
        own = [track for track in project["tracks"] if track["name"] == tags.OWN_TRACK]
        desk.save({**project, "tracks": [t for t in project["tracks"] if t not in own]})
        assert desk.run("pull", desk.text).status == 0
        desk.project.write_bytes(data)
        found = located(desk.song, notes)
        for number, (edit, _) in self.judge.pending(desk.song, notes).items():
            pitch, word = found[number].pitch - desk.song.transposition, found[number].word
            song = desk.song.with_note(number, pitch=pitch, word=word)
            desk.song = replace(song, pulled=song.pulled | {edit})
            self.judge.pulled.add(edit)
        pulled = analyse(desk.text.read_text(encoding="utf-8")).score
        assert sorted(
            (v.name, n.onset, n.pitch, n.lyric) for v in pulled.voices for n in v.notes
        ) == (sorted((n.voice, n.beat, n.pitch, n.word) for n in desk.song.placed().values()))
        self._write_on()

    def _send(self, giver, taker, with_records):
        taker.song, taker.name = giver.song, giver.name
        write(taker.project, giver.project.read_bytes())
        if with_records:
            shutil.copytree(giver.folder / STORE, taker.folder / STORE, dirs_exist_ok=True)
        taker.has_true_record = with_records
        taker.aside = giver.aside if with_records else frozenset()

    def partner(self):
        partner = Desk(self, f"partner{self.writer.number()}")
        self._send(self.desk, partner, with_records=self.dice.random() < 0.5)
        if not partner.has_true_record:
            partner.build()
        for _ in range(self.dice.randint(1, 2)):
            self._write_on(partner)
        self._send(partner, self.desk, with_records=self.dice.random() < 0.25)
        data = self.desk.project.read_bytes()
        if self.dice.random() < 0.5:
            in_step = not self.judge.pending(self.desk.song, self.desk.notes())
            self.desk.build()
            if in_step and not any(each.name.startswith("Copy") for each in partner.song.sections):
                assert self.desk.project.read_bytes() == data, "text and project agreed"
        else:
            self._write_on(most=1)

    def save_as(self):
        """Work goes on under a new name, and the result is renamed to the old one or kept."""
        desk, old = self.desk, self.desk.name
        files = desk.text, desk.project
        desk.name = f"v{self.writer.number()}"
        shutil.copy(files[1], desk.project)
        if self.dice.random() < 0.5:
            desk.change_in_studio()
        self._write_on()
        if self.dice.random() < 0.5:
            desk.text.replace(files[0])
            desk.project.replace(files[1])
            desk.name = old
            self._write_on()

    def rename(self):
        desk = self.desk
        text, project = write(desk.text, desk.song.text()), desk.project
        desk.name = f"r{self.writer.number()}"
        text.rename(desk.text)
        project.rename(desk.project)
        self._write_on()

    def _go_back_to(self, moment):
        desk = self.desk
        desk.project.write_bytes(moment.project)
        desk.has_true_record = moment.era == self._era
        desk.aside = frozenset()

    def restore(self):
        """An older project under the text as it is, and then perhaps the newer one again."""
        desk, now = self.desk, self._moments[-1]
        for moment in (self.dice.choice(self._moments), now)[: self.dice.randint(1, 2)]:
            backups = desk.folder.glob(f"{STORE}/backups/{desk.name}.*.svp")
            same = [path for path in backups if path.read_bytes() == moment.project]
            if same:
                assert desk.run("restore", desk.project, same[0].name.split(".")[1]).status == 0
            self._go_back_to(moment)
            # Nothing in a project shows whether it is from before a pull or was changed back.
            desk.has_true_record &= moment.song.pulled == desk.song.pulled
            # What a pull wrote was the text's from then on, and an older text may undo it.
            desk.song = replace(desk.song, pulled=desk.song.pulled | moment.song.pulled)
            desk.build(is_stale=True)

    def check_out(self):
        """Another branch's song and project, with `.descant/` left out of git."""
        moment = self.dice.choice(self._moments)
        self._go_back_to(moment)
        self.desk.has_true_record &= moment.song.pulled == self.desk.song.pulled
        self.desk.song = moment.song
        self._write_on()

    def merge_branches(self):
        """Git merges the texts and the records, and the user picks one of the two projects."""
        desk, other = self.desk, Desk(self, f"branch{self.writer.number()}")
        self._send(desk, other, with_records=True)
        start = desk.song.placed()
        other.song = self.writer.reword(other.song)
        other.build()
        self._write_on()
        for number, note in other.song.placed().items():
            if note.word != start[number].word:
                desk.song = desk.song.with_note(number, word=note.word)
        for path in (other.folder / STORE).glob("*.svp.*/*"):
            twin = desk.folder / path.relative_to(other.folder)
            assert not twin.exists() or twin.read_bytes() == path.read_bytes(), f"{twin} clashes"
            write(twin, path.read_bytes())
        if self.dice.random() < 0.5:
            shutil.copy(other.project, desk.project)
            desk.aside = frozenset()
        desk.build()

    def lose_records(self):
        shutil.rmtree(self.desk.folder / STORE)
        self._era += 1
        self.desk.aside, self.desk.has_true_record = frozenset(), False
        self._write_on(most=1)

    def save_stale(self):
        desk = self.desk
        still_open, aside = loaded(desk.project), desk.aside
        for _ in range(self.dice.randint(1, 2)):
            self.write()
        desk.aside = aside
        desk.change_in_studio(still_open)
        desk.build(is_stale=True)

    def import_again(self):
        desk = self.desk
        desk.change_in_studio()
        look = desk.folder / f"look{self.writer.number()}.song"
        assert desk.run("import", desk.project, "-o", look).status == 0
        self._write_on()

    def build_elsewhere(self):
        """The edited text goes to a second project first, which is kept or thrown away."""
        desk = self.desk
        desk.edit()
        second = desk.folder / f"second{self.writer.number()}.svp"
        assert desk.run("build", write(desk.text, desk.song.text()), "-o", second).status == 0
        if self.dice.random() < 0.3:
            second.unlink()
        self.dice.choice([self._write_on, self.change_in_studio, self.rename])()
