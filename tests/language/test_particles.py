"""The particles that are found with no dictionary."""

import pytest

from descant.language.analysis import analyse
from descant.lyrics import japanese


@pytest.mark.parametrize(
    ("words", "morae", "expected"),
    [
        ("きみはうたう", 6, ["は"]),
        ("空(そら)は青(あお)い", 6, ["は"]),
        ("海(うみ)へゆこう", 6, ["へ"]),
        ("ここにはもう", 6, ["は"]),
        ("きみは(わ)うたう", 6, []),
        ("きみハうたう", 6, []),
        ("はなをみる", 5, []),
        ("きみはしる", 5, []),
        ("ああ、はいはい", 6, []),
        ("あはは えへへ", 6, []),
        ("にわにはながさく", 8, []),
    ],
)
def test_plain_particles_are_found_without_the_dictionary(words, morae, expected, monkeypatch):
    monkeypatch.setattr(japanese, "_tagger", lambda: None)
    analysis = analyse(f"lead: {'C4 ' * morae}\nlyrics: {words}", hints=True)
    assert analysis.ok
    found = [each for each in analysis.diagnostics if each.code == "particle"]
    assert [analysis.text_of(each.primary.span) for each in found] == expected
