"""Reads UTAU and OpenUtau projects.

Their lyrics are aliases, a voicebank's names for its samples, and are made words again: `a き_B3`
is き, and `a R` is a rest.
"""

import codecs
import re
from collections.abc import Sequence
from typing import Any

from descant.formats.importing.assembly import (
    SequencedTrack,
    StatedTiming,
    assemble,
    check_size,
    is_tempo,
)
from descant.formats.importing.containers import (
    Fields,
    beats_in,
    check_depth,
    check_values,
    is_on,
    number_in,
    record_in,
    records_in,
    text_in,
    whole,
)
from descant.formats.importing.input_file import ImportReport, InputFile
from descant.formats.importing.source_words import note_words
from descant.formats.importing.text_pieces import UTF_16_MARKS, decoded, lyric_codec, name_text
from descant.formats.importing.words import MARKS, plain_text
from descant.lyrics import english
from descant.lyrics.guessing import are_romanised
from descant.lyrics.languages import LANGUAGES
from descant.lyrics.phonemes import TABLES
from descant.lyrics.scripts import is_romanised, script_of
from descant.score.imported import ImportedMusic, PlayedNote
from descant.score.model import BREATH, HOLD_VOWEL, NEXT_SYLLABLE
from descant.score.options import NoteOptions
from descant.score.time import ZERO, Fraction
from descant.source.diagnostics import DescantError
from descant.source.wording import quoted

# Values are Latin-1, which keeps their bytes: a path may be in another encoding than the lyrics.
_Entry = dict[str, str]
_TUNING = ("PBY", "PitchBend", "Pitches", "Piches", "VBR", "Flags")
_PITCH = r"[A-G][#b]?\d"
# What picks a sample's pitch or colour.
_COLOUR = r"[↑↓→←強弱囁裏柔明暗優怒甘高低中息吸巻連単喉力叫静]"
_SUFFIX = rf"(?:[_ ]?{_PITCH}|_\w*|{_COLOUR}|\d)*+"
_MARKED_SUFFIX = re.compile(rf"(?<=.)(?:_[A-Za-z]*{_PITCH}\w*|[↑↓]+)$")
_ANY_SUFFIX = re.compile(rf"(?<=[a-z])[A-Z]?{_SUFFIX}$")
# Tools that add a voicebank's affixes add them to rests and holds too.
_PREFIX = r"(?:[-*_] ?)?"
_HOLD = re.compile(rf"(?:[-*aiueonN] )?ー{_SUFFIX}|\+[~*-]|-")
_REST = re.compile(rf"{_PREFIX}(?:R|pau|sil|SP|休|・){_SUFFIX}")
_RELEASE = re.compile(
    rf"(?:[^\s*-]{{1,4}} (?:R|-|・|息|吸|吐|br|[hH]h?(?=息))"
    rf"|[aiueonN](?:R|息|吸|吐))[息吸吐R]?{_SUFFIX}"
)
_BREATH = re.compile(
    rf"{_PREFIX}(?:br|Br|BR|AP|b(?=\d)|breath(?=\d)|息|吸|吐|ブレス)[吸吐]?{_SUFFIX}"
)
_KANA = re.compile(
    rf"(?:[-*_・'A-Za-z]{{1,2}} ?|[ぁ-ん] |{_COLOUR})?[・']?"
    r"(?P<word>ヴ?[ぁ-ゖ][ぁ-ゖァィゥェォャュョー]*+|[ァ-ヺ][ァ-ヺぁぃぅぇぉゃゅょー]*+)"
    rf"(?:[^ぁ-ゖ\u4e00-\u9fff]|{_COLOUR})*"
)
_WITH_CHARACTERS = re.compile(r"[ぁ-ー]*+[\u3400-\u9fff][\u3400-\u9fff々ぁ-ー]*+")
_AFTER_A_VOWEL = re.compile(r"(?:[-*]|[aiueovN][a-z0]{0,3}|ng?) (\S+)")
_CONSONANT = re.compile(r"(?![aiueoN])[b-df-hj-np-tv-z]{1,2}[yw']?")
_HINT = re.compile(r"(.*?)\s*\[([^\[\]]*)\]")
_LONGEST_ALIAS = 100


def read_ust(file: InputFile) -> ImportedMusic:
    """Read UTAU's sequence, whose lyrics are usually Shift-JIS unless it names a `Charset`."""
    report = file.report
    data, codec = file.data.removeprefix(codecs.BOM_UTF8), None
    if data.startswith(UTF_16_MARKS):
        data, codec = file.text(data).encode(), "utf-8"
    elif data != file.data:
        # A byte-order mark outranks the user's choice, though a path may be in another encoding.
        file = file._replace(encoding=None)
    settings, entries = _entries(data, report)
    spelled = [entry.get("Lyric", "").encode("latin-1") for entry in entries]
    codec = codec or lyric_codec(file, spelled, settings.get("Charset"), "cp932")

    notes: list[PlayedNote] = []
    tempos: list[tuple[Fraction, float | None]] = []
    markers = []
    onset = end = ZERO
    for entry, lyric in zip(entries, decoded(spelled, codec), strict=True):
        # Version 2 can place a note from the start of the one before, with no rest between.
        is_placed = "Delta" in entry and "Duration" in entry
        onset = onset + beats_in(entry, "Delta") if is_placed else end
        end = onset + max(beats_in(entry, "Duration" if is_placed else "Length"), ZERO)
        if entry.get("Tempo"):
            tempos.append((onset, number_in(entry["Tempo"])))
        if entry.get("Label"):
            markers.append((onset, name_text(entry["Label"].encode("latin-1"), codec)))
        if lyric.strip() not in ("", "R"):
            notes.append(PlayedNote(onset, end, whole(entry, "NoteNum"), lyric))
    if is_tempo(opening := number_in(settings.get("Tempo"))):
        tempos.insert(0, (ZERO, opening))
    if any(entry.get(key) for entry in entries for key in _TUNING):
        report.say("Pitch bends, vibrato, envelopes and flags are left out.")

    stated = re.findall(r"\((\d{1,3})/(\d{1,3})/(\d{1,6})\)", settings.get("TimeSignatures", ""))
    meters = [(int(bar), int(numerator), int(unit)) for numerator, unit, bar in stated]
    name = name_text(settings.get("ProjectName", "").encode("latin-1"), codec)
    timing = StatedTiming(tempos, meters, markers)
    return assemble(file, [_track_of("lead", notes, report)], timing, name)


def _entries(data: bytes, report: ImportReport) -> tuple[_Entry, list[_Entry]]:
    """Cut a file into its settings and the entry of each note or rest."""
    settings: _Entry = {}
    entries: list[_Entry] = []
    current, heading = settings, None
    check_values(max(data.count(b"\n"), data.count(b"\r")))
    for line in data.splitlines():
        text = line.strip().decode("latin-1")
        if found := re.fullmatch(r"\[#(\w+)\]", text, re.ASCII):
            heading = found[1].upper()
            current = settings if heading in ("VERSION", "SETTING") else {}
            if heading.isdigit() or heading in ("INSERT", "PREV", "NEXT"):
                entries.append(current)
            elif heading not in ("VERSION", "SETTING", "DELETE", "TRACKEND"):
                raise DescantError(f"the file is damaged: `{text[:20]}` is no entry of a UST")
        elif "=" in text:
            key, _, value = text.partition("=")
            if key == "Lyric" and key in current:
                raise DescantError(f"the file is damaged: entry {heading} has two lyrics")
            current[key] = value
    if heading is None:
        raise DescantError("this is not a UST file")
    check_size(len(entries))
    if entries and heading != "TRACKEND":
        report.say("The file does not end with `[#TRACKEND]`, so it may be cut short.")
    entries = [entry for entry in entries if entry]
    if any("Lyric" not in entry for entry in entries):
        raise DescantError("the file is damaged: an entry has no `Lyric`")
    return settings, entries


def read_ustx(file: InputFile) -> ImportedMusic:
    """Read OpenUtau's project: YAML, with parts that are placed on tracks."""
    project, report = _load_yaml(file.text(file.data)), file.report
    if not isinstance(project, dict) or not project.keys() & {"voice_parts", "ustx_version"}:
        raise DescantError("this is not an OpenUtau project")
    parts = records_in(project, "voice_parts")
    notes: dict[int, list[PlayedNote]] = {}
    total = 0
    for part in parts:
        start, stated = beats_in(part, "position", 0), records_in(part, "notes")
        check_size(total := total + len(stated))
        for note in stated:
            onset = start + beats_in(note, "position")
            end = onset + beats_in(note, "duration")
            played = PlayedNote(onset, end, whole(note, "tone"), text_in(note, "lyric"))
            notes.setdefault(whole(part, "track_no", 0), []).append(played)
    settings = dict(enumerate(records_in(project, "tracks")))
    every = [_ustx_track(at, settings.get(at, {}), notes[at], report) for at in sorted(notes)]
    if any(_is_tuned(part) for part in parts):
        report.say("Pitch bends, vibrato, curves and changes to single phonemes are left out.")
    for recording in records_in(project, "wave_parts"):
        name = text_in(recording, "relative_path") or text_in(recording, "name")
        report.say(f"The recording {quoted(name)} is left out. An `audio:` line adds it.")
    return assemble(file, every, _ustx_timing(project), text_in(project, "name"))


def _load_yaml(text: str) -> Any:
    """Parse YAML with every value as text, or the lyrics `no` and `on` would be false and true."""
    import yaml

    anchored: dict[str | None, Any] = {}
    value: Any
    values = 0
    # The open collections, a mapping as its keys and values in turn.
    stack: list[tuple[list[Any], str | None]] = [([], None)]
    try:
        for event in yaml.parse(text, getattr(yaml, "CBaseLoader", yaml.BaseLoader)):
            if isinstance(event, yaml.CollectionStartEvent):
                stack.append(([], event.anchor))
                check_depth(len(stack) - 1)
                continue
            if isinstance(event, yaml.ScalarEvent):
                value, anchor = event.value, event.anchor
            elif isinstance(event, yaml.AliasEvent):
                value, anchor = anchored[event.anchor], None
            elif isinstance(event, yaml.CollectionEndEvent):
                value, anchor = stack.pop()
                if isinstance(event, yaml.MappingEndEvent):
                    value = dict(zip(value[::2], value[1::2], strict=True))
            else:
                continue
            check_values(values := values + 1)
            stack[-1][0].append(value)
            if anchor:
                anchored[anchor] = value
    except (yaml.YAMLError, KeyError, TypeError, ValueError) as error:
        mark = getattr(error, "problem_mark", None)
        where = f" at line {mark.line + 1:,}" if mark else ""
        raise DescantError(f"the file's YAML is damaged{where}") from None
    return next(iter(stack[0][0]), None)


def _ustx_track(
    index: int, stated: Fields, notes: Sequence[PlayedNote], report: ImportReport
) -> SequencedTrack:
    track = _track_of(text_in(stated, "track_name") or f"Track {index + 1}", notes, report)
    return track._replace(
        language=track.language or _phonemizer_language(text_in(stated, "phonemizer")),
        gain=round(number_in(stated.get("volume")) or 0, 1),
        pan=round((number_in(stated.get("pan")) or 0) / 100, 2),
        mute=is_on(stated, "mute"),
    )


def _phonemizer_language(phonemizer: str) -> str:
    """Return the language that a phonemizer's name speaks of, or an empty string."""
    # Of `EnglishToJapanese` and `ChineseCantonese`, the language that is named last is sung.
    places = {
        name: max(phonemizer.lower().rfind(word) for word in (name, *each.phonemizer_words))
        for name, each in LANGUAGES.items()
    }
    last = max(places, key=places.__getitem__)
    return last if places[last] >= 0 else ""


def _is_tuned(part: Fields) -> bool:
    return bool(records_in(part, "curves")) or any(
        note.get("phoneme_overrides")
        or number_in(note.get("tuning"))
        or number_in(record_in(note, "vibrato").get("length"))
        or len(records_in(record_in(note, "pitch"), "data")) > 2
        for note in records_in(part, "notes")
    )


def _ustx_timing(project: Fields) -> StatedTiming:
    """Read the tempos and meters. Before version 0.6 there was one of each, whose keys linger."""
    tempos = [
        (beats_in(each, "position", 0), number_in(each.get("bpm")))
        for each in records_in(project, "tempos")
    ]
    meters = [
        (
            whole(each, "bar_position", 0),
            whole(each, "beat_per_bar", 4),
            whole(each, "beat_unit", 4),
        )
        for each in records_in(project, "time_signatures") or [project]
    ]
    only = [(ZERO, number_in(project["bpm"]))] if "bpm" in project else []
    return StatedTiming(tempos or only, meters)


def _track_of(name: str, entries: Sequence[PlayedNote], report: ImportReport) -> SequencedTrack:
    """Make a track of UTAU's notes, with words in place of aliases and without the rests.

    The voicebank's kind is judged from the whole track, as `a ka` could be any language's.
    """
    ordered = sorted(entries, key=lambda note: note.onset)
    notes = [
        _with_hint(note._replace(lyric=plain_text(note.lyric).strip()), name, report)
        for note in ordered
    ]
    words = _words_in_characters([note.lyric for note in notes])
    aliases = [note.lyric for note in notes if note.lyric in words or _sign(note.lyric) is None]
    language = _language(aliases)
    is_phonetic = not language and _are_phonetic(aliases)
    sung: list[PlayedNote] = []
    for note, following in zip(notes, [*notes[1:], None], strict=False):
        alias = note.lyric
        if alias in words:
            sung.append(note)
            continue
        sign = _sign(alias)
        if sign == "R" or (alias == "r" and not is_phonetic):
            if _RELEASE.fullmatch(alias):
                report.rewritten("Rests, being the release of a vowel", name, note.onset, alias)
            elif alias != "R":
                report.rewritten("Taken for rests", name, note.onset, alias)
            continue
        lyric = sign or _word(alias, language, following.lyric if following else "")
        if lyric is None and sung and sung[-1].end == note.onset:
            report.rewritten(
                "Joined to the vowel before, being a consonant", name, note.onset, alias
            )
            if sung[-1].pitch == note.pitch:
                sung[-1] = sung[-1]._replace(end=note.end)
                continue
            lyric = HOLD_VOWEL
        elif lyric and lyric != alias and lyric not in MARKS:
            report.rewritten("Voicebank aliases written as words", name, note.onset, alias)
        sung.append(note._replace(lyric=alias if lyric is None else lyric))
    source = note_words((note.onset, note.lyric) for note in ordered if note.lyric.strip() != "R")
    return SequencedTrack(name, sung, language, is_phonetic=is_phonetic, source=source)


def _words_in_characters(lyrics: Sequence[str]) -> set[str]:
    """The lyrics with Chinese characters, if the track sings those as words.

    To a voicebank 息 is a breath, 休 a rest and 強く a colour of く. In Chinese, or beside other
    kanji, they are words like any other. A stray one among many breaths does not show that.
    """
    written = [each for each in lyrics if _WITH_CHARACTERS.fullmatch(each[:_LONGEST_ALIAS])]
    aliases = sum(bool(_sign(each) or _KANA.fullmatch(each)) for each in written)
    is_chinese = 2 * sum(script_of(each) == "han" for each in lyrics) > len(lyrics)
    if 2 * (len(written) - aliases) >= aliases:
        return set(written)
    return {each for each in written if is_chinese and len(each) == 1}


def _sign(alias: str) -> str | None:
    """Return the hold, rest (`R`) or breath that an alias is to every voicebank, if it is one."""
    if len(alias) > _LONGEST_ALIAS:
        return alias
    if _HOLD.fullmatch(alias):
        return HOLD_VOWEL
    if re.fullmatch(r"\+\d*", alias):
        return NEXT_SYLLABLE
    if _REST.fullmatch(alias) or _RELEASE.fullmatch(alias):
        return "R"
    return BREATH if _BREATH.fullmatch(alias) else None


def _core(alias: str) -> tuple[str, bool]:
    """Return a Latin alias without its affixes, and whether it only leads to the next."""
    found = _AFTER_A_VOWEL.fullmatch(alias)
    core = _ANY_SUFFIX.sub("", found[1] if found else alias.lstrip("-_"))
    return core, bool(found and alias[0] != "-" and _CONSONANT.fullmatch(core))


def _language(aliases: Sequence[str]) -> str:
    """Return the language of a track's aliases, if it has some and they are understood."""
    if 3 * sum(script_of(alias) == "kana" for alias in aliases) > len(aliases):
        return "japanese"
    cores = [core for core, leads_on in map(_core, aliases) if not leads_on]
    has_affixes = any(_core(alias)[0] != alias for alias in aliases)
    for language in ("japanese", "mandarin") if cores and has_affixes else ():
        if are_romanised(cores, language):
            return language
    return ""


def _are_phonetic(aliases: Sequence[str]) -> bool:
    """Tell whether the aliases name a voicebank's sounds, and not words."""

    def is_sounds(alias: str) -> bool:
        words = alias.split()
        are_words = all(english.stress_patterns(word) and word[1:] for word in words[1:])
        return alias.startswith(("- ", "_")) or not are_words or bool(re.search("[@&{}]", alias))

    return 6 * sum(map(is_sounds, aliases)) > len(aliases)


def _word(alias: str, language: str, following: str) -> str | None:
    """Return the word in an alias, or None for the passage from a vowel into a consonant."""
    alias = alias.lstrip("?!") or alias
    if kana := _KANA.fullmatch(alias):
        return kana["word"]
    if language:
        core, leads_on = _core(alias)
        # `a n` is ん, except where it leads into a sample of な.
        if core in ("n", "N") and language == "japanese":
            is_passage = leads_on and re.match("[な-の]|ny?[aiueo]", following)
            return None if is_passage else "n"
        if leads_on:
            return None
        if is_romanised([core], language):
            return core
    return _MARKED_SUFFIX.sub("", alias)


def _with_hint(note: PlayedNote, track: str, report: ImportReport) -> PlayedNote:
    """Turn a hint such as OpenUtau's `read[r eh d]` into the note's phonemes."""
    found = _HINT.fullmatch(note.lyric) if len(note.lyric) <= _LONGEST_ALIAS else None
    if not found:
        return note
    word, hint = found[1], " ".join(found[2].split())
    # OpenUtau's symbols are Synthesizer V's in these two languages.
    language = {"latin": "english", "kana": "japanese"}.get(script_of(word))
    if language and hint and all(map(TABLES[1][language].has, hint.split())):
        if not word:
            report.rewritten("Spelled from the phonemes", track, note.onset, note.lyric)
        return note._replace(
            lyric=word or hint.replace(" ", ""), options=NoteOptions(phonemes=hint)
        )
    what = "Left out, not being in Synthesizer V's phonemes"
    report.rewritten(what, track, note.onset, note.lyric, "phoneme hint")
    return note._replace(lyric=word or hint)
