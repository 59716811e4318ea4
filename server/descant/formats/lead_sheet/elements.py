"""Small helpers for building MusicXML."""

import re
from xml.etree.ElementTree import Element, SubElement

# What XML can't hold even when escaped.
_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def add(parent: Element, tag: str, text: object = None, /, **attributes: object) -> Element:
    """Add a child element. An underscore in an attribute's name stands for a hyphen."""
    named = {name.replace("_", "-"): _plain(value) for name, value in attributes.items()}
    element = SubElement(parent, tag, named)
    element.text = None if text is None else _plain(text)
    return element


def _plain(value: object) -> str:
    return _NOT_XML.sub(" ", str(value))
