"""Open JTalk, for Japanese. It is handed each mora, so its dictionary never rereads the words."""

import sys
from collections.abc import Sequence
from importlib.util import find_spec, module_from_spec
from pathlib import Path
from typing import Any

import numpy as np

from descant.audio.signals import Numbers, fast_length
from descant.guide.kana import morae_of
from descant.guide.speech import SPEECH_RATE, Phone, Speech, owners_of

_PACKAGE = "pyopenjtalk"
_MORAE_A_PHRASE = 6
_SILENCES = ("sil", "pau")
# Its names that would be taken for other sounds: `y` is a vowel in the phonetic alphabet.
_AS_IPA = str.maketrans({"y": "j", "N": "ɴ"})


class OpenJTalk:
    def __init__(self) -> None:
        try:
            self._labels_of, self._engine = _from_compiled_modules()
        except Exception:
            # Another version may be laid out in another way.
            for name in [name for name in sys.modules if name.startswith(_PACKAGE)]:
                del sys.modules[name]
            self._labels_of, self._engine = _from_package()
        self._rate: int = self._engine.get_sampling_frequency()

    def speak(self, words: Sequence[str], language: str) -> Speech:
        morae = [morae_of(word) for word in words]
        labels = self._labels([mora for word in morae for mora in word])
        if not labels:
            return Speech([], b"")
        # It reports no times, but a label lasts as long alone as it does in a line. The last
        # is a silence, whose length does not matter.
        edges = np.cumsum([0, *(len(self._engine.synthesize([each])) for each in labels[:-1])])
        seconds = (edges / self._rate).tolist()
        spoken = [at for at, label in enumerate(labels) if _name(label) not in _SILENCES]
        names = [_name(labels[at]) for at in spoken]
        alone = [[_name(label) for label in self._labels(word)[1:-1]] for word in morae]
        phones = [
            Phone(name, seconds[at], seconds[at + 1], owner)
            for name, at, owner in zip(names, spoken, owners_of(names, alone), strict=True)
        ]
        return Speech(phones, self._pcm(self._engine.synthesize(labels)))

    def _labels(self, morae: Sequence[str]) -> list[str]:
        starts = range(0, len(morae), _MORAE_A_PHRASE)
        phrases = [_flat_noun(morae[at : at + _MORAE_A_PHRASE]) for at in starts]
        return list(self._labels_of(phrases)) if phrases else []

    def _pcm(self, audio: Numbers) -> bytes:
        # A whole number of seconds has a whole number of samples at both rates.
        seconds = fast_length(len(audio) // self._rate + 1)
        spectrum = np.fft.rfft(audio, seconds * self._rate)
        slower = np.fft.irfft(spectrum, seconds * SPEECH_RATE)
        slower = slower[: len(audio) * SPEECH_RATE // self._rate]
        return bytes((slower * (30_000 / max(np.abs(slower).max(), 1))).astype("<i2").tobytes())


def _from_package() -> tuple[Any, Any]:
    """Its maker of labels, and its synthesiser."""
    import pyopenjtalk

    return pyopenjtalk.make_label, pyopenjtalk.HTSEngine(pyopenjtalk.DEFAULT_HTS_VOICE)


def _from_compiled_modules() -> tuple[Any, Any]:
    """What `_from_package` gives, without running the packages around the compiled modules.

    Those load models for reading kanji.
    """
    for name in (_PACKAGE, f"{_PACKAGE}.tsqyomi"):
        if spec := find_spec(name):
            sys.modules[name] = module_from_spec(spec)
    from pyopenjtalk import htsengine, openjtalk

    folder = Path(htsengine.__file__).parent
    reader = openjtalk.OpenJTalk(dn_mecab=str(folder / "dictionary").encode())
    voice = folder / "htsvoice" / "mei_normal.htsvoice"
    return reader.make_label, htsengine.HTSEngine(str(voice).encode())


def _name(label: str) -> str:
    return label.partition("-")[2].partition("+")[0].translate(_AS_IPA)


def _flat_noun(morae: Sequence[str]) -> dict[str, Any]:
    """A word as its dictionary would give it, with no accent and no whispered vowel."""
    return {
        **dict.fromkeys(("string", "orig", "read", "pron"), "".join(morae)),
        **dict.fromkeys(("pos_group2", "pos_group3", "ctype", "cform", "chain_rule"), "*"),
        "pos": "名詞",
        "pos_group1": "一般",
        "acc": 0,
        "mora_size": len(morae),
        "chain_flag": 0,
    }
