"""`descant lsp` over real stdio, while someone types: from each keystroke to its answer."""

import argparse
import json
import os
import random
import re
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from itertools import count, islice
from pathlib import Path
from shutil import which
from statistics import median, quantiles
from typing import Any

import tunes
from measure import DESCANT, Cost, compile_bytecode, meets, process_cost, show_costs

URI = "untitled:benchmark.song"
_KEYSTROKES = 400
_KEYSTROKES_A_COMPARISON = 25
_BURST = 50
_EDITS = 10_000
# By this many edits the server's caches, which are all bounded, are full.
_SETTLED = 2_000


class Editor:
    """The least that a client can be, so that the times are the server's."""

    def __init__(self, folder: Path, capabilities: object = None) -> None:
        environment = os.environ | {"DESCANT_CONFIG": str(folder / "config.toml")}
        pipe = subprocess.PIPE
        self._server = subprocess.Popen([DESCANT, "lsp"], stdin=pipe, stdout=pipe, env=environment)
        assert self._server.stdin
        assert self._server.stdout
        self._to, self._from = self._server.stdin, self._server.stdout
        self._numbers = count(1)
        self._ask("initialize", {"capabilities": capabilities or {}})

    def open(self, text: str) -> None:
        version = next(self._numbers)
        item = {"uri": URI, "languageId": "song", "version": version, "text": text}
        self._publish(framed("textDocument/didOpen", {"textDocument": item}), version)

    def change(self, *texts: str) -> tuple[float, int]:
        """The seconds until the last text's diagnostics, and how many answers there were."""
        data = b""
        for text in texts:
            message, version = self._changed(text)
            data += message
        return self._publish(data, version)

    def ask_at(self, method: str, text: str, offset: int) -> float:
        line, column = text.count("\n", 0, offset), offset - text.rfind("\n", 0, offset) - 1
        position = {"line": line, "character": column}
        return self._ask(method, {"textDocument": {"uri": URI}, "position": position})

    def megabytes(self) -> float:
        return int(subprocess.check_output(["ps", "-o", "rss=", str(self._server.pid)])) / 1024

    def close(self) -> None:
        self._to.close()
        self._server.wait()

    def _changed(self, text: str) -> tuple[bytes, int]:
        version = next(self._numbers)
        document = {"uri": URI, "version": version}
        params = {"textDocument": document, "contentChanges": [{"text": text}]}
        return framed("textDocument/didChange", params), version

    def _ask(self, method: str, params: object) -> float:
        number = next(self._numbers)
        started = self._send(framed(method, params, id=number))
        while (answer := self._receive()).get("id") != number:
            pass
        if "error" in answer:
            raise SystemExit(f"{method} failed: {answer['error']}")
        return time.perf_counter() - started

    def _publish(self, data: bytes, version: int) -> tuple[float, int]:
        started, answers = self._send(data), 1
        while (published := self._receive()["params"]).get("version") != version:
            answers += 1
        seconds = time.perf_counter() - started
        if faults := [found for found in published["diagnostics"] if "code" not in found]:
            raise SystemExit(faults[0]["message"])
        return seconds, answers

    def _send(self, data: bytes) -> float:
        started = time.perf_counter()
        self._to.write(data)
        self._to.flush()
        return started

    def _receive(self) -> Any:
        length = int(self._from.readline().partition(b":")[2])
        while self._from.readline().strip():
            pass
        return json.loads(self._from.read(length))


def framed(method: str, params: object, **more: int) -> bytes:
    return with_header({"method": method, "params": params, **more})


def with_header(message: dict[str, object]) -> bytes:
    body = json.dumps({"jsonrpc": "2.0", **message}).encode()
    return b"Content-Length: %d\r\n\r\n%b" % (len(body), body)


def keystrokes(song: str) -> Iterator[tuple[str, int]]:
    """Each text and its cursor, as bars, words and lines are typed and then rubbed out."""
    dice = random.Random(0)
    lines = list(re.finditer(r"^lead: +(.*?\|).*\nlyrics: (.*)$", song, re.MULTILINE))
    while True:
        line = dice.choice(lines)
        a, b, c = (dice.choice("CDEFGAB") + dice.choice("45") for _ in range(3))
        # The later place comes first, so that typing there does not move the earlier one.
        pieces = dice.choice(
            [
                [(line.start(2), "riv-er run "), (line.end(1), f" {a} {b}:.5 {c}:2.5 |")],
                [(line.end(), f"\nlead: {a}:2 ({b} {c}) r |\nlyrics: o-ver now")],
                [(line.end(), f"\nchords: {a[0]} | {b[0]}m7 |")],
                [(line.end(), " and more")],
                [(line.start(1), f"{a}:.5 ")],
                *([[(line.end(), f"\n[Bridge {a}]\nlead: {b}:3 r |")]] * ("[" in song)),
                [(song.index("tempo: 120") + 10, f":8 {dice.randrange(60, 140)}")],
            ]
        )
        text, states = song, []
        for place, typed in pieces:
            for cursor, key in enumerate(typed, place):
                states.append((text, cursor))
                text = text[:cursor] + key + text[cursor:]
                yield text, cursor + 1
        yield from reversed(states)


def _p95(times: list[float]) -> Cost:
    return Cost(quantiles(times, n=20)[-1])


def _song(notes: int, headings: bool) -> str:
    song = tunes.as_song(tunes.tune(notes))
    return song if headings else re.sub(r"\n\[.*\]\n", "", song)


def _typing_costs(editor: Editor, folder: Path, notes: int, headings: bool) -> dict[str, Cost]:
    song = _song(notes, headings)
    editor.open(song)
    (folder / "tune.abc").write_text(tunes.as_abc(tunes.tune(notes)))
    times: dict[str, list[float]] = {"keystroke": [], "completion": [], "hover": []}
    peer = []
    for number, (text, cursor) in enumerate(islice(keystrokes(song), _KEYSTROKES)):
        times["keystroke"].append(editor.change(text)[0])
        # In turns, so that each is the first request about its version of the text.
        request = ("completion", "hover")[number % 2]
        times[request].append(editor.ask_at(f"textDocument/{request}", text, cursor))
        # Among the keystrokes, so that a busy moment costs both sides of a ratio alike.
        if number % _KEYSTROKES_A_COMPARISON == 0:
            peer.append(process_cost(["abc2midi", "tune.abc", "-o", "out.mid"], folder).seconds)
    costs = {name: _p95(taken) for name, taken in times.items()}
    return costs | {"abc2midi": Cost(median(peer))}


def _speed(editor: Editor, folder: Path, notes: int, headings: bool) -> list[bool]:
    print(f"\n{notes:,} notes, {'in sections' if headings else 'with no headings'}")
    costs = _typing_costs(editor, folder, notes, headings)
    peer = costs.pop("abc2midi")
    show_costs({"abc2midi": peer})
    show_costs({f"{name}, p95": cost for name, cost in costs.items()})
    return [
        meets(f"{name} / abc2midi", cost.seconds / peer.seconds, 7) for name, cost in costs.items()
    ]


def _burst_and_memory(editor: Editor, edits: int) -> list[bool]:
    print("\n500 notes")
    song = _song(500, headings=True)
    editor.open(song)
    texts = (text for text, _ in keystrokes(song))
    results = [
        meets(f"answers to {_BURST} edits at once", editor.change(*islice(texts, _BURST))[1], 1)
    ]
    if edits:
        sizes = []
        for number, text in enumerate(islice(texts, edits), 1):
            editor.change(text)
            if number in (_SETTLED, edits):
                sizes.append(editor.megabytes())
        print(f"{sizes[0]:.0f} MB after {_SETTLED:,} edits, {sizes[1]:.0f} MB after {edits:,}")
        results.append(meets("memory, later / earlier", sizes[1] / sizes[0], 1.05))
    return results


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--no-memory", action="store_true", help="leave out the 10,000 edits")
    options = parser.parse_args()
    if not which("abc2midi"):
        raise SystemExit("The goals are measured against abc2midi, which is not installed.")
    compile_bytecode()
    results = []
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        editor = Editor(folder)
        for notes in (500, 5_000):
            for headings in (True, False):
                results += _speed(editor, folder, notes, headings)
        editor.close()
        # A new server, in which no longer song has left room to grow into.
        editor = Editor(folder)
        results += _burst_and_memory(editor, 0 if options.no_memory else _EDITS)
        editor.close()
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
