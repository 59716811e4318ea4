"""Small helpers for building MusicXML."""

import re
from xml.etree.ElementTree import Element

# What XML can't hold even when escaped.
_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def element(tag: str, text: object = None, /, **attributes: object) -> Element:
    """Make an element. An underscore in an attribute's name stands for a hyphen."""
    made = Element(tag, {name.replace("_", "-"): _plain(each) for name, each in attributes.items()})
    made.text = None if text is None else _plain(text)
    return made


def add(parent: Element, tag: str, text: object = None, /, **attributes: object) -> Element:
    parent.append(child := element(tag, text, **attributes))
    return child


def _plain(value: object) -> str:
    return _NOT_XML.sub(" ", str(value))
