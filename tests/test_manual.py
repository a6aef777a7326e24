"""The examples and the manual's code run, and its links lead somewhere."""

import re
import runpy
import subprocess
import sys
from pathlib import Path

import pytest

import greed_array as xp

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
# A block that cannot run as it stands is marked `py`.
CODE = re.compile(r"^```python\n(.*?)^```", re.MULTILINE | re.DOTALL)


def file_name(path):
    return path.name


@pytest.mark.uses_host
@pytest.mark.parametrize("page", [page for page in PAGES if CODE.search(page.read_text("utf-8"))], ids=file_name)
def test_the_code_of_a_page_runs(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    script = tmp_path / "page.py"
    script.write_text("\n".join(CODE.findall(page.read_text("utf-8"))), "utf-8")
    assert runpy.run_path(str(script))["xp"] is xp


@pytest.mark.parametrize("example", sorted(ROOT.glob("examples/*.py")), ids=file_name)
def test_an_example_runs(example, tmp_path, importable):
    done = subprocess.run([sys.executable, example], cwd=tmp_path, capture_output=True, text=True, timeout=900)
    assert done.returncode == 0 and done.stdout, done.stderr


@pytest.mark.parametrize("page", PAGES, ids=file_name)
def test_links_lead_to_files(page):
    prose = re.sub(r"`[^`]*`", "", CODE.sub("", page.read_text("utf-8")))
    targets = re.findall(r"\]\((?!http)([^)#]+)", prose)
    assert [target for target in targets if not (page.parent / target).exists()] == []
