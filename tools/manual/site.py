"""Builds the manual into site/ with Sphinx: `python -m tools.manual.site`.

The pages are plain Markdown that also reads well in the repository, so the contents and reference go into a copy.
"""

import shutil
import sys
import tempfile
from pathlib import Path

from sphinx.cmd.build import build_main

from . import public, reference

ROOT = Path(__file__).parents[2]
# The pages of docs/, in order. Any other page joins the last section.
_SECTIONS = {
    "Start": "tutorial porting guide",
    "Functions": "extras linalg fft random special sparse ndimage signal distance nn custom-kernels",
    "Other libraries": "numpy-and-other-libraries scipy-and-scikit-learn dask",
    "Running it": "devices diagnostics performance accuracy emulation",
    "Reference": "api coverage",
    "The project": "conformance architecture",
}
_SETTINGS = {
    "project": "greed_array",
    "extensions": "myst_parser",
    "myst_heading_anchors": "3",
    "html_theme": "furo",
    "html_title": "greed_array",
    "html_show_copyright": "0",
}


def _contents(pages, option):
    return f"\n```{{toctree}}\n{option}\n\n" + "\n".join(pages) + "\n```\n"


def _append(page, text):
    page.write_text(page.read_text("utf-8") + text, "utf-8")


def _stage(source):
    for folder in ("docs", "examples"):
        shutil.copytree(ROOT / folder, source / folder)
    shutil.copy(ROOT / "CONTRIBUTING.md", source)
    shutil.copy(ROOT / "README.md", source / "index.md")
    for page in source.rglob("*.md"):
        text = page.read_text("utf-8").replace("README.md", "index.md")
        # The benchmarks write tables without a title.
        page.write_text(text if text.startswith("# ") else f"# Results: {page.stem}\n\n{text}", "utf-8")

    sections = {caption: [f"docs/{name}" for name in names.split()] for caption, names in _SECTIONS.items()}
    found = {page.relative_to(source).with_suffix("").as_posix() for page in source.rglob("*.md")}
    sections["The project"] += sorted(found.difference(["index"], *sections.values()))
    for caption, pages in sections.items():
        _append(source / "index.md", _contents(pages, f":hidden:\n:caption: {caption}"))

    modules = {path: module for path, module in public.modules().items() if public.members(module)}
    for path, module in modules.items():
        (source / "docs" / f"{path}.md").write_text(reference.page(path, module), "utf-8")
    _append(source / "docs" / "api.md", _contents(modules, ":titlesonly:"))


def main():
    with tempfile.TemporaryDirectory() as folder:
        source = Path(folder, "source")
        _stage(source)
        options = [f"-D{name}={value}" for name, value in _SETTINGS.items()]
        # A link that leads nowhere is a warning, and fails the build.
        return build_main(["-C", "-W", "-q", "-d", f"{folder}/trees", *options, str(source), str(ROOT / "site")])


if __name__ == "__main__":
    sys.exit(main())
