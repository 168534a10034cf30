"""Runs the manual's examples as a new user would: the `sh` and `python` blocks of each page, in order."""

import re

import pytest
from support.docs import run_examples
from support.paths import ROOT

PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
RUN_HERE = [
    "README.md",
    "campaigns.md",
    "your-stack.md",
    "results.md",
    "reports.md",
    "regression.md",
    "export.md",
    "probability.md",
    "intersections.md",
]


@pytest.mark.parametrize("page", [page for page in PAGES if page.name in RUN_HERE], ids=lambda page: page.name)
def test_the_examples_run(page, tmp_path):
    run_examples(page, tmp_path)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for target, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text()):
        file = page.parent / target if target else page
        assert file.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.*)", file.read_text(), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w\- ]", "", it).lower().replace(" ", "-") for it in headings]
