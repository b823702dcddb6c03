"""Real models, read from the files that `transformers` saves. Imported on first use."""
