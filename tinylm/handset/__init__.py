"""Models whose weights are set by hand, from named features."""
