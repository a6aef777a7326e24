"""The examples and the manual's code run, its links lead somewhere, and its generated parts are complete."""

import re
import runpy
import subprocess
import sys
from pathlib import Path

import pytest

import greed_array as xp
from tools.manual import coverage, public, reference

ROOT = Path(__file__).parents[1]
PAGES = [*sorted(ROOT.glob("*.md")), *sorted(ROOT.glob("docs/*.md"))]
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


def test_the_table_of_what_runs_where_is_current():
    stored, current = coverage.PAGE.read_text("utf-8"), coverage.text()
    if coverage.MISSING_HEADING not in stored:
        # It was written beside another version of NumPy.
        stored, current = (each.partition("## What NumPy")[0] for each in (stored, current))
    assert stored == current, "run python -m tools.manual.coverage"


@pytest.mark.parametrize("path", public.modules())
def test_the_reference_describes_everything_public(path):
    module = public.modules()[path]
    ours = {name: member for name, member in public.members(module).items() if public.is_ours(member)}
    assert [name for name, member in ours.items() if not public.description(member)] == []
    page = reference.page(path, module)
    assert [name for name in ours if f"## `{name}`" not in page] == []


def test_the_reference_shows_signatures():
    page = reference.page("xp.random", xp.random)
    assert "xp.random.poisson(lam=1.0, size=None, dtype=None)" in page
    assert "Generator.integers(low, high=None, size=None, dtype=xp.int64, endpoint=False)" in page
