"""The reader's own code: edited functions and the scratch cell. docs/teaching.md explains the rules."""
