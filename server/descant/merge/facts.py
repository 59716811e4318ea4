"""Merges what the text says of a track: its name, singer, language, vocal modes and mixer."""

from collections.abc import Mapping, Sequence

from descant.merge.outcome import Outcome
from descant.merge.plan import TrackPlan
from descant.merge.state import Part, facts_of
from descant.source.wording import listed, quoted
from descant.svp import reader, shapes, versions
from descant.svp.document import field, whole
from descant.svp.shapes import Json

_MIXER_KEYS = {"gain": "gainDecibel", "pan": "pan", "mute": "mute"}
_MODES = "vocal modes"


def merge_facts(
    plan: TrackPlan, old: Part, new: Part, compiled: Json, outcome: Outcome
) -> list[str]:
    """Whatever the text changed is set, and the rest stays. Returns the doubts that remain."""
    track = plan.track.track
    held, doubts = facts_of(track), []
    for name, value in new.facts.items():
        was = old.facts.get(name)
        if name in old.doubts and value != held[name] and value == was:
            if not outcome.choices.overrules:
                doubts.append(name)
                continue
            was = {} if name == _MODES else None
        if value == was:
            continue
        if name == _MODES:
            _merge_modes(plan, was or {}, value, outcome)
            continue
        if value != held[name] and (held[name] == was or _text_wins(plan, name, value, outcome)):
            _set(plan, name, compiled, outcome)
        if name == "language" and track.language == value:
            _reach_groups(plan, was, value, outcome)
    if not new.is_audio and track.singer != held["singer"]:
        _tell_of_old_modes(plan, new, outcome)
    if doubts:
        which = listed([f"{name} {quoted(str(held[name]))}" for name in doubts])
        outcome.say(
            f"With no record of which was the newer, {quoted(plan.name)} keeps the project's "
            f"{which}. --force takes the text's."
        )
    return doubts


def doubts_between(part: Part, track: Part) -> tuple[str, ...]:
    """The facts that a text states, and that a track with no record has otherwise."""
    stated = (name for name, value in part.facts.items() if value and name not in part.defaults)
    return tuple(
        name for name in stated if part.facts[name] != track.facts.get(name, part.facts[name])
    )


def _text_wins(plan: TrackPlan, name: str, value: object, outcome: Outcome) -> bool:
    """A build sets what the text has just changed. A pull leaves it."""
    if name == "length":
        return True
    theirs = quoted(str(facts_of(plan.track.track)[name]))
    if outcome.choices.everywhere == "project":
        return outcome.text_wins(f"The {name} of {plan.name}", quoted(str(value)), theirs)
    outcome.say(f"The text's new {name} for {plan.name} replaced {theirs}.", lost=True)
    return True


def _set(plan: TrackPlan, name: str, compiled: Json, outcome: Outcome) -> None:
    track = plan.track.track
    data, reference, source = track.data, track.reference, compiled["mainRef"]
    data["mainRef"] = reference
    database: Json = field(reference, "database", {})
    if name == "name":
        data["name"] = compiled["name"]
    elif name in _MIXER_KEYS:
        key = _MIXER_KEYS[name]
        data["mixer"] = {**field(data, "mixer", {}), key: compiled["mixer"][key]}
        outcome.changes_track(plan.number, [f"mixer {key}"])
    elif name == "singer":
        # The language is a fact of its own, and may have been chosen in the program.
        sung = track.language
        database = database | source["database"]
        reference["database"] = _singing(database, sung) if sung else database
        outcome.changes_track(plan.number, ["singer"] if sung else ["singer", "language"])
    elif name == "language":
        sung = source["database"]["languageOverride"] or source["database"]["language"]
        reference["database"] = _singing(database, sung)
        outcome.changes_track(plan.number, ["language"])
    elif name == "start":
        shift = source["blickOffset"] - whole(reference, "blickOffset", 0)
        reference["blickOffset"] = source["blickOffset"]
        if "blickAbsoluteBegin" in reference:
            reference["blickAbsoluteBegin"] += shift
        if whole(reference, "blickAbsoluteEnd", -1) >= 0:
            reference["blickAbsoluteEnd"] += shift
    elif source["audio"]["duration"] or name == "recording":
        reference["audio"] = field(reference, "audio", {}) | source["audio"]


def _singing(database: Json, language: str) -> Json:
    return database | shapes.overrides("" if language == database.get("language") else language)


def _reach_groups(plan: TrackPlan, was: str | None, language: str, outcome: Outcome) -> None:
    """A group that only restated the voice's old language would keep the new one from sounding."""
    for home in plan.track.homes[1:]:
        database: Json = field(home.placement.reference, "database", {})
        if was and database.get("languageOverride") == was:
            home.placement.reference["database"] = database | shapes.overrides(language)
            for fate in plan.residents_of(home):
                outcome.changes_note(fate, ["languageOverride"])


def _with_own_modes(plan: TrackPlan) -> Sequence[Json]:
    """The track's reference, and those of the groups that don't inherit its modes."""
    main, *library = (home.placement.reference for home in plan.track.homes)
    voices: list[tuple[Json, Json]] = [(each, field(each, "voice", {})) for each in library]
    return [main, *(each for each, voice in voices if voice.get("vocalModeInherited") is False)]


def _merge_modes(
    plan: TrackPlan, old: Mapping[str, float], new: Mapping[str, float], outcome: Outcome
) -> None:
    """Mode by mode, so that one that was set in the program stays."""
    changed = [mode for mode in {**old, **new} if old.get(mode, 0) != new.get(mode, 0)]
    plan.track.track.data["mainRef"] = plan.track.track.reference
    for reference in _with_own_modes(plan):
        held = reader.modes_of(reference)
        voice: Json = field(reference, "voice", {})
        stored: Json = dict(field(voice, "vocalModeParams", {}))
        for mode in changed:
            theirs, value = round(held.get(mode, 0), 3), new.get(mode, 0)
            if theirs == value:
                continue
            if theirs not in (0, old.get(mode)):
                sides = f"{value:g}", f"{theirs:g}"
                where = f"The mode {mode} of {plan.name}"
                if outcome.choices.everywhere == "project" and not outcome.text_wins(where, *sides):
                    continue
                remark = f"The text's new {mode} for {plan.name} replaced that set in the project."
                outcome.say(remark, lost=True)
            stored[mode] = _strength(stored.get(mode), value, plan.track.version)
            if not stored[mode]:
                del stored[mode]
            outcome.changes_track(plan.number, [f"mode {mode}", "vocalModeInherited"])
        if stored != voice.get("vocalModeParams", {}):
            preset = shapes.voice(reader.modes_of({"voice": {"vocalModeParams": stored}}))
            is_group = reference is not plan.track.track.reference
            preset["vocalModeInherited"] = not (stored or is_group)
            reference["voice"] = voice | preset | {"vocalModeParams": stored}


def _strength(stored: object, value: float, version: int) -> float | Json:
    """Of Studio 2's three strengths, one that was set apart from the timbre stays."""
    if not isinstance(stored, dict):
        return value and versions.fitted_strength(value, version)
    timbre = stored.get("timbre", 0)
    axes = {axis: value if each == timbre else each for axis, each in stored.items()}
    axes["timbre"] = value
    return axes if any(axes.values()) else 0


def _tell_of_old_modes(plan: TrackPlan, new: Part, outcome: Outcome) -> None:
    modes = {mode for reference in _with_own_modes(plan) for mode in reader.modes_of(reference)}
    if left := sorted(modes - new.facts[_MODES].keys()):
        outcome.say(
            f"{quoted(plan.name)} still has the old singer's vocal modes, {listed(left)}, which "
            "the new one may lack."
        )
