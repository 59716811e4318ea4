"""The piano roll for an editor's panel, with the place in the text of everything in it."""

import asyncio
from typing import Any

from descant.lsp.documents import Snapshot
from descant.lsp.server import SongServer, field
from descant.source.diagnostics import DescantError
from descant.source.text import Span
from descant.source.wording import sentence

ROLL = "descant/roll"
_NARROWEST, _USUAL_WIDTH, _WIDEST = 320, 800, 4_000


def register(server: SongServer) -> None:
    server.feature(ROLL)(on_roll)


async def on_roll(ls: SongServer, params: Any) -> dict[str, Any]:
    uri, width = field(field(params, "textDocument"), "uri"), field(params, "width")
    doc = ls.snapshot(uri) if isinstance(uri, str) else None
    width = min(max(width, _NARROWEST), _WIDEST) if type(width) is int else _USUAL_WIDTH
    try:
        if doc is None:
            raise DescantError("there is no song to draw")
        # In a thread, so that a long song's picture does not hold up the next keystroke.
        return await asyncio.to_thread(_roll, doc, width, field(params, "dark") is True)
    except DescantError as problem:
        return {"svg": None, "rows": [], "places": [], "notice": sentence(str(problem))}


def _roll(doc: Snapshot, width: int, dark: bool) -> dict[str, Any]:
    from descant.actions.preview.picture import draw_for_panel
    from descant.ide.places import places_of

    # A song is broken for most of the time that it is being typed, so it is drawn all the same.
    score = doc.analysis.score
    picture, svg = draw_for_panel(score, doc.analysis.index.text, width, dark=dark)
    clock = score.clock()
    places = [
        {"range": _range(doc, span), "beat": float(beat), "seconds": round(clock.seconds(beat), 3)}
        | ({} if note is None else {"note": note})
        for span, beat, note in places_of(score, picture.notes)
    ]
    return {
        "svg": svg,
        "rows": [row._asdict() for row in picture.rows],
        "places": places,
        "notice": "" if doc.analysis.ok else "The song has errors, so some of it may be missing.",
    }


def _range(doc: Snapshot, span: Span) -> dict[str, dict[str, int]]:
    start, end = (
        dict(zip(("line", "character"), doc.positions.locate(offset), strict=True))
        for offset in span
    )
    return {"start": start, "end": end}
