from pathlib import Path

import pytest

from site_builder import scripts
from site_builder.deno_runner import run_deno
from site_builder.errors import BuildError
from site_builder.folders import write_folder


@pytest.fixture
def web(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> Path:
    monkeypatch.setattr(scripts, "web_folder", lambda: tmp_path)
    return tmp_path


def result_of(script: bytes) -> str:
    """Run it as a classic script, which cannot hold `import`."""
    runner = b'(0, eval)(Deno.readTextFileSync("site.js")); Deno.writeTextFileSync("out/result", result);'
    return run_deno(runner, {"site.js": script}, "The bundle failed")["result"].decode()


def test_modules_and_pinned_packages_become_one_classic_script(web: Path) -> None:
    main = """
        import morphdom from "morphdom";
        import purify from "dompurify";
        import { greeting } from "./parts/greeting.js";
        globalThis.result = [greeting, typeof morphdom, typeof purify].join();
    """
    greeting = b'export { name as greeting } from "../name.js"; // a comment'
    write_folder(web / "scripts", {"main.js": main.encode(), "parts/greeting.js": greeting})
    for name in ["é", "edited"]:
        (web / "scripts/name.js").write_bytes(f'export const name = "{name}";'.encode())
        script = scripts.bundle("main.js")
        assert result_of(script) == f"{name},function,function"
        assert b"a comment" not in script


@pytest.mark.parametrize(
    ("source", "message"), [(b'import "./absent.js"', r"No file absent\.js"), (b"\nlet = = 1", r"main\.js:2")]
)
def test_a_mistake_in_a_script_is_located(web: Path, source: bytes, message: str) -> None:
    write_folder(web / "scripts", {"main.js": source})
    with pytest.raises(BuildError, match=message):
        scripts.bundle("main.js")


def test_styles_are_joined_and_their_urls_kept(web: Path) -> None:
    files = {"site.css": b'@import "parts/a.css";\np { top: 0 }', "parts/a.css": b"a { mask: url(x/y.svg) }"}
    write_folder(web / "styles", files)
    assert scripts.bundle_styles("site.css") == b"a{mask:url(x/y.svg)}p{top:0}\n"
