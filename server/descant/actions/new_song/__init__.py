"""A whole song from as much or as little as its writer has decided."""
