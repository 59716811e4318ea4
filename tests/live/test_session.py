"""What the page asks, of a song that is held as an editor holds it."""

import asyncio
import base64
import threading

import numpy as np
import pytest

from descant.actions.preview import speech
from descant.live import session as live_session
from descant.live.session import LiveSession
from descant.source.diagnostics import DescantError
from descant.source.text import apply_edits
from support.ide import checked

VERSES = "[A]\nlead: C4 D4 E4 r |\nlyrics: one two three\n[B] like A\nlyrics: four five six\n"
DUET = "tempo: 120\nchords: F#\nlead: C5:4 | C5:4\nalto: E4:4 | E4:4\n"


class HeldSong:
    """With `is_late`, the text of an edit arrives only at `catch_up`."""

    def __init__(self, text, is_late=False):
        self.text = self.coming = text
        self.is_late, self.refusal = is_late, None
        self.steps, self.shown, self.threads = [], [], set()

    def catch_up(self):
        self.text = self.coming

    def now(self):
        return checked(self.text)

    def analyse(self, text):
        self.threads.add(threading.current_thread())
        return checked(text).analysis

    async def apply(self, before, edits, label):
        await asyncio.sleep(0)
        if self.refusal:
            raise DescantError(self.refusal)
        assert before == self.coming
        self.coming = apply_edits(before, edits)
        self.steps.append(label)
        if not self.is_late:
            self.catch_up()

    async def undo(self, redo):
        self.steps.append("redo" if redo else "undo")

    async def reveal(self, span):
        self.shown.append(self.text[span.start : span.end].strip())

    def offset_of(self, position):
        return self.text.index(position)


def started(text, **how):
    song = HeldSong(text, **how)
    session = LiveSession(song)
    return song, lambda method, **params: session.answer(method, params)


def up(note):
    return {"kind": "move", "notes": [note], "semitones": 2}


def pitches(roll):
    return [note["pitch"] for row in roll["rows"] for note in row["notes"]]


async def test_a_gesture_is_one_step_and_brings_its_rows():
    song, ask = started("lead: C4 D4 E4 r |  # kept\n")
    stamp = (await ask("roll"))["stamp"]
    made = await ask("gesture", stamp=stamp, gesture=up("1 lead"), roll={})
    assert (song.text, song.steps) == ("lead: C4 E4 E4 r |  # kept\n", [made["label"]])
    assert (made["selected"], made["roll"]) == (["1 lead"], await ask("roll"))
    assert song.threads == {threading.current_thread()}


async def test_a_gesture_that_changes_nothing_makes_no_step():
    song, ask = started("lead: C4 D4")
    stamp, still = (await ask("roll"))["stamp"], up("1 lead") | {"semitones": 0}
    made = await ask("gesture", stamp=stamp, gesture=still, roll={})
    assert (song.steps, made["roll"]["stamp"]) == ([], stamp)


async def test_a_copy_asks_before_anything_changes():
    song, ask = started(VERSES)
    params = {"stamp": (await ask("roll"))["stamp"], "gesture": up("5 lead")}
    question = (await ask("gesture", **params))["question"]
    assert (list(question), song.text) == (["message", "here", "everywhere"], VERSES)
    await ask("gesture", **params, scope="everywhere")
    assert song.text == VERSES.replace("D4", "E4")


async def test_of_two_gestures_on_one_text_the_second_is_stale():
    song, ask = started("lead: C4 D4")
    stamp = (await ask("roll"))["stamp"]
    both = [ask("gesture", stamp=stamp, gesture=up(note)) for note in ("0 lead", "1 lead")]
    first, second = await asyncio.gather(*both)
    assert ("error" in first, second["stale"], song.text) == (False, True, "lead: D4 D4")


async def test_the_next_gesture_waits_for_an_editors_late_text(monkeypatch):
    monkeypatch.setattr(live_session, "_NEW_TEXT_SECONDS", 60)
    song, ask = started("lead: C4 D4", is_late=True)
    made = await ask("gesture", stamp=(await ask("roll"))["stamp"], gesture=up("0 lead"), roll={})
    assert (song.text, pitches(made["roll"])) == ("lead: C4 D4", [62, 62])
    asyncio.get_running_loop().call_later(0.02, song.catch_up)
    await ask("gesture", stamp=made["roll"]["stamp"], gesture=up("0 lead"))
    assert song.coming == "lead: E4 D4"


async def test_a_text_that_never_comes_is_not_waited_for_long():
    _, ask = started("lead: C4 D4", is_late=True)
    await ask("gesture", stamp=(await ask("roll"))["stamp"], gesture=up("0 lead"), roll={})
    assert pitches(await ask("roll")) == [60, 62]


async def test_an_edit_that_the_editor_refuses_is_not_shown():
    song, ask = started("lead: C4 D4")
    song.refusal, before = "it is read-only", await ask("roll")
    made = await ask("gesture", stamp=before["stamp"], gesture=up("0 lead"), roll={})
    assert (made, await ask("roll")) == ({"error": "It is read-only."}, before)


async def test_undo_and_redo_reach_the_song():
    song, ask = started("lead: C4")
    assert [await ask("undo"), await ask("undo", redo=True)] == [{}, {}]
    assert song.steps == ["undo", "redo"]


async def test_the_second_verses_syllable_is_its_own():
    song, ask = started(VERSES)
    for note, part in [("1 lead", "syllable"), ("5 lead", "syllable"), ("5 lead", "note")]:
        assert await ask("reveal", note=note, part=part) == {}
    assert song.shown == ["two", "five", "D4"]


@pytest.mark.parametrize(
    ("place", "notes", "beat"),
    [("D4", ["1 lead", "5 lead"], 1), ("five", ["5 lead"], 5), ("[B]", [], 4), ("# end", [], None)],
)
async def test_the_cursor_finds_every_sounding(place, notes, beat):
    _, ask = started(VERSES + "# end")
    seconds = beat and beat / 2
    assert await ask("at", position=place) == {"notes": notes, "beat": beat, "seconds": seconds}


async def heard(ask, **part):
    pieces = [await ask("audio", **part)]
    while not pieces[-1]["done"]:
        pieces.append(await ask("moreAudio"))
    data = b"".join(base64.b64decode(piece["pcm"]) for piece in pieces)
    return pieces[0], np.frombuffer(data, "<i2").reshape(-1, 2).mean(axis=1)


@pytest.fixture
def _on_a_vowel(monkeypatch):
    monkeypatch.setattr(speech, "is_installed", lambda _: False)


@pytest.mark.usefixtures("_on_a_vowel")
@pytest.mark.parametrize(("beat", "until"), [(0, 8), (2, 3), (1 / 3, 7), (6, 16)])
async def test_a_loop_lasts_exactly_its_beats(beat, until):
    first, sound = await heard(started(DUET)[1], beat=beat, until=until)
    assert (first["start"], first["until"]) == (pytest.approx(beat / 2), until)
    assert len(sound) == round((until - beat) / 2 * first["rate"])
    assert abs(sound).max() > 1000 > 30 > max(abs(sound[0]), abs(sound[-1]))


@pytest.mark.usefixtures("_on_a_vowel")
async def test_a_solo_is_heard_alone():
    async def strengths(**part):
        _, sound = await heard(started(DUET)[1], beat=0, until=2, **part)
        # One second of sound has a bin for each hertz. These are the bass, the alto and the lead.
        spectrum = abs(np.fft.rfft(sound * np.hanning(len(sound))))
        return np.array([spectrum[at - 8 : at + 8].max() for at in (92, 330, 523)])

    assert list(await strengths(solo=["lead"]) > await strengths() / 10) == [False, False, True]


@pytest.mark.usefixtures("_on_a_vowel")
async def test_a_section_says_where_it_ends_and_can_be_stopped():
    _, ask = started("[A]\nlead: C4 r:399\n[B]\nlead: D4")
    assert (await ask("audio"))["until"] is None
    first = await ask("audio", section="[A]")
    assert (first["until"], first["done"], await ask("stop")) == (400, False, {})
    assert (await ask("moreAudio"))["done"]


@pytest.mark.parametrize(
    ("method", "params", "says"),
    [
        ("dance", {}, "must be roll, gesture"),
        ([], {}, "must be roll, gesture"),
        ("roll", 3, "must be an object"),
        ("roll", {"have": [[]]}, "`have` must be"),
        ("gesture", {}, "`kind`"),
        ("gesture", {"gesture": up("0 lead")}, "`stamp`"),
        ("gesture", {"gesture": up("0 lead"), "stamp": "", "scope": []}, "`scope`"),
        ("gesture", {"gesture": up("0 lead"), "stamp": "", "roll": 1}, "must be an object"),
        ("undo", {"redo": "yes"}, "`redo` must be"),
        ("reveal", {"note": 1}, "by its id"),
        ("reveal", {"note": "0 lead", "part": "tail"}, "`syllable`"),
        ("reveal", {"note": "9 lead"}, "no longer in the song"),
        ("audio", {"beat": float("nan")}, "A beat is"),
        ("audio", {"until": True}, "A beat is"),
        ("audio", {"beat": 2, "until": 2}, "must end after"),
        ("audio", {"beat": 50}, "past the end"),
        ("audio", {"until": 100_000}, "the limit for a preview"),
        ("audio", {"solo": "lead"}, "`solo` must be"),
        ("audio", {"solo": ["nobody"]}, "no voice"),
    ],
)
async def test_a_wrong_request_is_explained(method, params, says):
    song = HeldSong("lead: C4 D4")
    assert says in (await LiveSession(song).answer(method, params))["error"]
    assert song.steps == []


@pytest.mark.parametrize(
    ("width", "drawn"), [(1, 320), (10**400, 4000), (500.5, 500), (float("nan"), 800), ("9", 800)]
)
async def test_any_width_and_zoom_is_drawn(width, drawn):
    roll = await started("lead: C4")[1]("roll", width=width, zoom=width)
    assert f'width="{drawn}"' in roll["rows"][0]["svg"][:80]
