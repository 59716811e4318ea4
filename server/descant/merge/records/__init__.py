"""What is kept of each build, and how a project is recognized by it."""
