"""Edits to the pinned libraries that spare work at start-up."""

from site_builder.runtime.archives import Files


def trimmed(files: Files) -> Files:
    return files
