"""Mark hand-ins. See docs/exercises.md."""
