"""The error that the command line shows as a message, with no traceback."""


class BuildError(Exception):
    """Something stopped the build. The message says what, and how to mend it."""
