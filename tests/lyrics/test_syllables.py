import pytest

from descant.lyrics import english, syllables
from descant.lyrics.scripts import is_romanised, script_of


@pytest.mark.parametrize(
    ("language", "words"),
    [
        ("english", "love through Twin-kle lit-tle ta-ble pick-le riv-er morn-ing run-ning"),
        ("english", "beau-ti-ful lone-ly a-way sing-in' did-n't rhy-thm flum-bo"),
        ("spanish", "co-ra-zón a-gua dí-a ca-lle si-gue po-e-ta hoy siem-pre"),
        ("japanese", "sa-ku-ra kyo-u shi-n-ji-te ba-by"),
        ("mandarin", "liang"),
    ],
)
def test_words_are_counted_and_split(language, words):
    for split in words.split():
        word = split.replace("-", "")
        usual = syllables.counts(word, language)[0]
        assert "-".join(syllables.split(word, language, usual)) == split


def test_a_word_may_have_several_counts():
    assert set(syllables.counts("every", "english")) == {2, 3}
    assert set(syllables.counts("fire", "english")) == {1, 2}


@pytest.mark.parametrize(
    ("language", "native", "foreign"),
    [
        ("japanese", "sa-ku-ra tsu kyo n la-la kitto br", "ba-by love time la-dy dream"),
        ("mandarin", "yue-liang zhuang nǐ hao3 lv", "ba-by love night"),
        ("cantonese", "jyut6-gwong1 ngo m", "ba-by love"),
        ("korean", "sa-rang hae kkum", "ba-by love"),
    ],
)
def test_romanisation(language, native, foreign):
    words = f"{native} {foreign}".split()
    assert [word for word in words if is_romanised(word.split("-"), language)] == native.split()


def test_scripts():
    texts = ("空の", "사랑", "月", "々", "𠮷", "zón")
    assert list(map(script_of, texts)) == ["kana", "hangul", "han", "han", "han", "latin"]


@pytest.mark.parametrize(
    "cut", ["ev-ery", "o-ver", "riv-er", "some-one", "ev-ery-thing", "with-out", "eve-ning"]
)
def test_english_is_cut_as_singers_read_it(cut):
    assert english.split(cut.replace("-", ""), cut.count("-") + 1) == cut.split("-")
