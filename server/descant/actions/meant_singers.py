"""Finds the singers that a song means: by a word such as `male`, by its notes, or by a language.

No singer that the song or the configuration names gives way to another person.
"""

import json
import re
from collections.abc import Collection, Iterator

from descant.actions.check import Checked
from descant.actions.config import Config
from descant.actions.singers import is_only_a_type, words_of_range
from descant.edit.fixes import ChosenFix
from descant.edit.voices import declare_voices
from descant.language.analysis import analyse
from descant.language.parse import syntax
from descant.language.parse.plain_text import name_key
from descant.lyrics.languages import LANGUAGES
from descant.score.columns import languages_in
from descant.score.model import Voice
from descant.singers.casting import cast
from descant.singers.catalogue import Singer, singer_key, singer_named, singers, type_of_voice
from descant.singers.fitting import singer_reaching
from descant.source.diagnostics import Diagnostic, Fix, Label
from descant.source.text import Edit, apply_edits
from descant.source.wording import quoted

_CODE = "singer-meant"
_LOW_PARTS = {"bass", "baritone", "tenor", "male", "man", "men"}
_EDITION_TAGS = re.compile(r" \(Lite\)| AI\b| (?:2|II)$")
# Every type of voice has it.
_MIDDLE_C = 60


def described_singers(checked: Checked, config: Config, *, only_errors: bool) -> list[ChosenFix]:
    """For `voice lead: male english`, a singer of that range."""
    found = (_described(checked, config, at, only_errors) for at in checked.analysis.score.voices)
    return list(filter(None, found))


def better_singers(checked: Checked, config: Config) -> Iterator[list[ChosenFix]]:
    """One at a time, as a voice that follows another takes its singer."""
    for voice, singer in zip(checked.analysis.score.voices, checked.singers, strict=True):
        if voice.singer:
            chosen = _later_edition(checked, voice, singer)
        else:
            is_chosen = voice.language in config.singers
            chosen = None if is_chosen else _for_its_part(checked, voice, singer)
        if chosen:
            yield [chosen]


def _described(
    checked: Checked, config: Config, voice: Voice, only_errors: bool
) -> ChosenFix | None:
    declared = checked.analysis.outline.voices.get(name_key(voice.name))
    line = declared.line if declared else None
    if not line or not isinstance(line.statement, syntax.VoiceDeclaration):
        return None
    words = [
        at
        for at in line.statement.parts
        if isinstance(at, syntax.Word) and at.text.lower() not in LANGUAGES
    ]
    said = " ".join(at.text.strip('"') for at in words)
    if not is_only_a_type(said) or singer_named(said, "", config.catalogue).is_known:
        return None
    if len(words) == 1 and words[0].text.startswith('"'):
        warned = (at.primary.span for at in checked.analysis.diagnostics)
        if only_errors or line.span(words[0]) not in warned:
            return None
    # The last word is the most exact, as in `male tenor`, where they don't agree.
    meant = [set(types) for types in words_of_range(said).values()]
    types = set.intersection(*meant) or meant[-1]
    usual = cast(voice._replace(singer=None), config.singers, config.catalogue, checked.edition)
    singer = usual if _is_of(usual, types) else _reaching(voice, usual, types)
    singer = singer or _reaching(voice._replace(notes=()), usual, types)
    if singer is None:
        return None
    edits = [Edit(line.span(words[0]), _written(singer))]
    edits += [Edit(line.between(at.start - 1, at.end), "") for at in words[1:]]
    problem = f"{quoted(said)} is a type of voice, and no singer's name."
    title = f"Give {voice.name} to {singer.name}, whose range is of that type"
    return Diagnostic(_CODE, problem, Label(edits[0].span)), Fix(title, tuple(edits), sure=False)


def _for_its_part(checked: Checked, voice: Voice, usual: Singer) -> ChosenFix | None:
    """Another than Descant's own choice, if that is far from the notes or from a low part."""
    warnings = (
        at
        for at in checked.analysis.diagnostics
        if at.code == "out-of-range" and at.fixes and at.message.startswith(f"{voice.name} sings")
    )
    if found := next(warnings, None):
        singer = _reaching(voice, usual, None)
    else:
        is_low = not _LOW_PARTS.isdisjoint(re.findall("[a-z]+", voice.name.lower()))
        if not (is_low and voice.notes and _is_of(usual, ("high",))):
            return None
        singer = _reaching(voice, usual, ("bass", "low", "middle"))
        # A part's name is too little reason to ask for a voice that must be bought.
        singer = singer if singer and singer.is_lite == usual.is_lite else None
        problem = f"{voice.name} names no singer, and its default, {usual.name}, is a high voice."
        found = Diagnostic(_CODE, problem, Label(voice.span))
    return (found._replace(fixes=()), _given_to(checked, voice, singer)) if singer else None


def _given_to(checked: Checked, voice: Voice, singer: Singer) -> Fix:
    """Voices that follow it would take the new singer, so those too high or low keep theirs."""
    analysis, named = checked.analysis, {voice.name: _written(singer)}
    after = analyse(apply_edits(analysis.index.text, declare_voices(analysis, named)))
    low, high = singer.range or (0, 127)
    for old, new, had in zip(
        analysis.score.voices, after.score.voices, checked.singers, strict=True
    ):
        if old.singer != new.singer and not all(low <= at.pitch <= high for at in new.notes):
            named.setdefault(old.name, _written(had))
    edits = tuple(declare_voices(analysis, named))
    return Fix(f"Give {voice.name} to {singer.name}", edits, sure=False)


def _later_edition(checked: Checked, voice: Voice, singer: Singer) -> ChosenFix | None:
    """The same singer for Studio 2, where the voice has a language that came with that."""
    is_new = any(LANGUAGES[each].since_studio for each in _languages(voice))
    if not (is_new and voice.singer_span and singer.studio == 1):
        return None
    warnings = (
        at
        for at in checked.analysis.diagnostics
        if at.code in ("older-singer", "lite-language") and singer.name in at.message
    )
    later = (at for at in singers() if at.studio == 2 and _person(at) == _person(singer))
    found, edition = next(warnings, None), next(later, None)
    if not (found and edition):
        return None
    title = f"Name {edition.name}, the same singer's edition for Studio 2"
    fix = Fix(title, (Edit(voice.singer_span, _written(edition)),), sure=False)
    return found._replace(primary=Label(voice.singer_span), fixes=()), fix


def _person(singer: Singer) -> str:
    return singer_key(_EDITION_TAGS.sub("", singer.name))


def _languages(voice: Voice) -> set[str]:
    return {voice.language, *languages_in(voice.notes)}


def _is_of(singer: Singer, types: Collection[str]) -> bool:
    return singer.range is not None and type_of_voice(singer.range) in types


def _reaching(voice: Voice, usual: Singer, types: Collection[str] | None) -> Singer | None:
    """A singer who has the voice's notes and languages, of one of some types or else of any."""
    pitches = [note.pitch for note in voice.notes] or [_MIDDLE_C]
    return singer_reaching(
        min(pitches),
        max(pitches),
        _languages(voice),
        usual,
        lambda each: types is None or _is_of(each, types),
    )


def _written(singer: Singer) -> str:
    return json.dumps(singer.name, ensure_ascii=False)
