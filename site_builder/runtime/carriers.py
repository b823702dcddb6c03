"""The runtime's files as base64, for documents that may not `fetch`. `carried.js` reads both forms."""

from base64 import b64encode
from pathlib import PurePosixPath


def carrier_script(data: bytes) -> bytes:
    """A classic script that leaves the bytes on its own element."""
    return b'document.currentScript.carried="%s"\n' % b64encode(data)


def carrier_element(url: str, data: bytes) -> bytes:
    """An element that holds the bytes, and is neither shown nor run."""
    name = PurePosixPath(url).name.encode()
    return b'<script type="application/octet-stream" id="%s">%s</script>\n' % (name, b64encode(data))
