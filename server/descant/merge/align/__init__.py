"""Finds which part, bar and note of one state is which of another, with no ids to go by.

`text_edits` compares two versions of a text, from large to small: `parts`, `sections`, `bars`, the
notes that moved `across_voices`, and the remaining `notes`. Later steps use `parts`, `bars` and
`notes` to compare a text with a project.
"""
