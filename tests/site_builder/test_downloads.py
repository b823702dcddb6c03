import hashlib
import json
from collections.abc import Iterator
from pathlib import Path

import pytest

from site_builder.downloads import PINS, download, npm_file
from site_builder.errors import BuildError
from site_builder.folders import read_folder
from tests.browser.host import Fault, Host, hosting

CONTENT = b"a pinned file" * 1000
SHA256 = hashlib.sha256(CONTENT).hexdigest()
ROOT = Path(__file__).parents[2]


@pytest.fixture
def registry(tmp_path: Path, empty_cache: Path) -> Iterator[Host]:
    (tmp_path / "thing.tgz").write_bytes(CONTENT)
    with hosting(tmp_path) as host:
        yield host


def test_a_file_is_fetched_once_with_progress(registry: Host, capsys: pytest.CaptureFixture[str]) -> None:
    assert download(registry.url + "thing.tgz", SHA256).read_bytes() == CONTENT
    assert "thing.tgz: 100%" in capsys.readouterr().err
    assert download(registry.url + "thing.tgz", SHA256).read_bytes() == CONTENT
    assert capsys.readouterr().err == ""
    assert registry.requests == ["thing.tgz"]


def test_a_damaged_copy_is_fetched_again(registry: Host) -> None:
    download(registry.url + "thing.tgz", SHA256).write_bytes(b"rot")
    assert download(registry.url + "thing.tgz", SHA256).read_bytes() == CONTENT


@pytest.mark.parametrize(
    ("fault", "message"),
    [("missing", "Could not download"), ("dropped", "Could not download"), ("altered", "pinned hash")],
)
def test_a_failed_download_is_explained_and_not_kept(
    registry: Host, empty_cache: Path, fault: Fault, message: str
) -> None:
    registry.misbehave("*", fault)
    with pytest.raises(BuildError, match=message) as raised:
        download(registry.url + "thing.tgz", SHA256)
    assert "thing.tgz" in str(raised.value)
    assert read_folder(empty_cache) == {}


@pytest.mark.parametrize("package", PINS["npm"])
def test_each_npm_pin_is_that_package(package: str) -> None:
    described = json.loads(npm_file(package, "package.json"))
    assert (described["name"], described["version"]) == (package, PINS["npm"][package]["version"])


def test_unknown_packages_and_files_are_named() -> None:
    with pytest.raises(BuildError, match="elsewhere is not pinned"):
        npm_file("elsewhere", "index.js")
    with pytest.raises(BuildError, match=r"no file absent\.js"):
        npm_file("morphdom", "absent.js")


def test_versions_named_elsewhere_are_the_pinned_ones() -> None:
    for package, specifier in json.loads((ROOT / "deno.json").read_text())["imports"].items():
        assert specifier == f"npm:{package}@{PINS['npm'][package]['version']}"
    jinja_version = PINS["wheels"]["jinja2"]["url"].split("-")[1]
    assert f'"jinja2=={jinja_version}"' in (ROOT / "pyproject.toml").read_text()
