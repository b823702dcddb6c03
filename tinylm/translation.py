"""The mark for text that is defined in one place and translated where it is shown."""


def translatable(text: str) -> str:
    """Return the text as it is. Message extraction finds it by this call."""
    return text
