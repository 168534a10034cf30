"""Runs the manual's examples as a new user would: the `sh` and `python` blocks of each page, in order."""

import re

import pytest
from support.docs import blocks, run_examples
from support.paths import ROOT

PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
RUN_ELSEWHERE = ["carla.md", "prosivic.md"]  # simulators/test_pages.py
WITH_EXAMPLES = [page for page in PAGES if blocks(page, "sh") and page.name not in RUN_ELSEWHERE]


@pytest.mark.parametrize("page", WITH_EXAMPLES, ids=lambda page: page.name)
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
