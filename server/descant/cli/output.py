"""What the commands print: results on standard output, problems on standard error."""

import json
import sys
import time
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from descant.actions.requests import Listener
from descant.host.process import errors_can_be_coloured
from descant.source.diagnostics import Diagnostic
from descant.source.display import printable
from descant.source.render import as_text, painted
from descant.source.text import LineIndex
from descant.source.wording import sentence

if TYPE_CHECKING:
    from descant.actions.check import Checked

# Quick work shows no progress, and a log gets a line of it now and then.
_TERMINAL_SECONDS, _LOG_SECONDS = 0.25, 5.0


def say(line: str, details: Sequence[str] = ()) -> None:
    print(printable(line), *(f"  {printable(each)}" for each in details), sep="\n", flush=True)


def say_json(data: object) -> None:
    is_unicode = (sys.stdout.encoding or "").lower().startswith("utf")
    print(json.dumps(data, indent=2, ensure_ascii=not is_unicode))


def remark(line: str) -> None:
    print(printable(line), file=sys.stderr)


def complain(message: str, path: Path | None = None) -> None:
    word = painted("error", "error") if errors_can_be_coloured() else "error"
    where = f"{printable(str(path))}: " if path else ""
    lines = "\n".join(map(printable, sentence(message).split("\n")))
    print(f"{where}{word}: {lines}", file=sys.stderr)


def show(diagnostics: Sequence[Diagnostic], index: LineIndex, path: Path) -> None:
    colour = errors_can_be_coloured()
    sys.stderr.write("".join(f"{as_text(d, index, str(path), colour)}\n\n" for d in diagnostics))


def show_all(checked: "Checked", path: Path) -> None:
    show(checked.analysis.diagnostics, checked.analysis.index, path)


def show_refusal(checked: "Checked", song: Path) -> None:
    """Show the errors for which a song was not changed."""
    show_all(checked, song)
    remark(f"{song} has errors; nothing was written")


class StatusLine(Listener):
    """Listens on standard error, with one line of progress that is written over and then wiped."""

    def __init__(self) -> None:
        self._is_terminal = sys.stderr.isatty()
        self._shown_at = time.monotonic()
        self._width = 0

    def __enter__(self) -> "StatusLine":
        return self

    def __exit__(self, *_: object) -> None:
        self.wipe()

    def notice(self, sentence: str) -> None:
        self.wipe()
        remark(sentence)

    def agrees(self, question: str) -> bool | None:
        if not (sys.stdin and sys.stdin.isatty() and self._is_terminal):
            return None
        self.notice(f"{question} [y/N]")
        return sys.stdin.readline().strip().lower() in ("y", "yes")

    def show(self, text: str) -> None:
        now = time.monotonic()
        if now - self._shown_at < (_TERMINAL_SECONDS if self._is_terminal else _LOG_SECONDS):
            return
        self._shown_at = now
        if self._is_terminal:
            self._width = max(self._width, len(text))
            print(f"\r{text:{self._width}}", end="", file=sys.stderr, flush=True)
        else:
            remark(text)

    def wipe(self) -> None:
        if self._width:
            print(f"\r{'':{self._width}}\r", end="", file=sys.stderr, flush=True)
        self._width = 0
