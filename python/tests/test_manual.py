import inspect
import pathlib
import re

import pytest

import tilecheck

REPOSITORY = pathlib.Path(__file__).resolve().parents[2]
PAGES = [REPOSITORY / "README.md", *sorted(REPOSITORY.glob("docs/**/*.md"))]
BLOCKS = {page.name: block for page in PAGES for block in re.findall(r"(?ms)^```python\n(.*?)^```", page.read_text())}


def run_block(text, tmp_path):
    names = {"__name__": "manual"}
    exec(text, names)  # noqa: S102 - the manual is the project's own
    (test,) = (value for name, value in names.items() if name.startswith("test_"))
    test(*[tmp_path for _ in inspect.signature(test).parameters])


def test_no_page_has_a_block_that_is_left_out():
    assert len(BLOCKS) == sum(page.read_text().count("```python") for page in PAGES)


@pytest.mark.parametrize("page", [page for page in BLOCKS if page != "README.md"])
def test_each_block_of_python_passes(page, tmp_path):
    run_block(BLOCKS[page], tmp_path)


def test_the_readme_shows_the_ring_that_is_tested(examples):
    assert (examples / "algorithms" / "ring.py").read_text().endswith(BLOCKS["README.md"])


def test_the_guides_broadcast_fails_when_it_is_repeated(tmp_path):
    repeated = BLOCKS["algorithm.md"].replace('"broadcast"', '"broadcast", rounds=3, max_members=3')
    with pytest.raises(tilecheck.Violated, match="program/no-race"):
        run_block(repeated, tmp_path)
