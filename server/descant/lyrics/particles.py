"""Tells the particles `は` and `へ` from the kana around them, with no dictionary."""

import re

from descant.lyrics.japanese import PARTICLES, KanaReading

# Among kana a dictionary finds particles inside words too. After these it is right.
_BEFORE_A_PARTICLE = re.compile(
    r"(?:きみ|ぼく|ぼくら|わたし|あたし|あなた|たち|これ|それ|いま|きょう|あした|こころ|[^\sぁ-ー]\)?)$"
)
# In `には` and `では` it is a particle too, unless the next mora may make `はな` or `はいる` of it.
_FIRST_PARTICLES = ("に", "で", "と", "から")
_GO_ON_FROM_HA = tuple("いえきくこしじたなねはまらりれん")
# `きみはしる` may be either, so a `は` that could open one of these words is never rewritten.
_MAY_OPEN_A_WORD = re.compile(
    r"は(?:し[らりるれろっゃ]|じ[まめけくい]|み[だで]|な[しすせさそればびたや]|や[いくさすま]|る|れ[たてるの]"
    r"|ず[かむみんれ]|ばた|かな|げ[しま]|て[しな]|だ[しか]|こ[ぶびん]|ぐ[れく]|ね[てるを]|っ)"
    r"|へ(?:や|い[わき]|ん|た)"
)
# No pattern here looks further than this many characters.
_NEAR = 3


def follows_a_whole_word(before: str, kana: str, after: str) -> bool:
    """Whether a `は` or `へ` between two texts stands where a particle does."""
    is_second = before.endswith(_FIRST_PARTICLES) and not after.startswith(_GO_ON_FROM_HA)
    return bool(_BEFORE_A_PARTICLE.search(before)) or (is_second and kana == "は")


def may_open_a_word(onward: str) -> bool:
    """Whether the `は` or `へ` with which a text starts could be the start of a word."""
    return bool(_MAY_OPEN_A_WORD.match(onward))


def plain_particles(text: str) -> list[KanaReading]:
    """The particles of a sentence that leave little doubt. A dictionary finds more."""
    return [
        KanaReading(at, at + 1, PARTICLES[kana])
        for at, kana in enumerate(text)
        if kana in PARTICLES and _is_plain(text[max(at - _NEAR, 0) : at], text[at : at + _NEAR])
    ]


def _is_plain(before: str, onward: str) -> bool:
    return (
        before[-1:].isalpha()
        and follows_a_whole_word(before, onward[0], onward[1:])
        and not may_open_a_word(onward)
    )
