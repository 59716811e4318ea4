"""What a build did, in one line."""

from collections.abc import Callable
from pathlib import Path

from descant.actions.building import Built
from descant.source.wording import count, listed, minutes


def summary_of(
    built: Built, *, dry_run: bool = False, shown: Callable[[Path], object] = str
) -> str:
    checked = built.checked
    score, is_project = checked.analysis.score, built.path.suffix.lower() == ".svp"
    facts = [
        count(sum(len(voice.notes) for voice in score.voices), "note"),
        count(len(score.voices) + len(score.audio) + bool(built.band), "track"),
        count(score.bar_count(), "bar"),
        minutes(score.seconds()),
    ]
    singers = list(dict.fromkeys(singer.name for singer in checked.singers))
    # A project with work of its own may have a singer of its own too.
    if is_project and singers and not built.merged:
        facts.append(f"sung by {listed(singers)}")
    if built.merged and built.changed:
        facts = [built.merged, built.verdict]
    verbs = ("Would write", "Would update") if dry_run else ("Wrote", "Updated")
    path = shown(built.path)
    state = f"{verbs[bool(built.merged)]} {path}" if built.changed else f"{path} is up to date"
    kind = "project" if is_project else "file"
    kept = f" (the old {kind} is in {shown(built.backup)})" if built.backup else ""
    band = f"; wrote {shown(built.band)}" if built.band and built.band_changed else ""
    return f"{state}: {', '.join(facts)}{kept}{band}"
