"""Who sings each voice."""

import json
from collections.abc import Mapping, Sequence

from descant.lyrics.languages import LANGUAGES, MULTILINGUAL_SINGER, STUDIO_2_SINGER
from descant.score.columns import languages_in, words_and_options
from descant.score.editions import Edition
from descant.score.model import Voice
from descant.score.parameters import MODE_PREFIX
from descant.singers.catalogue import Singer, nearest_names, singer_key, singer_named, singers
from descant.source.diagnostics import Report, likely, rewrite
from descant.source.wording import listed, quoted


def default_singer(language: str, edition: Edition | None) -> str:
    """Who sings a language if nobody is named: a free Lite voice, where one will do."""
    if edition is Edition.TWO:
        return STUDIO_2_SINGER
    record = LANGUAGES[language]
    return MULTILINGUAL_SINGER if edition and record.since_studio else record.singer


def is_change_of_default(language: str, old: str, new: str) -> bool:
    """Whether two singers differ only as Descant's own choices for one language do."""
    editions = (None, *Edition) if language in LANGUAGES else ()
    return old != new and {old, new} <= {default_singer(language, each) for each in editions}


def cast(
    voice: Voice,
    preferred: Mapping[str, str],
    own: Sequence[Singer] = (),
    edition: Edition | None = None,
) -> Singer:
    """The voice's singer: the one that it names, else the user's, else its language's own.

    `preferred` holds the user's singer for each language, and `own` those that they described.
    """
    name = voice.singer or preferred.get(voice.language)
    if not name:
        # A few words of Korean are enough to need a singer of Studio 2.
        stated = () if edition else sorted(languages_in(voice.notes))
        newest = next((each for each in stated if LANGUAGES[each].since_studio), voice.language)
        name = default_singer(newest, edition)
    return singer_named(name, voice.language, own)


def modes_used(voice: Voice) -> set[str]:
    """The vocal modes that a voice is given: on its line, in curves and on notes."""
    _, options = words_and_options(voice.notes)
    on_notes = {name for each in options if each.levels for name, _ in each.levels}
    named = [name for name in (*voice.drawn_parameters, *on_notes) if name.startswith(MODE_PREFIX)]
    return {*voice.modes, *(name.removeprefix(MODE_PREFIX) for name in named)}


def unknown_singer_message(name: str, meant: Sequence[str]) -> str:
    question = f" Did you mean {listed(list(map(quoted, meant)), 'or')}?" if meant else ""
    return f"{quoted(name)} is not a singer that Descant knows.{question}"


def _in_its_language(name: str, language: str) -> str | None:
    """The one full voice of a language that has this name but for a tag, such as `(JPN)`."""
    found = [
        each.name
        for each in singers()
        if each.language == language and not each.is_lite
        if singer_key(each.name.partition("(")[0]) == singer_key(name)
    ]
    return found[0] if len(found) == 1 else None


def check_singer(voice: Voice, singer: Singer, report: Report, own: Sequence[Singer] = ()) -> None:
    """Warn of an unknown singer."""
    span = voice.singer_span or voice.span
    if not singer.is_known:
        meant = nearest_names(singer.name, own)
        edition = _in_its_language(singer.name, voice.language)
        meant = list(dict.fromkeys([edition, *meant])) if edition else meant
        written = [json.dumps(name, ensure_ascii=False) for name in meant[:1] if voice.singer_span]
        report.add(
            "unknown-singer",
            unknown_singer_message(singer.name, meant),
            span,
            fixes=[likely(rewrite(span, name, sure=False), bool(edition)) for name in written],
            help=[
                "The name is written as it is. Unless it is exact, a placeholder tone will sing.",
                "If it is right, turn this off with `ignore: unknown-singer`.",
            ],
        )
