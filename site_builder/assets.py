"""Files named by their content, so that no cache can serve a stale one."""

import hashlib
from pathlib import PurePosixPath


class Assets:
    def __init__(self) -> None:
        self.files: dict[str, bytes] = {}

    def add(self, name: str, data: bytes) -> str:
        """Keep a file, and return its URL from the site's root: `site.js` gives `assets/site.HASH.js`."""
        path = PurePosixPath(name)
        url = f"assets/{path.stem}.{hashlib.sha256(data).hexdigest()[:12]}{path.suffix}"
        self.files[url] = data
        return url
