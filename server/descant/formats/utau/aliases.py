"""A voicebank's names for its samples, as words: `a き_B3` is き, and `a R` is a rest."""

import re
from collections.abc import Sequence

from descant.formats.importing.assembly import SequencedTrack
from descant.formats.importing.report import ImportReport
from descant.formats.importing.words import MARKS, plain_text
from descant.lyrics import english
from descant.lyrics.guessing import are_romanised
from descant.lyrics.romanisation import is_romanised
from descant.lyrics.scripts import script_of
from descant.score.imported import PlayedNote
from descant.score.model import BREATH, HOLD_VOWEL, NEXT_SYLLABLE
from descant.score.options import NoteOptions

_PITCH = r"[A-G][#b]?\d"
# What picks a sample's pitch or colour.
_COLOUR = r"[↑↓→←強弱囁裏柔明暗優怒甘高低中息吸巻連単喉力叫静]"
_SUFFIX = rf"(?:[_ ]?{_PITCH}|_\w*|{_COLOUR}|\d)*+"
_MARKED_SUFFIX = re.compile(rf"(?<=.)(?:_[A-Za-z]*{_PITCH}\w*|[↑↓]+)$")
_ANY_SUFFIX = re.compile(rf"(?<=[a-z])[A-Z]?{_SUFFIX}$")
_REST = re.compile(rf"(?:R|pau|sil|SP|休|・){_SUFFIX}")
_RELEASE = re.compile(rf"[^\s-]{{1,4}} (?:R|-|・|息|吸|吐|br|[hH]h?(?=息))[息吸吐R]?{_SUFFIX}")
_BREATH = re.compile(
    rf"(?:- ?)?(?:br|Br|BR|AP|b(?=\d)|breath(?=\d)|息|吸|吐|ブレス)[吸吐]?{_SUFFIX}"
)
_KANA = re.compile(
    rf"(?:[-*_・'A-Za-z]{{1,2}} ?|[ぁ-ん] |{_COLOUR})?[・']?"
    r"(?P<word>ヴ?[ぁ-ゖ][ぁ-ゖァィゥェォャュョー]*+|[ァ-ヺ][ァ-ヺぁぃぅぇぉゃゅょー]*+)"
    rf"(?:[^ぁ-ゖ\u4e00-\u9fff]|{_COLOUR})*"
)
_AFTER_A_VOWEL = re.compile(r"(?:[-*]|[aiueovN][a-z0]{0,3}|ng?) (\S+)")
_CONSONANT = re.compile(r"(?![aiueoN])[b-df-hj-np-tv-z]{1,2}[yw']?")
_HINT = re.compile(r"(.*?)\s*\[([^\[\]]*)\]")
_ARPABET = re.compile(
    r"(?:(?:a[aehowxy]|e[hry]|i[hy]|o[wy]|u[hw]|[cdhjstz]h|d[xr]|tr|ng|cl|[bdfgklmnprstvwyz]) )+"
)
_ROMAJI = re.compile(r"(?:(?:[aiueoN]|cl|sh|ch|ts|[kgtdnhbpmr]y?|[szjfvwy]) )+")
_LONGEST_ALIAS = 100


def track_of(name: str, entries: Sequence[PlayedNote], report: ImportReport) -> SequencedTrack:
    """Make a track of UTAU's notes, with words in place of aliases and without the rests.

    The voicebank's kind is judged from the whole track, as `a ka` could be any language's.
    """
    ordered = sorted(entries, key=lambda note: note.onset)
    notes = [
        _with_hint(note._replace(lyric=plain_text(note.lyric).strip()), name, report)
        for note in ordered
    ]
    is_chinese = 2 * sum(script_of(note.lyric) == "han" for note in notes) > len(notes)
    aliases = [note.lyric for note in notes if _sign(note.lyric, is_chinese) is None]
    language = _language(aliases)
    is_phonetic = not language and _are_phonetic(aliases)
    sung: list[PlayedNote] = []
    for note, following in zip(notes, [*notes[1:], None], strict=False):
        alias = note.lyric
        sign = _sign(alias, is_chinese)
        if sign == "R" or (alias == "r" and not is_phonetic):
            if _RELEASE.fullmatch(alias):
                report.at_beat("Rests, being the release of a vowel", name, note.onset, alias)
            elif alias != "R":
                report.at_beat("Taken for rests", name, note.onset, alias)
            continue
        lyric = sign or _word(alias, language, following.lyric if following else "")
        if lyric is None and sung and sung[-1].end == note.onset:
            report.at_beat("Joined to the vowel before, being a consonant", name, note.onset, alias)
            if sung[-1].pitch == note.pitch:
                sung[-1] = sung[-1]._replace(end=note.end)
                continue
            lyric = HOLD_VOWEL
        elif lyric and lyric != alias and lyric not in MARKS:
            report.at_beat("Voicebank aliases written as words", name, note.onset, alias)
        sung.append(note._replace(lyric=alias if lyric is None else lyric))
    return SequencedTrack(name, sung, language, is_phonetic=is_phonetic)


def _sign(alias: str, is_chinese: bool) -> str | None:
    """Return the hold, rest (`R`) or breath that an alias is to every voicebank, if it is one.

    In Chinese, 吸 and 休 are words like any other.
    """
    if is_chinese and len(alias) == 1 and script_of(alias) == "han":
        return None
    if len(alias) > _LONGEST_ALIAS:
        return alias
    if alias in ("+~", "+*", "+-", "-", "ー"):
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
    phoneset = {"latin": _ARPABET, "kana": _ROMAJI}.get(script_of(word))
    if phoneset and phoneset.fullmatch(f"{hint} "):
        return note._replace(
            lyric=word or hint.replace(" ", ""), options=NoteOptions(phonemes=hint)
        )
    what = "Left out, not being in Synthesizer V's phonemes"
    report.at_beat(what, track, note.onset, note.lyric, "phoneme hint")
    return note._replace(lyric=word or hint)
