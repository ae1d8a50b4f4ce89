import re
import shutil
from pathlib import Path

import pytest

from nearfield_resources import FOLDER

ROOT = Path(__file__).parents[1]
PAGES = {path.name: path for path in [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]}
EXAMPLES = {
    name: examples
    for name, path in PAGES.items()
    if (examples := re.findall(r"^```python\n(.*?)^```", path.read_text("utf-8"), re.M | re.S))
}


@pytest.mark.parametrize("name", EXAMPLES)
def test_a_pages_examples_run_in_order(name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    shutil.copy(FOLDER / "samples" / "iris.csv", tmp_path)
    (tmp_path / "customers.csv").write_text("age,spend,segment\n31,12.5,a\n45,80,b\n")
    exec("\n".join(EXAMPLES[name]), {"__file__": str(tmp_path / "example.py")})


def anchors(path):
    headings = re.findall(r"^#+ (.*)", path.read_text("utf-8"), re.M)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("name", PAGES)
def test_every_link_to_a_heading_finds_it(name):
    path = PAGES[name]
    links = re.findall(r"\]\(([\w./-]*)#([^)]+)\)", path.read_text("utf-8"))
    assert [link for link in links if link[1] not in anchors(path.parent / (link[0] or name))] == []


def test_every_link_leads_somewhere_and_the_readme_leads_to_every_page():
    links = {
        name: {
            (path.parent / to).resolve()
            for to in re.findall(r"\]\(([\w./-]+)[#)]", path.read_text("utf-8"))
        }
        for name, path in PAGES.items()
    }
    assert [target for targets in links.values() for target in targets if not target.exists()] == []
    assert set(ROOT.glob("docs/*.md")) <= links["README.md"]
