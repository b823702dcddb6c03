"""A tokenizer file writes each byte as one printable symbol: the bytes of " é" are "ĠÃ©"."""

from codecs import charmap_build, charmap_decode, charmap_encode
from itertools import count

_spare = map(chr, count(256))
# A byte that prints in Latin-1 stands for itself. The others take the characters after those, in turn.
SYMBOLS = "".join(
    chr(byte) if 33 <= byte <= 126 or (byte >= 161 and byte != 173) else next(_spare) for byte in range(256)
)
_BYTES = charmap_build(SYMBOLS)


def utf8(text: str) -> bytes:
    return text.encode(errors="surrogatepass")  # a browser can send half of an emoji


def to_symbols(text: str) -> str:
    return charmap_decode(utf8(text), "strict", SYMBOLS)[0]


def to_bytes(symbols: str) -> bytes:
    try:
        return charmap_encode(symbols, "strict", _BYTES)[0]
    except UnicodeEncodeError:  # a special token may be listed as plain text
        return utf8(symbols)
