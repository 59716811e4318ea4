"""Writes notes and bars that were changed in Synthesizer V into the song's own text."""

from descant.pull.changes import NewVoice, NoteChange, Wanted
from descant.pull.form.rearranging import rearranged
from descant.pull.rewriting import rewritten

__all__ = ["NewVoice", "NoteChange", "Wanted", "rearranged", "rewritten"]
