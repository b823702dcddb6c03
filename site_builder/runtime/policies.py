"""The sandboxed frame that holds the worker, and the content security policies around it."""

import base64
import hashlib


def frame_document(script: bytes) -> str:
    """The frame's `srcdoc`. Its policy names no host, and the worker inherits it."""
    policy = f"default-src 'none'; script-src {_hash(script)} 'wasm-unsafe-eval'; worker-src blob:"
    return f'<meta http-equiv="Content-Security-Policy" content="{policy}"><script>{script.decode()}</script>'


def page_policy(frame_script: bytes) -> str:
    """A `srcdoc` frame inherits the page's policy too, so this must allow what the frame needs."""
    return (
        "default-src 'none'; base-uri 'none'; form-action 'none'; connect-src 'self'; font-src 'self' data:; "
        "img-src data:; style-src 'unsafe-inline'; worker-src 'self' blob:; "
        f"script-src 'self' {_hash(frame_script)} 'wasm-unsafe-eval'"
    )


def allowing_script(policy: str, script: bytes) -> str:
    """The policy, with one more inline script allowed."""
    return policy.replace("script-src", f"script-src {_hash(script)}")


def _hash(script: bytes) -> str:
    return f"'sha256-{base64.b64encode(hashlib.sha256(script).digest()).decode()}'"
