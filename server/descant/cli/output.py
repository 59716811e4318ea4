"""What the commands print: results on standard output, problems on standard error."""

import json
import sys
from collections.abc import Sequence
from pathlib import Path

from descant.host.process import errors_can_be_coloured
from descant.source.diagnostics import Diagnostic
from descant.source.display import printable
from descant.source.render import as_text, painted
from descant.source.text import LineIndex
from descant.source.wording import sentence


def say(line: str) -> None:
    print(printable(line), flush=True)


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
