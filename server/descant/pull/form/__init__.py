"""Puts in, takes out and moves bars and sections, as that was done in Synthesizer V."""
