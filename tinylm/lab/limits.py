"""What a page accepts. Each limit is far above real use."""

TEXT_CHARACTERS = 10_000
WRITTEN_TOKENS = 200
LINK_CHARACTERS = 500_000
WEIGHT = 10_000
TEMPERATURE = 100
WHOLE_NUMBER = 999_999_999  # a seed, top-k, or an index in a link
CHOICES = 100
QUESTION_DEPTH = 200
