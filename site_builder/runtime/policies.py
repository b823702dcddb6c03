"""The sandboxed frame that holds the worker, and the content security policies around it."""

import base64
import hashlib


def frame_document(script: bytes) -> str:
    """The frame's `srcdoc`. Its policy names no host, and the worker inherits it."""
    policy = f"default-src 'none'; script-src {_worker_sources(script)}"
    return f'<meta http-equiv="Content-Security-Policy" content="{policy}"><script>{script.decode()}</script>'


def page_policy(frame_script: bytes) -> str:
    """A `srcdoc` frame inherits the page's policy too, so this must allow what the frame needs."""
    return (
        "default-src 'none'; base-uri 'none'; form-action 'none'; connect-src 'self'; font-src 'self'; "
        f"img-src data:; style-src 'unsafe-inline'; script-src 'self' {_worker_sources(frame_script)}"
    )


def _worker_sources(frame_script: bytes) -> str:
    digest = base64.b64encode(hashlib.sha256(frame_script).digest()).decode()
    return f"'sha256-{digest}' 'wasm-unsafe-eval'; worker-src blob:"
