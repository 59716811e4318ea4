"""One seeded session on a song full of marks, all drawn over, with one question after each command.

Is the project, less a new one of the same text, still what was drawn?
"""

import random
import shutil
from collections import Counter
from dataclasses import dataclass, field
from itertools import count
from pathlib import Path

from support.commands import descant, write
from support.curves import points_in, value_on
from support.projects import BEAT, compiled, loaded
from support.sessions import tags
from support.studio import save

EVENTS = 9
NAMES = ("C", "C#", "D", "D#", "E", "F", "F#", "G", "G#", "A", "A#", "B")
MARKS = ["", "", "scoop", "scoop=4", "fall", "fall=1", "slide", "slide", "accent", "loudness=-3"]
MARKS += ["scoop=1 fall=5", "slide accent", "breathiness=.3"]
DYNAMICS = ["", "", "p", "f", "p | f |", "< | f |", "mf | > |"]
RHYTHMS = [(1, 1, 1, 1, 2), (2, 1, 1, 1, 1), (1, 1, 2, 2)]
# By a curve: how high a drawing is, and how far it may seem to be off.
CURVES = {"pitchDelta": (40, 0.5), "loudness": (2, 0.02), "tension": (0, 0.002)}
CURVES["breathiness"] = CURVES["tension"]


@dataclass
class Sung:
    word: str
    pitch: int
    beats: int
    marks: str
    has_breath: bool = False
    has_fermata: bool = False
    # A pencil replaced the points of its marks, so only a record can say what they were.
    is_traced: bool = False

    def text(self):
        flags = ["breath"] * self.has_breath + ["fermata"] * self.has_fermata
        marks = " ".join([self.marks, *flags]).strip()
        name = f"{NAMES[self.pitch % 12]}{self.pitch // 12 - 1}"
        return f"{name}:{self.beats}" + (f"{{{marks}}}" if marks else "")


@dataclass
class Passage:
    name: str
    dynamics: str
    # A new mark is shaped on the nudged note, and so not as in a new project. These get none.
    is_nudged: bool
    notes: list[Sung] = field(default_factory=list)

    def text(self, delay):
        line, beats = "", 0
        for note in self.notes:
            beats += note.beats
            line += f" {note.text()}" + " |" * (beats == 4)
        words = " ".join(note.word for note in self.notes)
        return (
            f"[{self.name}]\nlead:{line} r:{8 - beats} |\nlyrics: {words}\n"
            + f"dynamics: {self.dynamics}\n" * bool(self.dynamics)
            + f"double: follow lead unison {{expression delay={delay}ms}}\n" * bool(delay)
        )


class DrawnSession:
    def __init__(self, seed):
        self.dice = dice = random.Random(seed)
        self.log, self.tally, self._numbers = [], Counter(), count()
        self.tempo, self.delay = 100, dice.choice([0, 0, 15, 40])
        self.passages, self.cut = [self._passage(name) for name in "ABCD"], []
        # By a note's track and word: what was drawn over it, and its tag.
        self.drawn, self.tags = {}, {}
        self.before_pulls = set()

    def _word(self):
        number = next(self._numbers)
        return "bdfgklmnpt"[number % 10] + "aeiou"[number // 10 % 5] + "bdgkmnpt"[number // 50]

    def _passage(self, name):
        dice = self.dice
        passage = Passage(name, dice.choice(DYNAMICS), dice.random() < 0.4)
        for at, beats in enumerate(dice.choice(RHYTHMS)):
            # Neighbours never share a pitch, so a slide always has a shape.
            pitch = 60 + 2 * dice.randint(0, 4) + at % 2
            marks = dice.choice([each for each in MARKS if at or "slide" not in each])
            passage.notes.append(Sung(self._word(), pitch, beats, marks))
        passage.notes[-1].has_fermata = dice.random() < 0.3
        passage.notes[1].has_breath = not passage.is_nudged and dice.random() < 0.3
        return passage

    def text(self):
        head = f"tempo: {self.tempo}\nvoice lead: english\n"
        head += "voice double: english\n" * bool(self.delay)
        return head + "".join(passage.text(self.delay) for passage in self.passages)

    def play(self):
        """In an empty working directory. Returns counts of what happened."""
        edits = [self.mark, self.mark, self.dynamics, self.breath, self.fermata, self.retime]
        edits += [self.repitch, self.cut_or_restore, self.cut_or_restore]
        others = [self.pull, self.pull, self.pull, self.lose_records, self.resave, self.save_stale]
        try:
            self._begin()
            for _ in range(EVENTS):
                event = self.dice.choice(edits + others)
                self.log.append(f"-- {event.__name__}")
                self.tally[f"events: {event.__name__}"] += 1
                event()
                if event in edits:
                    self.build()
        except Exception as problem:
            problem.add_note("\n".join([*self.log, self.text()]))
            raise
        return self.tally

    def _begin(self):
        self.run("build", write("a.song", self.text()))
        project, dice = loaded("a.svp"), self.dice
        notes = self._held(project)
        for number, (key, note) in enumerate(notes.items()):
            self.tags[key] = note.data["attributes"]["fF0Vbr"] = 4 + number / 64
        for sung in (note for passage in self.passages for note in passage.notes):
            sung.is_traced = dice.random() < 0.3
            for note in (note for key, note in notes.items() if key[1] == sung.word):
                self._draw(note, sung.is_traced)
        for passage in (each for each in self.passages if each.is_nudged):
            at, nudge = dice.randrange(1, len(passage.notes)), dice.choice([-1, 1]) * BEAT // 20
            before, after = (
                notes["lead", note.word].data for note in passage.notes[at - 1 : at + 1]
            )
            before["duration"] += nudge
            after["onset"] += nudge
            after["duration"] -= nudge
        save(project, "a.svp", dice.choice([1, 1, 2]))
        self.drawn = self._drawing()

    def _draw(self, note, is_traced):
        start, length = note.data["onset"], note.data["duration"]
        steps = 40 if is_traced else self.dice.choice([3, 7])
        places = [start + length * (2 * step + 1) // (2 * steps) for step in range(steps)]
        for key, (height, _) in CURVES.items():
            if height and self.dice.random() < 0.8:
                held, size = points_in(note.group, key), height * self.dice.uniform(0.3, 1)
                bump = [(x, size * min(at, steps - 1 - at) / steps) for at, x in enumerate(places)]
                kept = [x for x, _ in held if not (is_traced and places[0] < x < places[-1])]
                note.group["parameters"][key]["points"] = [
                    number
                    for x in sorted({*kept, *places})
                    for number in (x, value_on(held, x) + value_on(bump, x))
                ]

    @staticmethod
    def _held(project):
        """Each note by its track and its word. A breath's is `br` and the word before it."""
        found, before = {}, None
        for note in sorted(tags.notes_in(project), key=lambda note: (note.track, note.onset)):
            found[note.track, f"br {before}" if note.word == "br" else note.word] = note
            before = note.word
        return found

    def _drawing(self):
        """The project less a new one, in the first half beat of each note and up to its end."""
        held, new, found = self._held(loaded("a.svp")), self._held(compiled(self.text())), {}
        assert held.keys() == new.keys()
        for key, fresh in new.items():
            note, breath = held[key], new.get((key[0], f"br {key[1]}"))
            assert note.pitch == fresh.pitch or note.word == "br"
            assert max(abs(note.onset - fresh.onset), abs(note.end - fresh.end)) < BEAT // 8
            if note.word == "br":
                continue
            length, offset = (breath or fresh).end - fresh.onset, note.onset - note.data["onset"]
            places = [fresh.onset + length * step // 23 for step in range(1, 23)]
            for name in CURVES:
                ours, plain = points_in(note.group, name), points_in(fresh.group, name)
                found[*key, name] = [
                    value_on(ours, x - offset) - value_on(plain, x) for x in places
                ]
        return found

    def run(self, *arguments):
        ran = descant(*arguments)
        self.log.append(f"$ {' '.join(map(str, arguments))}\n{ran.out}{ran.err * ran.status}")
        self.tally["commands"] += 1
        assert ran.status == 0
        return ran.out

    def _check(self, said):
        for false in ("losses named", "not all as it was", "does not have", "behind", "own tempo"):
            assert false not in said, false
        for key, values in self._drawing().items():
            drawn = self.drawn.setdefault(key, [0] * len(values))
            off = max(abs(one - other) for one, other in zip(values, drawn, strict=True))
            # A breath takes the same time from a late note as from any, whatever its length.
            slack = 8 if key[0] == "double" else 1
            assert off <= slack * CURVES[key[2]][1], f"{key} is off by {off:.3f}"
        for key, note in self._held(loaded("a.svp")).items():
            tag = note.data["attributes"].get("fF0Vbr")
            assert tag == self.tags.get(key), f"{key} has the tag {tag}"
        tempos = [
            [(mark["position"], round(mark["bpm"], 2)) for mark in project["time"]["tempo"]]
            for project in (loaded("a.svp"), compiled(self.text()))
        ]
        assert tempos[0] == tempos[1]
        data = Path("a.svp").read_bytes()
        assert "up to date" in self.run("build", "a.song")
        assert Path("a.svp").read_bytes() == data

    def build(self, *flags):
        said = self.run("build", write("a.song", self.text()), *flags)
        # No file shows whether such a text was changed back, or saved over the pull by an editor.
        if self.text() in self.before_pulls and "If you changed that back on purpose" in said:
            self.tally["builds that asked whether a pull was undone"] += 1
            assert "notes replaced those" in self.run("build", "a.song", "--force")
            said = self.run("build", "a.song")
        self._check(said)

    def _free_notes(self):
        return [note for each in self.passages if not each.is_nudged for note in each.notes]

    def mark(self):
        for note in self.dice.sample(notes := self._free_notes(), min(len(notes), 2)):
            note.marks = self.dice.choice(MARKS)

    def dynamics(self):
        self.dice.choice(self.passages).dynamics = self.dice.choice(DYNAMICS)

    def breath(self):
        passage = self.dice.choice(self.passages)
        passage.notes[1].has_breath ^= not passage.is_nudged

    def fermata(self):
        self.dice.choice(self.passages).notes[-1].has_fermata ^= True

    def retime(self):
        if self.delay and self.dice.random() < 0.5:
            self.delay = self.dice.choice([10, 15, 40])
        else:
            self.tempo = self.dice.choice([80, 92, 100, 120])

    def repitch(self):
        note = self.dice.choice(self.dice.choice(self.passages).notes)
        note.pitch += 2 if note.pitch < 66 else -2
        return note

    def cut_or_restore(self):
        if self.cut and (len(self.passages) < 3 or self.dice.random() < 0.7):
            self.passages.insert(self.dice.randint(0, len(self.passages)), self.cut.pop())
        elif len(self.passages) > 2:
            self.cut.append(self.passages.pop(self.dice.randrange(len(self.passages))))

    def resave(self):
        save(loaded("a.svp"))
        self.build()

    def save_stale(self):
        """The project was open during a build, and is saved over it."""
        still_open = loaded("a.svp")
        self.dice.choice([self.mark, self.dynamics, self.repitch])()
        self.build()
        save(still_open)
        self.build()

    def pull(self):
        project, dice = loaded("a.svp"), self.dice
        kind = dice.choice(["pitch", "pitch", "word", "length", "tempo"])
        self.log.append(f"   {kind}")
        self.before_pulls.add(self.text())
        held, passage = self._held(project), dice.choice(self.passages)
        last = passage.notes[-1]
        if kind == "tempo" and not self.delay:
            was = self.tempo
            self.retime()
            for mark in project["time"]["tempo"]:
                mark["bpm"] *= self.tempo / was
        elif kind == "length" and last.beats == 2 and not (self.delay or passage.is_nudged):
            last.beats = 1
            held["lead", last.word].data["duration"] -= BEAT
            self._shorten(last)
        elif kind == "word":
            self._reword(dice.choice(passage.notes), held)
        else:
            sung = self.repitch()
            for note in (note for key, note in held.items() if key[1] == sung.word):
                note.data["pitch"] += sung.pitch - note.pitch
        save(project)
        self._check(self.run("pull", "a.song"))
        if dice.random() < 0.2:
            self.log.append("   saved over the pull")
            save(project)
            self.build()
        write("a.song", self.text())

    def _shorten(self, note):
        """Its drawing stays where it is, so what is left over it is read from the project."""
        text, note.beats = self.text(), 2
        held, fresh = (
            self._held(p)["lead", note.word] for p in (loaded("a.svp"), compiled(self.text()))
        )
        places = [fresh.onset + BEAT * step // 23 for step in range(1, 23)]
        offset, note.beats = held.onset - held.data["onset"], 1
        assert text == self.text()
        for name in CURVES:
            ours, plain = points_in(held.group, name), points_in(fresh.group, name)
            drawn = [value_on(ours, x - offset) - value_on(plain, x) for x in places]
            self.drawn["lead", note.word, name] = drawn

    def _reword(self, sung, held):
        old, sung.word = sung.word, self._word()
        for note in (note for key, note in held.items() if key[1] == old):
            note.data["lyrics"] = sung.word
        names = {old: sung.word, f"br {old}": f"br {sung.word}"}
        self.drawn, self.tags = (
            {
                (track, names.get(word, word), *rest): each
                for (track, word, *rest), each in by.items()
            }
            for by in (self.drawn, self.tags)
        )

    def lose_records(self):
        """With them goes what was set aside. A mark that is changed meanwhile takes --force."""
        shutil.rmtree(".descant")
        self.cut.clear()
        self.tags = {key: self.tags.get(key) for key in self._held(loaded("a.svp"))}
        if self.dice.random() < 0.4:
            self.build()
            return
        before, notes = compiled(self.text()), self._free_notes()
        # A level from the first beat has no corner to start with, so it can't be read.
        notes = [note for note in notes if note not in self.passages[0].notes[:2]]
        plain = [
            n
            for at, n in enumerate(notes)
            if not any(m.is_traced for m in notes[max(at - 1, 0) : at + 2])
        ]
        if plain and self.dice.random() < 0.7:
            self.dice.choice(plain).marks = self.dice.choice(MARKS)
        else:
            self.dynamics()
        if self.dice.random() < 0.7:
            data, said = Path("a.svp").read_bytes(), self.run("build", write("a.song", self.text()))
            assert Path("a.svp").read_bytes() == data
            curves = [
                [track["mainGroup"]["parameters"] for track in project["tracks"]]
                for project in (before, compiled(self.text()))
            ]
            assert ("--force" in said) == (curves[0] != curves[1]), "a changed mark is not named"
        self.build("--force")
