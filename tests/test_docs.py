"""Whatever the manual points at exists."""

import re
from pathlib import Path

import pytest

from tests.support import ROOT

PAGES = [ROOT / "README.md", ROOT / "CONTRIBUTING.md", *sorted((ROOT / "docs").rglob("*.md"))]
SOURCE = ROOT / "fuzbai_app"
TOP_FOLDERS = ("fuzbai_app", "tests", "benchmarks", "docs", "examples", "packaging", "resources", ".ci", ".github")
PACKAGES = [path.parent.name for path in SOURCE.glob("*/__init__.py")]
PATH = re.compile(rf"(?<![\w./-])(?:{'|'.join(map(re.escape, (*TOP_FOLDERS, *PACKAGES)))})/[\w./-]*(?<!\.)")
each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.relative_to(ROOT).as_posix())


def prose(page):
    return re.sub(r"(?ms)^```.*?^```", "", page.read_text(encoding="utf-8"))


def anchors(page):
    """As GitHub makes them from the headings."""
    headings = re.findall(r"(?m)^#+ (.*)", prose(page))
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def links(page):
    for link in re.findall(r"\]\((?!https?:)([^)]+)\)", prose(page)):
        name, _, anchor = link.partition("#")
        yield (page.parent / name if name else page).resolve(), anchor


def broken_links(page):
    return [
        f"{target.name}#{anchor}"
        for target, anchor in links(page)
        if not target.exists() or (anchor and anchor not in anchors(target))
    ]


def missing_paths(page):
    text = page.read_text(encoding="utf-8")
    code = re.findall(r"(?ms)^```.*?^```", text) + re.findall(r"`([^`]+)`", prose(page))
    return [path for path in PATH.findall(" ".join(code)) if not ((ROOT / path).exists() or (SOURCE / path).exists())]


@each_page
def test_every_link_anchor_and_source_path_exists(page):
    assert broken_links(page) + missing_paths(page) == []


def test_a_wrong_link_anchor_or_path_is_found(tmp_path):
    page = tmp_path / "page.md"
    page.write_text("# It's here\n[a](#its-here) [b](#gone) [c](gone.md) `core/value.py` `core/gone.py` `docs/gone/`")
    assert broken_links(page) == ["page.md#gone", "gone.md#"]
    assert missing_paths(page) == ["core/gone.py", "docs/gone/"]


def test_the_readme_links_to_every_page():
    linked = {target for target, _ in links(ROOT / "README.md")}
    assert [page.name for page in PAGES[1:] if page.resolve() not in linked] == []


def test_every_page_that_the_code_names_exists():
    sources = (path for name in ("fuzbai_app", "packaging", "benchmarks") for path in (ROOT / name).rglob("*.py"))
    named = {Path(page) for path in sources for page in re.findall(r"docs/[\w/-]+\.md", path.read_text("utf-8"))}
    assert named
    assert [page for page in named if not (ROOT / page).exists()] == []
