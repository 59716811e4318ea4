"""The table of languages: all that the rest of Descant knows of each.

A language is one record here. Rules that need code are in a module of its own, such as `spanish`.
"""

from collections.abc import Callable, Sequence
from typing import Literal, NamedTuple

from descant.lyrics import romaji, spanish
from descant.lyrics.stress import Stress

Script = Literal["kana", "hangul", "han", "latin"]

# A full AI voice, who sings every language.
MULTILINGUAL_SINGER = "Kasane Teto"


class SpellingRules(NamedTuple):
    """For a language in Latin letters whose spelling shows its syllables."""

    split: Callable[[str], list[str]]
    # Takes the syllables of one word.
    stress: Callable[[Sequence[str]], list[Stress]]


class Romanisation(NamedTuple):
    """For a language with another script. Each note keeps its own letters, and none gets a `+`."""

    # A regular expression for what one note can sing, in lower case and without accents.
    syllable: str
    # Cuts a word that may want several notes, or returns None to leave it whole.
    split: Callable[[str], list[str] | None] | None = None
    # Rules out a word whose parts all match.
    is_foreign: Callable[[Sequence[str]], bool] | None = None


class Language(NamedTuple):
    # Its BCP 47 tag, for pictures.
    tag: str
    # The voice of espeak-ng that speaks it for the guide vocal.
    espeak_voice: str
    # What people type for it by mistake. Each gets a fix.
    other_names: tuple[str, ...] = ()
    # Who sings a voice that names nobody: a free Lite voice, if the language has one.
    singer: str = MULTILINGUAL_SINGER
    # Synthesizer V's name for its set of phonemes.
    phoneset: str = "xsampa"

    # Those that it is written in besides Latin letters, its main one first.
    scripts: tuple[Script, ...] = ()
    # With neither of these two, words are cut and stressed as English ones are.
    spelling: SpellingRules | None = None
    romanisation: Romanisation | None = None
    has_tones: bool = False
    # What gives it away among lyrics in Latin letters: words with spaces between, and letters.
    common_words: str = ""
    telltale_letters: str = ""
    # Words too slight for a long note on the downbeat, with spaces between.
    articles: str = ""

    # For drafts: the seconds that a syllable takes at an easy pace, and how `&` is read.
    pace: float = 0.34
    word_for_and: str = "and"
    # Vowels that meet between two words share a note.
    elides: bool = False
    # The least leaning towards the pentatonic scale that a tune has, from 0 to 1.
    pentatonic: float = 0.0

    # For importers: its number in VOCALOID's files, and what the names of OpenUtau's phonemizers
    # for it contain besides its own name.
    vocaloid_number: int | None = None
    phonemizer_words: tuple[str, ...] = ()

    @property
    def is_unspaced(self) -> bool:
        """Whether its words are written with no spaces between them."""
        return "han" in self.scripts


# By Synthesizer V's name for each, which is the notation's too.
LANGUAGES = {
    "english": Language(
        tag="en",
        espeak_voice="en-us",
        other_names=("en", "eng"),
        singer="SOLARIA (Lite)",
        phoneset="arpabet",
        common_words="the and you i is of my your in it we on that with are for all",
        articles="a an the of",
        vocaloid_number=1,
        phonemizer_words=("arpa",),
    ),
    "japanese": Language(
        tag="ja",
        espeak_voice="ja",
        other_names=("ja", "jp", "jpn", "日本語"),
        singer="Kasane Teto (Lite)",
        phoneset="romaji",
        scripts=("kana", "han"),
        romanisation=Romanisation(romaji.SYLLABLE, romaji.split_romaji, romaji.is_foreign),
        pace=0.28,
        vocaloid_number=0,
    ),
    "mandarin": Language(
        tag="zh-Hans",
        espeak_voice="cmn-Latn-pinyin",
        other_names=("zh", "cn", "chinese", "中文"),
        singer="MEDIUM5·Chiyu (Lite)",
        scripts=("han",),
        romanisation=Romanisation(
            r"(?:[bpmf](?:a[io]?|[ae]ng?|ei?|ou?|u)|[bpmdtnljqx]i(?:ao?|ang?|e|u|ng?|ong)?"
            r"|(?:[dtnlgkhzcsr]|[zcs]h)(?:a[io]?|[ae]ng?|ei?|ou|ong|u(?:[aoin]|ai|ang?)?)"
            r"|(?:[zcs]h?|r)i|[jqxy]u(?:e|an|n)?|[nl](?:ve?|ue)|lo"
            r"|y(?:ao?|ang?|e|i|ing?|ou?|ong)|w(?:ai?|[ae]ng?|ei|o|u)"
            r"|a[io]?|[ae]ng?|e[ir]?|ou?)[0-5]?"
        ),
        has_tones=True,
        pace=0.4,
        pentatonic=0.8,
        vocaloid_number=4,
        phonemizer_words=("chinese",),
    ),
    "cantonese": Language(
        tag="zh-Hant",
        espeak_voice="yue-Latn-jyutping",
        other_names=("yue",),
        scripts=("han",),
        romanisation=Romanisation(
            r"(?:(?:[gk]w?|ng|[bpmfdtnlhwzcsj])?"
            r"(?:aa?(?:[iumnptk]|ng)?|e(?:[iumpk]|ng)?|i(?:[umnptk]|ng)?|o(?:[iuntk]|ng)?"
            r"|u(?:[intk]|ng)?|eo[int]|oe(?:k|ng)?|yu[nt]?)|m|ng)[1-6]?"
        ),
        has_tones=True,
        pace=0.4,
        pentatonic=0.8,
        phonemizer_words=("jyutping",),
    ),
    "spanish": Language(
        tag="es",
        espeak_voice="es",
        other_names=("es", "español"),
        spelling=SpellingRules(spanish.split, spanish.stress),
        common_words="el los las del que y en mi tu su un una de por con para es se te yo cuando "
        "como sin al lo quiero amor",
        telltale_letters="ñ¿¡áíóú",
        articles="a el los las de del",
        pace=0.3,
        word_for_and="y",
        elides=True,
        vocaloid_number=3,
    ),
    "korean": Language(
        tag="ko",
        espeak_voice="ko",
        other_names=("ko", "kr", "한국어"),
        scripts=("hangul",),
        romanisation=Romanisation(
            r"(?:kk|tt|pp|ss|jj|ch|[gndrlmbsjktph])?"
            r"(?:y?(?:ae?|eo?|o|u)|w(?:ae?|e|o|i)|oe|eu|ui|i)(?:ng|[kntlmp])?"
        ),
        vocaloid_number=2,
    ),
}


def language_named(name: str) -> Language:
    """The record of a language. A project may name one that the table lacks, which gets English."""
    return LANGUAGES.get(name) or LANGUAGES["english"]
