"""Writes notes and bars that were changed in Synthesizer V into the song's own text."""

from descant.notate.rewrite.changes import NewVoice, NoteChange, Wanted
from descant.notate.rewrite.form.rearranging import rearranged
from descant.notate.rewrite.rewriting import rewritten

__all__ = ["NewVoice", "NoteChange", "Wanted", "rearranged", "rewritten"]
