"""Whatever the manual points to is there, and so is whatever points to it."""

import re
from urllib.parse import urlsplit

import pytest

from tests.manual.reading import PAGES, ROOT, anchors, inline


def links(page):
    targets = [each.attrs.get("href") or each.attrs["src"] for each in inline(page, "link_open", "image")]
    return [urlsplit(target) for target in targets if not urlsplit(target).scheme]


@pytest.mark.parametrize("page", PAGES)
def test_relative_links_and_anchors(page):
    for link in links(page):
        target = ((ROOT / page).parent / link.path).resolve() if link.path else ROOT / page
        assert target.exists(), link.geturl()
        assert not link.fragment or link.fragment in anchors(str(target.relative_to(ROOT))), link.geturl()


@pytest.mark.parametrize("page", PAGES)
def test_the_source_files_that_it_names(page):
    named = [each.content for each in inline(page, "code_inline")]
    paths = [
        name for name in named if re.fullmatch(r"(tinylm|site_builder|web|tests|benchmarks)/[a-z_/.]*", name)
    ]
    assert [path for path in paths if not (ROOT / path).exists()] == []


def test_the_readme_leads_to_every_page():
    assert set(PAGES) - {link.path for link in links("README.md")} == {"README.md"}


def test_the_pages_that_comments_and_messages_name():
    folders = ("tinylm", "site_builder", "web", "benchmarks", ".github")
    files = [file for folder in folders for file in (ROOT / folder).rglob("*") if file.is_file()]
    sources = [file for file in files if file.suffix != ".pyc"]
    named = {
        (page.decode(), file)
        for file in sources
        for page in re.findall(rb"docs/[\w-]+\.md", file.read_bytes())
    }
    assert named and [(page, file) for page, file in named if page not in PAGES] == []
