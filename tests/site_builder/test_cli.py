import queue
import re
import threading
import webbrowser
from pathlib import Path
from unittest.mock import Mock
from urllib.request import urlopen

import pytest
from click.testing import CliRunner

from site_builder import cli, preview, server
from site_builder.errors import BuildError
from site_builder.one_file import ONE_FILE
from tests.tinylm.checkpoints.samples import GPT2, files_for, write


@pytest.fixture(autouse=True)
def build_site(monkeypatch: pytest.MonkeyPatch) -> Mock:
    files = {"index.html": b"the site"}
    site = Mock(notes=[], files=Mock(return_value=files), file=files.get)
    for module in (cli, preview):
        monkeypatch.setattr(module, "Site", Mock(return_value=site))
    return site.files


def tinylm(*arguments: object) -> tuple[int, str]:
    result = CliRunner().invoke(cli.main, [str(each) for each in arguments], catch_exceptions=False)
    return result.exit_code, result.output


def test_a_failed_build_says_why_and_leaves_the_old_site(tmp_path: Path, build_site: Mock) -> None:
    assert tinylm("build", "--out", tmp_path)[0] == 0
    build_site.side_effect = BuildError("No network.")
    code, output = tinylm("build", "--out", tmp_path)
    assert code == 1
    assert output.endswith("Error: No network.\n")
    assert (tmp_path / "index.html").read_bytes() == b"the site"


def test_only_offline_asks_for_the_one_file(tmp_path: Path, build_site: Mock) -> None:
    assert ONE_FILE not in tinylm("build", "--out", tmp_path)[1]
    assert ONE_FILE in tinylm("build", "--out", tmp_path, "--offline")[1]
    assert [each.args for each in build_site.call_args_list] == [(False, False), (True, False)]


def test_each_model_is_packed_and_its_link_is_told(tmp_path: Path, build_site: Mock) -> None:
    first, second = (str(write(tmp_path / name, files_for(GPT2))) for name in ("one", "two"))
    result = CliRunner().invoke(
        cli.main, ["build", "--out", str(tmp_path / "site"), "--model", first, "--model", second]
    )
    assert "#model=two" in result.output
    assert [model.name for model in cli.Site.call_args.args[1]] == ["one", "two"]


def test_a_wrong_folder_is_refused_before_the_build(tmp_path: Path, build_site: Mock) -> None:
    (tmp_path / "thesis.tex").touch()
    code, output = tinylm("build", "--out", tmp_path)
    assert code == 1
    assert "did not make" in output
    build_site.assert_not_called()


def test_a_port_that_was_asked_for_and_is_taken_is_an_error() -> None:
    with server.open_server({}.get, 0) as other:
        code, output = tinylm("serve", "--port", other.server_port)
    assert code == 1
    assert f"port {other.server_port}" in output


@pytest.mark.parametrize("opens", [True, False])
def test_serve_finds_a_free_port(monkeypatch: pytest.MonkeyPatch, opens: bool) -> None:
    opened: queue.Queue[str] = queue.Queue()
    served: dict[str, bytes] = {}

    def serve_one_reader(self: server.SiteServer) -> None:
        threading.Thread(target=self.handle_request).start()
        with urlopen(self.url) as response:
            served[self.url] = response.read()
        raise KeyboardInterrupt

    monkeypatch.setattr(webbrowser, "open", opened.put)
    monkeypatch.setattr(server.SiteServer, "serve_forever", serve_one_reader)
    with server.open_server({}.get, 0) as other:
        monkeypatch.setattr(server, "DEFAULT_PORT", other.server_port)
        code, output = tinylm("serve", *([] if opens else ["--no-open"]))

    [url] = re.findall(r"http://127\.0\.0\.1:\d+/", output)
    assert (code, served) == (0, {url: b"the site"})
    assert url != other.url
    assert opened.get(timeout=5) == url if opens else opened.empty()


def test_with_no_course_named_it_is_the_one_in_this_folder(
    tmp_path: Path, monkeypatch: pytest.MonkeyPatch
) -> None:
    monkeypatch.chdir(tmp_path)
    assert tinylm("build")[0] == 0
    assert cli.Site.call_args.args[0].is_builtin
    (tmp_path / "site.toml").write_text('title = "Mine"')
    assert tinylm("build")[0] == 0
    assert cli.Site.call_args.args[0].settings.title == "Mine"


def test_the_answer_key_is_never_written_into_a_site(tmp_path: Path) -> None:
    tinylm("build", "--out", tmp_path)
    code, output = tinylm("worksheets", "--out", tmp_path / "paper")
    assert code == 1 and "part of a built site" in output
    assert not (tmp_path / "paper").exists()
