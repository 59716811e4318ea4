"""The one rule for naming a file after a title."""

import re

_NOT_IN_A_NAME = re.compile(r'[/\\:*?"<>|]')
_WINDOWS_DEVICE = re.compile(r"(?i)(?:con|prn|aux|nul|com\d|lpt\d)(?:\..*)?")
# Leaves room for suffixes within the 255 bytes that file systems allow.
_LONGEST_BYTES = 150


def as_file_name(title: str) -> str:
    """Turn a title into a name that every system allows, and no path, hidden file or option."""
    kept = "".join(char if char.isprintable() else " " for char in _NOT_IN_A_NAME.sub(" ", title))
    name = " ".join(word for word in kept.split() if word.strip("."))
    name = name.encode()[:_LONGEST_BYTES].decode(errors="ignore").strip(". ~-")
    return f"_{name}" if _WINDOWS_DEVICE.fullmatch(name) else name or "Untitled"
