from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from unittest.mock import Mock

import pytest

from site_builder.cache import RESULTS_KEPT, cached
from site_builder.errors import BuildError
from site_builder.folders import read_folder

pytestmark = pytest.mark.usefixtures("empty_cache")


def test_a_result_is_made_once_for_equal_inputs() -> None:
    make = Mock(side_effect=[b"first", b"second"])
    shared = bytes(100)
    assert cached("stage", [shared, shared], make) == b"first"
    assert cached("stage", [bytes(100), bytes(100)], make) == b"first"
    assert cached("stage", [shared], make) == b"second"


def test_a_damaged_entry_is_made_again(empty_cache: Path) -> None:
    cached("stage", 1, lambda: b"first")
    [(name, data)] = read_folder(empty_cache).items()
    (empty_cache / name).write_bytes(data.replace(b"first", b"worst"))
    assert cached("stage", 1, lambda: b"again") == b"again"


def test_builds_side_by_side_get_whole_results(empty_cache: Path) -> None:
    def build(number: int) -> bool:
        result = bytes([number % 3]) * 1_000_000
        return cached("stage", number % 3, lambda: result) == result

    with ThreadPoolExecutor(8) as pool:
        assert all(pool.map(build, range(60)))
    assert len(read_folder(empty_cache)) == 3


def test_the_cache_does_not_grow_without_end(empty_cache: Path) -> None:
    for number in range(RESULTS_KEPT + 5):
        cached("stage", number, bytes)
    assert len(read_folder(empty_cache)) == RESULTS_KEPT


def test_an_unusable_cache_names_the_setting(empty_cache: Path) -> None:
    (empty_cache / "stages").touch()
    with pytest.raises(BuildError, match="TINYLM_CACHE"):
        cached("stage", 1, bytes)
