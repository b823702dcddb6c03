"""Each figure as a document of its own, for other sites to embed."""

from typing import Any

from jinja2 import Environment

from site_builder.assets import Assets


def embed_templates() -> dict[str, str]:
    return {}


def embed_files(environment: Environment, assets: Assets, shared: dict[str, Any]) -> dict[str, bytes]:
    return {}
