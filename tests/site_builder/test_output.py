import json
from pathlib import Path

import pytest

from site_builder.errors import BuildError
from site_builder.folders import read_folder, write_folder
from site_builder.output import RECORD, publish

OLD = {"index.html": b"old", "assets/a.1.js": b"a", "embed/gone.html": b"gone", ".nojekyll": b""}
NEW = {"index.html": b"new", "assets/a.2.js": b"b", "more/page.html": b"more"}


def site_in(out: Path) -> dict[str, bytes]:
    return {name: data for name, data in read_folder(out).items() if name != RECORD}


def entries(out: Path) -> list[Path]:
    return sorted(out.rglob("*"))


def test_a_rebuild_replaces_the_old_site(tmp_path: Path) -> None:
    out = tmp_path / "My Course é#1" / "site"
    publish(OLD, out)
    assert site_in(out) == OLD
    publish(NEW, out)
    assert site_in(out) == NEW
    assert {path.name for path in out.iterdir()} == {RECORD, "index.html", "assets", "more"}


def test_files_that_a_user_added_survive(tmp_path: Path) -> None:
    added = {"CNAME": b"course", "embed/mine.html": b"mine", ".git/HEAD": b"ref"}
    publish(OLD, tmp_path)
    write_folder(tmp_path, added)
    publish(NEW, tmp_path)
    assert site_in(tmp_path) == NEW | added


def test_a_users_file_is_not_overwritten_when_the_site_comes_to_need_its_name(tmp_path: Path) -> None:
    publish(OLD, tmp_path)
    write_folder(tmp_path, {"more/page.html": b"mine"})
    with pytest.raises(BuildError, match=r"page\.html"):
        publish(NEW, tmp_path)
    assert site_in(tmp_path) == OLD | {"more/page.html": b"mine"}


@pytest.mark.parametrize("files", [{"thesis.tex": b"!"}, {RECORD: b"{"}, {RECORD: b"[]"}, {"a/b": b""}])
def test_someone_elses_folder_is_refused(tmp_path: Path, files: dict[str, bytes]) -> None:
    write_folder(tmp_path, files)
    with pytest.raises(BuildError, match="did not make"):
        publish(NEW, tmp_path)
    assert read_folder(tmp_path) == files


def test_the_current_folder_stays_the_same_folder(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.chdir(tmp_path)
    write_folder(tmp_path, {".git/HEAD": b"ref"})
    publish(OLD, Path())
    publish(NEW, Path())
    assert site_in(Path()) == NEW | {".git/HEAD": b"ref"}


def test_a_file_or_a_broken_link_is_refused(tmp_path: Path) -> None:
    (tmp_path / "file").write_text("mine")
    (tmp_path / "link").symlink_to("nowhere")
    for name in ["file", "link", "file/below"]:
        with pytest.raises(BuildError):
            publish(NEW, tmp_path / name)
    assert read_folder(tmp_path) == {"file": b"mine"}


def test_a_link_to_a_folder_stays_a_link(tmp_path: Path) -> None:
    publish(OLD, tmp_path / "real")
    (tmp_path / "link").symlink_to("real")
    publish(NEW, tmp_path / "link")
    assert (tmp_path / "link").is_symlink()
    assert site_in(tmp_path / "real") == NEW


def test_nothing_outside_the_folder_is_touched(tmp_path: Path) -> None:
    outside = {"notes": b"mine", "shared/a": b"mine"}
    write_folder(tmp_path / "outside", outside)
    out = tmp_path / "out"
    listed = ["../outside/notes", str(tmp_path / "outside/notes"), "link/a"]
    write_folder(out, {RECORD: json.dumps({"generator": "tinylm", "files": listed}).encode()})
    (out / "link").symlink_to("../outside/shared")
    publish(NEW, out)
    with pytest.raises(BuildError):
        publish({"link/b": b""}, out)
    assert read_folder(tmp_path / "outside") == outside


@pytest.mark.parametrize("failing_rename", range(len(OLD) + len(NEW) + 2))
def test_a_failure_at_any_step_leaves_the_old_site(
    tmp_path: Path, monkeypatch: pytest.MonkeyPatch, failing_rename: int
) -> None:
    publish(OLD, tmp_path)
    before = read_folder(tmp_path), entries(tmp_path)
    replace, count = Path.replace, iter(range(100))

    def locked_once(source: Path, target: Path) -> Path:
        if next(count) == failing_rename:
            raise PermissionError("in use by another program")
        return replace(source, target)

    monkeypatch.setattr(Path, "replace", locked_once)
    with pytest.raises(BuildError, match="in use"):
        publish(NEW, tmp_path)
    assert (read_folder(tmp_path), entries(tmp_path)) == before


@pytest.mark.parametrize("name", ["_a.js", "assets/.a", "../a", "/a", "a//b", "C:/a", "a\\b"])
def test_names_that_hosts_skip_or_that_leave_the_folder_are_refused(tmp_path: Path, name: str) -> None:
    with pytest.raises(BuildError, match="cannot hold"):
        publish({name: b""}, tmp_path / "out")
    assert entries(tmp_path) == []
