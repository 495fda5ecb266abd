import runpy
import subprocess
import sys

import pytest

import tilecheck

ALGORITHMS = ["ring", "double_tree", "knomial", "hierarchical", "one_shot"]


@pytest.mark.parametrize("name", ALGORITHMS)
def test_each_algorithm_holds(examples, name):
    report = tilecheck.assert_holds(runpy.run_path(examples / "algorithms" / f"{name}.py")[name])
    assert min(result.cases for result in report.results) > 100


@pytest.mark.parametrize(
    ("name", "right", "wrong", "least", "sizes"),
    [
        ("ring", "(rank.id + 1) % size", "(rank.id + 1) & (size - 1)", 3, "3, 5 to 7, 9 to 15, 17 to 31, 33 to 40"),
        ("double_tree", "above < size", "above <= size", 2, "2, 4, 6, 8, 10"),
        ("knomial", "span, rank.size), span)", "span, rank.size - span + 1), span)", 3, "3"),
        ("hierarchical", "(rank.size + gpus_per_host - 1) //", "rank.size //", 3, "3, 5 to 7, 9 to 15"),
        ("one_shot", "rank.fence(peer)", "pass", 5, "5 to 16 of 1 to 16"),
    ],
    ids=ALGORITHMS,
)
def test_each_planted_fault_is_shrunk_to_the_fewest_ranks(planted, name, right, wrong, least, sizes):
    module = planted(f"algorithms/{name}.py", right, wrong)
    with pytest.raises(AssertionError) as caught:
        getattr(module, f"test_{name}")()
    first = min(caught.value.report.violations, key=lambda result: result.counterexample["ranks"])
    assert first.counterexample["ranks"] == least
    assert f"the sizes that fail are {sizes}" in first.message
    assert f"faulty_{name}.py:" in str(caught.value).splitlines()[0]

    assert f"replay: {first.replay}" in str(caught.value).splitlines()
    replayed = subprocess.run(first.replay, shell=True, capture_output=True, text=True, check=False)
    assert replayed.returncode == 1, replayed.stderr
    assert first.law in replayed.stdout


def test_the_actor_holds(examples):
    runpy.run_path(examples / "python" / "reorder.py")["test_reorder"]()


def test_an_actor_that_drains_one_message_is_caught_and_replayed(planted):
    module = planted("python/reorder.py", "while (sender", "if (sender")
    with pytest.raises(tilecheck.Violated) as caught:
        module.test_reorder()
    (violation,) = caught.value.report.violations
    assert (violation.subject, violation.law) == ("Reorder", "delivery/everyone")
    assert "{('a', 1): 'a/1'}" in " ".join(str(caught.value).split())
    assert subprocess.run(violation.replay, shell=True, capture_output=True, check=False).returncode == 1


@pytest.mark.parametrize(
    ("text", "complaint"),
    [("1 / 0", "cannot be imported"), ("other = 1", "defines no ring"), ("ring = 1", "is not an algorithm")],
)
def test_code_that_cannot_be_loaded_is_bad_input(tmp_path, text, complaint):
    (tmp_path / "ring.py").write_text(text)
    command = [sys.executable, "-m", "tilecheck", f"{tmp_path}/ring.py:ring"]
    run = subprocess.run(command, capture_output=True, text=True, check=False)
    assert run.returncode == 2
    assert complaint in run.stderr
