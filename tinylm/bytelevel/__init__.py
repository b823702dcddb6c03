"""The tokenizer of real checkpoints: byte pair encoding over UTF-8, read from a `tokenizer.json`."""

from tinylm.bytelevel.tokenizer import ByteLevelTokenizer, Cluster

__all__ = ["ByteLevelTokenizer", "Cluster"]
