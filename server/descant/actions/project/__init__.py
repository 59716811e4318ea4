"""A song's project on disk."""
