"""Warns of what a voice uses that its singer or the edition of Studio lacks.

None of this was tried in Synthesizer V. The sources are the unofficial manual of Studio 1 and one
author's notes on Studio Basic 1.10.1, so the messages say what "is reported".
"""

from collections.abc import Callable, Iterator, Sequence
from itertools import chain
from typing import NamedTuple

from descant.lyrics.languages import LANGUAGES, MULTILINGUAL_SINGER, STUDIO_2_SINGER
from descant.score.columns import columns_of, words_and_options
from descant.score.editions import Edition
from descant.score.model import BREATH, Audio, Note, Score, Voice
from descant.score.options import NoteOptions
from descant.score.parameters import MODE_PREFIX
from descant.singers.casting import default_singer
from descant.singers.catalogue import Singer, singer_named
from descant.singers.singability import Ignores
from descant.source.diagnostics import Report
from descant.source.grouping import grouped
from descant.source.text import Span
from descant.source.wording import listed, quoted

BASIC_TRACKS = 3
_MOST_NAMED = 4
_TOLD_BY_SCRIPT = ("english", "japanese", "korean", "mandarin")
_WITH_PRO = "With Studio 1 Pro or Studio 2, write `studio: 1` or `studio: 2`."
_WITH_STUDIO_2 = "With Studio 2, write `studio: 2`."
_IN_ANOTHER_LANGUAGE = "In Studio 1, spell the words as they sound in a language that it has."
_UNLESS_IT_WORKS = "If it works for you, turn this off with `ignore: older-singer`."


class Lack(NamedTuple):
    """One thing that a voice uses and can't have."""

    code: str
    message: str
    span: Span
    advice: tuple[str, ...]
    # What it is, in a few words, if another edition has it.
    feature: str = ""


class Requirement(NamedTuple):
    """The editions that a song needs, what for, and the settings that state them."""

    editions: str
    features: Sequence[str]
    settings: str

    @property
    def summary(self) -> str:
        return f"Reported to need {self.editions}, for {listed(self.features)}".replace("`", "")

    @property
    def sentence(self) -> str:
        return (
            f"This song is reported to need {self.editions}, for {listed(self.features)}. "
            f"If you have that, say so with {self.settings}, in the song or the configuration."
        )


def check_abilities(
    voice: Voice, singer: Singer, edition: Edition | None, report: Report, ignores: Ignores
) -> None:
    """Warn once of each thing that the singer, or the edition if one is stated, can't do."""
    lacks = _Uses(voice, singer, edition, ignores).lacks()
    # A report holds one warning of a code at a place.
    for (code, span), alike in grouped(lacks, lambda lack: (lack.code, lack.span)).items():
        advice = dict.fromkeys(line for lack in alike for line in lack.advice)
        report.add(code, " ".join(lack.message for lack in alike), span, help=list(advice))


def requirement_of(voices: Sequence[Voice], singers: Sequence[Singer]) -> Requirement | None:
    """What a song needs beyond Studio Basic, if it needs anything."""
    lacks = [
        lack
        for voice, singer in zip(voices, singers, strict=True)
        for lack in _Uses(voice, singer, Edition.BASIC, lambda code, note: False).lacks()
    ]
    for code, edition, values in (
        ("needs-studio-two", "Studio 2", "`studio: 2`"),
        ("needs-pro", "Studio Pro or Studio 2", "`studio: 1` or `studio: 2`"),
    ):
        if features := list(dict.fromkeys(lack.feature for lack in lacks if lack.code == code)):
            return Requirement(edition, features[:_MOST_NAMED], values)
    return None


def check_track_count(
    score: Score, singers: Sequence[Singer], report: Report, band: Span | None = None
) -> None:
    """Warn of more tracks than Studio Basic allows.

    `band` is where the song names a style that will be played.
    """
    spans = [voice.span for voice in score.voices] + [audio.span for audio in score.audio]
    spans += [band] if band else []
    if len(spans) > BASIC_TRACKS:
        with_band = ", one of them the band's" if band else ""
        needed = requirement_of(score.voices, singers)
        advice = _WITH_STUDIO_2 if needed and needed.editions == "Studio 2" else _WITH_PRO
        report.add(
            "too-many-tracks",
            f"The project has {len(spans)} tracks{with_band}, "
            f"and Studio Basic allows {BASIC_TRACKS}.",
            spans[BASIC_TRACKS],
            help=[advice, "Or turn this off with `ignore: too-many-tracks`."],
        )


def check_recording(audio: Audio, report: Report) -> None:
    if audio.path.lower().endswith(".mp3"):
        message = f"{quoted(audio.path)} is an MP3, which Studio is reported to play out of step."
        report.add("drifting-audio", message, audio.span, help=["Convert it to WAV or FLAC."])


class _Uses:
    """What one voice uses. It reads columns, and asks for a whole note only to report it."""

    def __init__(
        self, voice: Voice, singer: Singer, edition: Edition | None, ignores: Ignores
    ) -> None:
        self._voice, self._singer, self._edition, self._ignores = voice, singer, edition, ignores
        self._is_basic = edition is Edition.BASIC
        self._is_studio_1 = edition is not None and edition.generation == 1
        self._singer_span = voice.singer_span or voice.span
        self._lyrics, self._options = words_and_options(voice.notes)
        # Most notes share their options, and telling them apart by identity spares hashing each.
        self._kinds = list(dict(zip(map(id, self._options), self._options, strict=True)).values())

    def lacks(self) -> Iterator[Lack]:
        return chain(
            self._singer_itself(),
            self._languages(),
            self._vocal_modes(),
            self._tone_shift(),
            self._vibrato(),
            self._breaths(),
            self._rap(),
        )

    def _first_of(self, code: str, places: Iterator[int]) -> Note | None:
        notes = map(self._voice.notes.__getitem__, places)
        return next((note for note in notes if not self._ignores(code, note)), None)

    def _first_with(self, code: str, has: Callable[[NoteOptions], object]) -> Note | None:
        """The first note with such options for which the warning is not turned off."""
        if not any(map(has, self._kinds)):
            return None
        return self._first_of(code, (at for at, each in enumerate(self._options) if has(each)))

    def _name_a_singer(
        self, kind: str, usual: str, is_of_kind: Callable[[Singer], bool] = lambda singer: True
    ) -> str:
        """Advise the `usual` singer of a kind, or another if that one lacks the voice's notes."""
        voice = self._voice
        singer, (_, _, pitches, _, _) = singer_named(usual, voice.language), columns_of(voice.notes)
        low, high = singer.range or (0, 127)
        if pitches and (min(pitches) < low or high < max(pitches)):
            from descant.singers.fitting import singer_reaching

            other = singer_reaching(
                min(pitches), max(pitches), [voice.language], singer, is_of_kind
            )
            singer = other or singer
        # Without it, a line that is written as it is shown would have the words sung as English.
        language = f" {voice.language}" if voice.language not in _TOLD_BY_SCRIPT else ""
        return f'Name {kind}, as in `voice {voice.name}: "{singer.name}"{language}`.'

    def _name_an_ai_singer(self, language: str = "english") -> str:
        is_new = self._edition is Edition.TWO or LANGUAGES[language].since_studio
        name = STUDIO_2_SINGER if is_new else MULTILINGUAL_SINGER
        return self._name_a_singer(
            "a full AI singer", name, lambda singer: not (singer.is_lite or singer.is_standard)
        )

    def _singer_itself(self) -> Iterator[Lack]:
        singer, span = self._singer, self._singer_span
        if singer.studio == 2 and self._edition and self._is_studio_1:
            message = f"{singer.name} is a voice for Studio 2, not for {self._edition.title}."
            usual = default_singer(self._voice.language, self._edition)
            advice = self._name_a_singer("a singer of Studio 1", usual)
            yield Lack(
                "needs-studio-two",
                message,
                span,
                (advice, _WITH_STUDIO_2),
                f"the singer {singer.name}",
            )
        elif self._edition is Edition.TWO and (singer.is_lite or singer.is_standard):
            message = (
                f"{singer.name} is a {'Lite' if singer.is_lite else 'Standard'} voice, and "
                "Studio 2 is not known to load those."
            )
            advice = self._name_a_singer("a singer of Studio 2", STUDIO_2_SINGER)
            yield Lack("older-singer", message, span, (advice, _UNLESS_IT_WORKS))

    def _languages(self) -> Iterator[Lack]:
        """One for the voice's own language, and for each other cause one for its first note."""
        own = self._code_for(self._voice.language, is_of_a_note=False)
        if own:
            yield self._language_lack(own, self._voice.language, None)
        stated = dict.fromkeys(each.language for each in self._kinds if each.language)
        codes = grouped(stated, lambda language: self._code_for(language, is_of_a_note=True))
        for code, languages in codes.items():
            # Basic does one thing with a track's language, and another with a note's.
            if code and (code != own or code == "needs-pro"):
                note = self._first_with(code, _is_in(languages))
                if note and note.options.language:
                    yield self._language_lack(code, note.options.language, note)

    def _code_for(self, language: str, *, is_of_a_note: bool) -> str | None:
        singer, is_new = self._singer, bool(LANGUAGES[language].since_studio)
        if is_new and self._is_studio_1:
            return "needs-studio-two"
        if not singer.sings(language):
            return "lite-language"
        if is_new and singer.studio == 1:
            return "older-singer"
        if self._is_basic and (is_of_a_note or language != singer.language):
            return "needs-pro"
        return None

    def _language_lack(self, code: str, language: str, note: Note | None) -> Lack:
        voice, singer, name = self._voice, self._singer, language.title()
        since = LANGUAGES[language].since_studio
        span = (note.lyric_span or note.span) if note else voice.span
        sung = f"{quoted(note.lyric)} is {name}" if note else f"{voice.name} sings {name}"
        if code == "needs-studio-two":
            message = f"{sung}, which is reported to need Studio {since}."
            feature = f"{name} (from {since})" if "." in since else name
            return Lack(code, message, span, (_WITH_STUDIO_2, _IN_ANOTHER_LANGUAGE), feature)
        if code == "older-singer":
            message = (
                f"{sung}, which came with Studio {since}. {singer.name} is a voice of Studio 1, "
                "and is not known to sing it."
            )
            advice = self._name_a_singer("a singer of Studio 2", STUDIO_2_SINGER)
            return Lack(code, message, span, (advice, _UNLESS_IT_WORKS))
        if code == "needs-pro":
            effect = (
                "leave a note with a language of its own silent"
                if note
                else f"ignore that, as the language of {singer.name} is {singer.language.title()}"
            )
            message = f"{sung}, and Studio Basic is reported to {effect}."
            feature = f"{name} sung by {singer.name}"
            return Lack(code, message, span, self._in_basic(language, note), feature)
        kind = "a Lite voice" if singer.is_lite else "not an AI voice"
        only = f"{singer.name} is {kind}, and sings only {singer.language.title()}"
        return Lack(
            code,
            f"{only}, but {sung}." if note else f"{only}, not {name}.",
            span if note else self._singer_span,
            self._in_basic(language, note)
            if self._is_basic
            else (self._name_an_ai_singer(language),),
        )

    def _in_basic(self, language: str, note: Note | None) -> tuple[str, ...]:
        """How to have a language sung where every singer keeps to their own."""
        if language == self._singer.language == self._voice.language:
            return ("The voice sings that language anyway, so the note need not state it.",)
        native = LANGUAGES[language].singer
        if singer_named(native, language).language != language:
            return (_WITH_PRO,)
        whose = f"a singer whose own language is {language.title()}"
        if note:
            return (
                f'Give those words to another voice, with {whose}, such as "{native}".',
                _WITH_PRO,
            )
        advice = self._name_a_singer(whose, native, lambda singer: singer.language == language)
        return advice, _WITH_PRO

    def _where_set(self, code: str, is_meant: Callable[[str], bool]) -> Span | None:
        """Where the voice has a parameter: on its line or in a curve, or else on a note."""
        voice = self._voice
        modes = (MODE_PREFIX + name for name in voice.modes)
        if any(map(is_meant, chain(modes, voice.levels, voice.drawn_parameters))):
            return voice.span
        note = self._first_with(code, lambda each: any(is_meant(at) for at, _ in each.levels or ()))
        return note.span if note else None

    def _vocal_modes(self) -> Iterator[Lack]:
        def is_mode(name: str) -> bool:
            return name.startswith(MODE_PREFIX)

        if not self._singer.is_lite:
            yield from self._of_pro_and_ai("vocal modes", is_mode)
        elif span := self._where_set("lite-modes", is_mode):
            message = f"{self._singer.name} is a Lite voice, which has no vocal modes."
            in_basic = "Remove them: they are reported to need Studio Pro as well."
            advice = in_basic if self._is_basic else self._name_an_ai_singer()
            span = self._singer_span if span == self._voice.span else span
            yield Lack("lite-modes", message, span, (advice,))

    def _tone_shift(self) -> Iterator[Lack]:
        return self._of_pro_and_ai("tone shift", "toneshift".__eq__)

    def _of_pro_and_ai(self, feature: str, is_meant: Callable[[str], bool]) -> Iterator[Lack]:
        """For a parameter that needs both an AI voice and more than Studio Basic."""
        if self._singer.is_standard:
            if span := self._where_set("needs-ai-singer", is_meant):
                yield self._needs_ai_singer(feature, span, f"Or do without {feature}.")
        elif self._is_basic and (span := self._where_set("needs-pro", is_meant)):
            message = f"{self._voice.name} has {feature}, which Studio Basic is reported to lack."
            advice = "In Basic, `tension`, `breathiness` and `gender` change the tone."
            yield Lack("needs-pro", message, span, (advice, _WITH_PRO), feature)

    def _needs_ai_singer(self, feature: str, span: Span, otherwise: str) -> Lack:
        message = f"{self._singer.name} is a Standard voice, which is reported to lack {feature}."
        return Lack("needs-ai-singer", message, span, (self._name_an_ai_singer(), otherwise))

    def _vibrato(self) -> Iterator[Lack]:
        # The depth of 1 is the singer's own, which Basic sings too.
        if self._is_basic and (
            note := self._first_with("needs-pro", lambda each: each.vibrato not in (None, 1))
        ):
            message = "Studio Basic is reported to lack the depth of vibrato that `vibrato=` sets."
            advice = "In Basic, set the vibrato in the program, in its manual pitch mode."
            yield Lack("needs-pro", message, note.span, (advice, _WITH_PRO), "`vibrato=`")

    def _breaths(self) -> Iterator[Lack]:
        if self._singer.is_standard and BREATH in self._lyrics:
            places = (at for at, lyric in enumerate(self._lyrics) if lyric == BREATH)
            if note := self._first_of("needs-ai-singer", places):
                span = note.lyric_span or note.span
                yield self._needs_ai_singer("the breath `br`", span, "Or leave a rest.")

    def _rap(self) -> Iterator[Lack]:
        def is_out_of_reach(options: NoteOptions) -> bool:
            language = LANGUAGES[options.language or self._voice.language]
            return bool(options.rap) and not language.has_rap_in_studio_1

        is_studio_2 = self._edition is Edition.TWO or self._singer.studio == 2
        if not is_studio_2 and (note := self._first_with("no-rap", is_out_of_reach)):
            language = (note.options.language or self._voice.language).title()
            message = f"Studio 1 is reported to have no rap in {language}."
            advice = "Give these notes pitches to sing. With Studio 2, write `studio: 2`."
            yield Lack("no-rap", message, note.span, (advice,))


def _is_in(languages: Sequence[str]) -> Callable[[NoteOptions], bool]:
    return lambda options: options.language in languages
