"""What a page accepts. Each limit is far above real use."""

TEXT_CHARACTERS = 10_000
WRITTEN_TOKENS = 200
LINK_CHARACTERS = 500_000
LINK_FIELDS = 200
SHARED_LINK_CHARACTERS = 2_000  # a whole address that mail and an LMS pass on unharmed
FILE_BYTES = 2_000_000
FILE_BRACKETS = 200  # a version 1 file has one
WEIGHT = 10_000
TEMPERATURE = 100
WHOLE_NUMBER = 999_999_999  # a seed, top-k, or an index in a link
CHOICES = 100
FIELDS = 40
PLACES = 100  # figures with a state of their own that a reader has changed
CODE_CHARACTERS = 20_000  # of one function, or the scratch cell
QUESTION_DEPTH = 200
