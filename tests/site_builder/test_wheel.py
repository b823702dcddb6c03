from pathlib import Path

import pytest

from site_builder.build import build_site
from site_builder.folders import read_folder
from site_builder.output import RECORD
from tests.site_builder.installed import install, run


@pytest.mark.slow
def test_an_installed_wheel_builds_the_same_site_without_downloading(tmp_path: Path) -> None:
    expected = build_site()
    command, options = install(tmp_path)
    run(command, "build", "--out", "out", **options)

    built = read_folder(tmp_path / "out")
    del built[RECORD]
    assert built.keys() == expected.keys()
    assert [name for name in built if built[name] != expected[name]] == []
