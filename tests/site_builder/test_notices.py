"""A site carries the licence notices of all that it ships."""

import re
from io import BytesIO
from zipfile import ZipFile

import pytest

from site_builder import notices
from site_builder.downloads import PINS, npm_file
from site_builder.errors import BuildError
from site_builder.models import pack_models
from site_builder.notices import SHIPPED, notices_text
from site_builder.notices.cards import model_notice
from site_builder.scripts import PAGE_IMPORTS, SANDBOX_IMPORTS
from site_builder.site_models import SiteModels
from site_builder.styles import FONTS
from tests.tinylm.checkpoints.samples import GPT2, files_for, write
from tinylm.checkpoints.errors import CheckpointError
from tinylm.checkpoints.sources import locate

NOTICED = {entry["pin"] for entry in SHIPPED["notice"] if "pin" in entry}
MODULES = {module for entry in SHIPPED["notice"] for module in entry.get("modules", ())}
# The modules that a CPython may build with someone else's library in them.
WITH_LIBRARIES = """_blake2 _bz2 _ctypes _curses _dbm _decimal _gdbm _hashlib _hmac _lzma _md5 _sha1
_sha2 _sha3 _sqlite3 _ssl _tkinter _uuid _zstd pyexpat readline unicodedata zlib"""


def test_every_pin_has_a_notice_or_is_declared_not_to_be_shipped():
    assert sorted([*NOTICED, *SHIPPED["not_shipped"]]) == sorted([*PINS["npm"], *PINS["wheels"]])


def test_whatever_is_bundled_has_a_notice():
    scripts = {package for package, _ in (PAGE_IMPORTS | SANDBOX_IMPORTS).values()}
    assert scripts | set(FONTS.values()) | {"prism-code-editor", "numpy", "jinja2", "markupsafe"} <= NOTICED


def test_each_library_in_the_interpreter_has_a_notice():
    assert SHIPPED["listed_for_pyodide"] == PINS["npm"]["pyodide"]["version"]
    built = {name.decode() for name in re.findall(rb"PyInit_(\w+)", npm_file("pyodide", "pyodide.asm.wasm"))}
    assert "zlib" in built and built & set(WITH_LIBRARIES.split()) <= MODULES


def test_each_standard_module_with_terms_of_its_own_has_a_notice():
    """They are comments in its source, which the bytecode loses."""
    terms = re.compile(rb"Permission\s+(to use|is\s+(hereby\s+)?granted)|Redistribution and use|SPDX-License")
    with ZipFile(BytesIO(npm_file("pyodide", "python_stdlib.zip"))) as library:
        found = {
            re.split(r"[/.]", name)[0] for name in library.namelist() if terms.search(library.read(name))
        }
    assert "tarfile" in found and found <= MODULES


def test_the_texts_are_those_that_the_packages_carry():
    text = notices_text()
    for package in ("morphdom", "dompurify", "prism-code-editor", *FONTS.values()):
        assert npm_file(package, "LICENSE").decode().replace("\r\n", "\n").strip() in text
    for words in (
        "NumPy Developers",
        "pocketfft/LICENSE.md",
        "Copyright 2007 Pallets",
        "Copyright 2010 Pallets",
        "Mozilla Public License Version 2.0",
        "PYTHON SOFTWARE FOUNDATION LICENSE VERSION 2",
        "UNICODE LICENSE V3",
    ):
        assert words in text


def test_a_package_that_carries_no_licence_stops_the_build():
    with pytest.raises(BuildError, match="pyodide carries no licence file"):
        notices._notice({"name": "Pyodide", "pin": "pyodide"})


def test_a_packed_model_brings_what_its_card_states_and_no_more(tmp_path):
    card = b"---\r\ntags:\r\n- secret\r\nlicense: cc-by-4.0\r\n---\r\nMy private notes. license: mit"
    folder = write(tmp_path / "mine", files_for(GPT2) | {"README.md": card, "NOTICE": b"Made by me."})
    text = notices_text(SiteModels(pack_models([str(folder)])).notices)
    assert "Its card states:\nlicense: cc-by-4.0\n" in text and "Made by me." in text
    assert "The standard text of CC-BY-4.0" in text
    assert "secret" not in text and "private notes" not in text and str(tmp_path) not in text


@pytest.mark.parametrize(
    ("card", "words", "licence"),
    [
        (b"---\nlicense:\n- 'apache-2.0'\ntags: []\n---\n", "license:\n- 'apache-2.0'", "Apache-2.0"),
        (b"\xef\xbb\xbf---\nlicense: other\nlicense_name: ours\n---", "other\nlicense_name: ours", ""),
        (b"# A model\nlicense: mit\n\xff", "no card that states a licence", ""),
        (None, "no card that states a licence", ""),
    ],
)
def test_no_licence_is_guessed(tmp_path, card, words, licence):
    if card:
        (tmp_path / "README.md").write_bytes(card)
    notice = model_notice("mine", locate(tmp_path))
    assert notice.paragraphs[-1].rstrip(".").endswith(words) and notice.licence == licence


def test_a_card_out_of_reach_is_said_to_be():
    def unreachable(file):
        raise CheckpointError("hub_unreachable", file=file)

    source, _, words = model_notice("owner/model", unreachable).paragraphs
    assert source.endswith("huggingface.co/owner/model") and "could not be read" in words
