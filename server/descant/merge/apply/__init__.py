"""Changes the project's JSON as planned."""
