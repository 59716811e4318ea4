"""Names the voices of an import: after their tracks where those say something, else by role."""

import re
import unicodedata
from collections import Counter
from collections.abc import Sequence
from statistics import fmean

from descant.language.parse.parser import terminal
from descant.language.parse.plain_text import name_key
from descant.language.parse.vocabulary import KEYWORDS, OTHER_NAMES
from descant.notate.values import as_float
from descant.score.imported import ImportedTrack, PlayedNote
from descant.singers.catalogue import singer_key, singer_named
from descant.source.display import width


def _any_of(words: str) -> re.Pattern[str]:
    """A pattern for one of some words, with or without a number after it."""
    return re.compile(rf"(?:{'|'.join(words.split())})\d*")


_RESERVED = frozenset((*KEYWORDS, *OTHER_NAMES, "follow", "harmonize", "like"))
_TUNE = _any_of("lead melody melodie melodia melo main solo メイン メロディー? 主旋律? 主唱 리드")
_PART = _any_of(
    "harmony harmonies harm hamo hamori backing backup bgvs? bv chorus choir double dub dup sub "
    "echo rap adlib descant soprano? sopranos mezzo altos? alt contralto t[eé]nor[es]? baritone? "
    "bass[eo]? cantus altus bassus [上下]?ハモリ?[上下]? "
    "コーラス ダブル サブ [高低]?和[声聲] 伴唱 화음"
)
_WHICH = _any_of(r"high low hi lo upper lower mid left right l r i+ 上 下 高 低 \d")
# What says nothing of a voice: a word for any voice, a default, an instrument or a synthesizer.
_ANY_VOICE = _any_of(
    "voices? vocals? vox vo voc voix voce voz canto chant gesang (?:sing)?stimmen? singer lyrics? "
    "words karaoke guide ボーカル ヴォーカル 歌 人[声聲] 보컬 unnamed untitled new default tracks? "
    r"trk spur piste pista part p staff channel ch midi inst instrument "
    r"\w*(?:音[轨軌]|轨道|トラック|트랙) 未命名\w* 無題\w* 名称未設定\w* "
    r"\w*piano\w* \w*ピアノ 钢琴 klavier keyboard organ flute piccolo oboe "
    r"clarinet \w*sax\w* trumpet trombone horn brass violin viola cello strings? guitar harp "
    "harmonica accordion vibes vibraphone marimba recorder ocarina whistle pad square sawtooth "
    r"\w*synth\w* [ao]+hs gm gs xg vocaloid utau openutau cevio neutrino sinsy voisona diffsinger "
    "sv svp cakewalk halion kontakt sampler"
)
# Those of a patch, in which a word such as `lead` or `bass` is no part in the song.
_PATCH = re.compile(
    r"synth|sax|guitar|flute|clarinet|trombone|recorder|[ao]ohs|aahs|square|saw|calliope|chiff|"
    r"charang|fifths|(?:acoustic|electric|fretless|slap|finger|pick)\w* bass"
)
# Voicebanks of other programs, which the catalogue lacks.
_VOICEBANK = _any_of(
    r"miku rin len luka kaito meiko gumi ia teto flower fukase gakupo vy yukari kiritan zundamon "
    r"kafu defoko ritsu \w*(?:初音|鏡音|巡音|重音|波音|結月|東北|ミク|テト)\w* "
    r"きりたん ずんだもん 可不 洛天依 言和 乐正绫"
)
# In cells of the screen.
_LONGEST_NAME = 13
_MOST_READ = 200
_CHOIR = ("soprano", "alto", "tenor", "bass")
_INITIAL = re.compile(r"([satb])\.? ?([1-9]?)")
# The share of a voice's notes that must start with the lead's, or have its pitch too.
_MOSTLY = 0.7
_HIGHEST_BASS = 57

VoiceLine = tuple[ImportedTrack, Sequence[PlayedNote]]


def voice_names(lines: Sequence[VoiceLine]) -> list[str]:
    """A short, valid and different name for each voice, from its track and its notes."""
    stems = [own_name(part.track, part.singer) for part, _ in lines]
    parts = _choir_by_initials([part.track for part, _ in lines])
    stems = [part or stem for part, stem in zip(parts, stems, strict=True)]
    if len(lines) == 1 and not _names_a_part(stems[0]):
        stems = [""]
    taken: Counter[str] = Counter()
    roles = _roles(stems, [notes for _, notes in lines])
    # A track's own name is not given away to a role.
    names = [stem and _numbered(stem, taken) for stem in stems]
    return [name or _numbered(role, taken) for name, role in zip(names, roles, strict=True)]


def own_name(track: str, singer: str | None = None) -> str:
    """The name that a track gives its voice. Empty if it says nothing, or can't be made short."""
    text = unicodedata.normalize("NFKC", track[:_MOST_READ]).lower()
    words = re.findall(r"[^\W_]+", text)
    if _PATCH.search(text):
        return ""
    if any(map(_names_a_part, words)):
        kept = [word for word in words if _names_a_part(word) or _WHICH.fullmatch(word)]
        if len(kept) < len(words):
            kept = [word for word in kept if not word.isdigit() or word == words[-1]]
            kept = ["lead" if _TUNE.fullmatch(word) else word for word in dict.fromkeys(kept)]
        while len(kept) > 1 and width("-".join(kept)) > _LONGEST_NAME:
            kept.pop()
    elif len(words) > 2 or any(_says_nothing(word, singer) for word in (*words, "".join(words))):
        return ""
    else:
        kept = words
    stem = "-".join(dict.fromkeys(kept))
    is_valid = name_key(stem) == stem and terminal("NAME").fullmatch(stem)
    if not is_valid or stem in _RESERVED or not 1 < width(stem) <= _LONGEST_NAME:
        return ""
    # The track's own capitals spare a `track=`.
    is_same = track.lower() == stem == name_key(track) and terminal("NAME").fullmatch(track)
    return track if is_same else stem


def _choir_by_initials(tracks: Sequence[str]) -> list[str]:
    """The part that each track's initial stands for, as in `S`, `A.` and `T 2`, or else nothing."""
    found = [_INITIAL.fullmatch(track.strip().lower()) for track in tracks]
    initials = {each[1] for each in found if each}
    # `A` and `B` alone may be any two singers.
    if len(initials) < 2 or initials == {"a", "b"}:
        return [""] * len(tracks)
    parts = {part[0]: part for part in _CHOIR}
    return [parts[each[1]] + each[2] if each else "" for each in found]


def is_the_tune(name: str) -> bool:
    """Whether a voice's name says that it has the tune."""
    return name.lower() == "soprano" or bool(_TUNE.fullmatch(name.lower()))


def _names_a_part(name: str) -> bool:
    return any(_TUNE.fullmatch(word) or _PART.fullmatch(word) for word in name.lower().split("-"))


def _says_nothing(word: str, singer: str | None) -> bool:
    if _ANY_VOICE.fullmatch(word) or _VOICEBANK.fullmatch(word):
        return True
    is_its_singer = singer and word in (singer_key(singer), *singer.lower().split())
    return bool(is_its_singer and not word.isdigit()) or singer_named(word, "").is_known


def _numbered(stem: str, taken: Counter[str]) -> str:
    name, key = stem, stem.lower()
    while taken[name.lower()]:
        taken[key] += 1
        name = f"{key}-{taken[key]}" if key[-1].isdigit() else f"{key}{taken[key]}"
    taken[name.lower()] += 1
    return name


def _roles(stems: Sequence[str], voices: Sequence[Sequence[PlayedNote]]) -> list[str]:
    """What each voice that has no name does in the song. The others keep their stems."""
    if all(stems):
        return list(stems)
    heights = [fmean(note.pitch for note in notes) if notes else 0.0 for notes in voices]
    most = max(map(len, voices))

    def claim_to_lead(index: int) -> tuple[bool, bool, int]:
        return is_the_tune(stems[index]), 3 * len(voices[index]) >= 2 * most, -index

    lead = max(range(len(voices)), key=claim_to_lead)
    tune = {_moment(note): note.pitch for note in voices[lead]}
    roles = [
        stem or ("lead" if index == lead else _role(notes, tune) or f"part{index + 1}")
        for index, (stem, notes) in enumerate(zip(stems, voices, strict=True))
    ]
    harmonies = [n for n, role in enumerate(roles) if role == "harmony" and not stems[n]]
    by_height = sorted(range(len(voices)), key=lambda index: -heights[index])
    is_choir = len(voices) == len(_CHOIR) == len(harmonies) + 1 and not any(stems)
    if is_choir and by_height[0] == lead and min(heights) <= _HIGHEST_BASS:
        return [_CHOIR[by_height.index(index)] for index in range(len(voices))]
    if len(harmonies) == 2:
        low, high = sorted(harmonies, key=heights.__getitem__)
        roles[low], roles[high] = "low", "high"
    return roles


def _role(notes: Sequence[PlayedNote], tune: dict[int, int]) -> str | None:
    """What some notes are to the lead's, which are pitches by their moment. None for no notes."""
    if not notes:
        return None
    together = [note for note in notes if _moment(note) in tune]
    if sum(note.pitch == tune[_moment(note)] for note in together) >= _MOSTLY * len(notes):
        return "double"
    if len(together) >= _MOSTLY * len(notes):
        return "harmony"
    # One that sings as much as this while the lead does not is the other half of a duet.
    return (
        "second" if 2 * (len(notes) - len(together)) >= len(tune) > 8 * len(together) else "backing"
    )


def _moment(note: PlayedNote) -> int:
    """The sixteenth on which a note starts."""
    return round(4 * as_float(note.onset))
