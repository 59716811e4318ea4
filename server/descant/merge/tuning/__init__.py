"""Finds tuning for notes that are new on their track."""
