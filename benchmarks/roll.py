"""`descant lsp` over real stdio, from each gesture in the roll to its text and its new rows."""

import random
import re
import sys
import tempfile
import time
from collections.abc import Callable
from itertools import pairwise
from pathlib import Path
from shutil import which
from statistics import median, quantiles
from typing import Any

import tunes
from editor import URI, Editor, framed, with_header
from measure import Cost, compile_bytecode, meets, process_cost, show_costs

_NOTES = 2_000
_ROUNDS = 30
_WIDTH = 800
_GOAL_MILLISECONDS = 100
# abc2midi takes about 3 ms for this song on the machine of the docs, so this is the same goal.
_GOAL_RATIO = 33

Data = dict[str, Any]


def _added(_: Data, last: Data) -> Data:
    return {"kind": "add", "voice": "lead", "onset": last["end"], "length": 0.5, "pitch": 67}


# Each is given a note that another follows at once, and a note before a rest.
_GESTURES: dict[str, Callable[[Data, Data], Data]] = {
    "move in pitch": lambda note, _: {"kind": "move", "notes": [note["id"]], "semitones": 2},
    "move in time": lambda _, last: {"kind": "move", "notes": [last["id"]], "beats": 0.5},
    "resize": lambda note, _: {
        "kind": "resize",
        "notes": [note["id"]],
        "edge": "end",
        "beats": -0.25,
    },
    "add": _added,
    "delete": lambda note, _: {"kind": "delete", "notes": [note["id"]]},
    "split": lambda note, _: {"kind": "split", "notes": [note["id"]]},
    "join": lambda note, _: {"kind": "join", "notes": [note["id"]]},
    "lyric": lambda note, _: {"kind": "lyric", "notes": [note["id"]], "text": "glow"},
}


class RollEditor(Editor):
    """An editor that makes the server's edits, and holds the rows as the page does."""

    def __init__(self, folder: Path, text: str) -> None:
        super().__init__(folder, {"workspace": {"applyEdit": True}})
        self.text = text
        self._rows: dict[str, Data] = {}
        self.open(text)
        self._show(self._live("roll", self._view()))

    def notes(self) -> list[Data]:
        return [note for row in self._rows.values() for note in row["notes"]]

    def make(self, gesture: Data) -> float:
        """The seconds until the text is edited and the new rows have been read."""
        before, started = self.text, time.perf_counter()
        params = {"stamp": self._stamp, "gesture": gesture, "roll": self._view()}
        drawn = self._show(self._live("gesture", params)["roll"])
        seconds = time.perf_counter() - started
        if self.text == before or not drawn:
            raise SystemExit(f"{gesture} changed no text, or no row")
        # The page asks again once the editor has told it of the change, and must get nothing new.
        if self._show(self._live("roll", self._view())):
            raise SystemExit(f"{gesture} was drawn otherwise than its text")
        return seconds

    def _view(self) -> Data:
        return {"width": _WIDTH, "have": list(self._rows)}

    def _show(self, roll: Data) -> int:
        """Take a roll, and count its new rows."""
        self._stamp = roll["stamp"]
        self._rows = {row["key"]: self._rows.get(row["key"], row) for row in roll["rows"]}
        return sum("svg" in row for row in roll["rows"])

    def _live(self, method: str, params: Data) -> Data:
        number = next(self._numbers)
        request = {"textDocument": {"uri": URI}, "method": method, "params": params}
        self._send(framed("descant/live", request, id=number))
        while (message := self._receive()).get("id") != number:
            if message.get("method") == "workspace/applyEdit":
                self._apply(message)
        if problem := message.get("error") or message["result"].get("error"):
            raise SystemExit(f"{params.get('gesture', method)} failed: {problem}")
        return dict(message["result"])

    def _apply(self, request: Data) -> None:
        starts = [0, *(end.end() for end in re.finditer("\n", self.text))]
        for edit in reversed(request["params"]["edit"]["changes"][URI]):
            ends = edit["range"]["start"], edit["range"]["end"]
            start, end = (starts[at["line"]] + at["character"] for at in ends)
            self.text = self.text[:start] + edit["newText"] + self.text[end:]
        change, _ = self._changed(self.text)
        self._send(change + with_header({"id": request["id"], "result": {"applied": True}}))


def _arranged(song: str) -> str:
    """The song with chords, dynamics, a scoop on each line, and words of two syllables."""
    song = re.sub(r"(?m)^(lead: +\S+)", r"chords: C | F | G7 | Am |\n\1{scoop}", song)
    song = re.sub(r"(?m)^(lyrics: \w+) (\w+) (\w+) (\w+) (\w+) ", r"\1-\2 \3 \4-\5 ", song)
    return re.sub(r"(?m)^(\[.*\])", r"\1\ndynamics: p < | < | f |", song)


def _targets(notes: list[Data], dice: random.Random) -> tuple[Data, Data]:
    pairs = list(pairwise(notes))
    touching = [a for a, b in pairs if a["end"] == b["onset"] and a["end"] - a["onset"] >= 0.5]
    return dice.choice(touching), dice.choice([a for a, b in pairs if a["end"] + 1 <= b["onset"]])


def _speed(folder: Path, title: str, song: str) -> list[bool]:
    print(f"\n{_NOTES:,} notes, {title}")
    editor, dice = RollEditor(folder, song), random.Random(0)
    times: dict[str, list[float]] = {name: [] for name in _GESTURES}
    peer = []
    for _ in range(_ROUNDS):
        for name, gesture in _GESTURES.items():
            times[name].append(editor.make(gesture(*_targets(editor.notes(), dice))))
        # Among the gestures, so that a busy moment costs both sides of a ratio alike.
        peer.append(process_cost(["abc2midi", "tune.abc", "-o", "out.mid"], folder).seconds)
    editor.close()
    show_costs({"abc2midi": Cost(median(peer))})
    show_costs({f"{name}, median": Cost(median(taken)) for name, taken in times.items()})
    p95 = quantiles([each for taken in times.values() for each in taken], n=20)[-1]
    slowest = max(map(median, times.values()))
    return [
        meets("all gestures, p95, in ms", 1000 * p95, _GOAL_MILLISECONDS),
        meets("the slowest kind / abc2midi", slowest / median(peer), _GOAL_RATIO),
    ]


def main() -> int:
    if not which("abc2midi"):
        raise SystemExit("The goals are measured against abc2midi, which is not installed.")
    compile_bytecode()
    tune = tunes.tune(_NOTES)
    song = tunes.as_song(tune)
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "tune.abc").write_text(tunes.as_abc(tune))
        results = _speed(folder, "plain", song) + _speed(folder, "arranged", _arranged(song))
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
