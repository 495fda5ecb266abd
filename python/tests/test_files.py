import contextlib
import html
import re
import shutil

import pytest

import tilecheck
import wheel_builder


def test_a_report_is_typed_and_false_on_a_violation(examples):
    report = tilecheck.check(examples / "programs" / "no-fence.json")
    (race,) = report.violations
    assert (report.verdict, race.law, race.evidence) == ("violated", "program/no-race", "observed")
    assert "kernel.py:14" in [place.source for place in race.findings[0].places]
    assert not report
    assert str(report).splitlines()[-1].startswith("VIOLATED")


def test_keywords_are_flags(examples):
    lent = examples / "programs" / "lent.json"
    assert tilecheck.assert_holds(lent, buffer=0, rounds=None)
    assert not tilecheck.check(lent, law=["program/no-race", "data/*"])
    with pytest.raises(tilecheck.BadInput, match="--bufer"):
        tilecheck.check(lent, bufer=0)


def test_a_missing_file_is_bad_input():
    with pytest.raises(tilecheck.BadInput, match="-nowhere.json"):
        tilecheck.check("-nowhere.json")


def test_a_notebook_gets_the_pictures_and_a_name_stays_text(examples, tmp_path):
    path = shutil.copy(examples / "schedules" / "broken.json", tmp_path / '"><img src=x>.json')
    frame = re.fullmatch(r'<iframe [^<>]* srcdoc="([^"<>]*)"></iframe>', tilecheck.check(path)._repr_html_())
    page = html.unescape(frame[1])
    assert "<svg" in page
    assert "<img" not in page


@pytest.mark.parametrize(("total", "verdict"), [(3, "holds"), (2, "violated")])
def test_a_cast_log(tmp_path, total, verdict):
    with tilecheck.CastLog(tmp_path, "a/client", ranks=2, combine="sum") as log:
        log.cast("c1", range(2), value="go", replies=True)
        log.send("c1", 0)
        log.result("c1", total)
        log.cast("c2", "all", replies=True)
        log.fail("c2", "timed out")
    for rank in range(2):
        with tilecheck.CastLog(tmp_path, rank, ranks=2, combine="sum") as log:
            log.receive("c1", "a/client")
            log.deliver("c1", "go")
            log.reply("c1", rank + 1)
    assert tilecheck.check(tmp_path).verdict == verdict


@pytest.mark.parametrize(("noticed", "verdict"), [(True, "holds"), (False, "inconclusive")])
def test_a_process_that_raises_does_not_call_its_log_whole(tmp_path, noticed, verdict):
    with pytest.raises(RuntimeError), tilecheck.CastLog(tmp_path, 1, ranks=2):
        raise RuntimeError
    with tilecheck.CastLog(tmp_path, 0, ranks=2) as log:
        log.cast(1, "all")
        log.deliver(1)
        if noticed:
            log.crash(1)
    assert tilecheck.check(tmp_path).verdict == verdict


def run_job(folder, straggler=None):
    for rank in range(3):
        try:
            with tilecheck.JobLog(folder, rank, ranks=3) as log:
                log.group("all three", range(3))
                with log.call("broadcast", root=0, count=8, type="float32"):
                    pass
                if rank != straggler:
                    with log.call("all_reduce", group="all three", count=8, operator="sum"):
                        if straggler is not None:
                            raise TimeoutError
        except TimeoutError:
            pass
    return tilecheck.check(folder)


def test_a_job_log(tmp_path):
    assert run_job(tmp_path / "sound")
    (hang,) = run_job(tmp_path / "hung", straggler=1).violations
    assert hang.culprits == [1]
    assert "test_files.py:" in hang.message


@pytest.mark.parametrize("ranks", [2, 3])
def test_a_call_that_raises_is_told_as_failed(tmp_path, ranks):
    for rank in range(ranks):
        with (
            contextlib.suppress(MemoryError),
            tilecheck.JobLog(tmp_path, rank, ranks=ranks) as log,
            log.call("barrier"),
        ):
            if rank == 1:
                raise MemoryError
    assert "The call failed on rank 1" in tilecheck.check(tmp_path).violations[0].message


def test_a_call_outside_a_with_block_is_an_error_and_no_pass(tmp_path):
    with pytest.raises(RuntimeError, match="was not logged"), tilecheck.JobLog(tmp_path, 0, ranks=1) as log:
        log.call("barrier")
    assert not tilecheck.check(tmp_path)


@pytest.mark.parametrize(
    ("go", "python"),
    [
        ("v1.2.3", "1.2.3"),
        ("v1.2.0-rc.1", "1.2.0rc1"),
        ("v0.0.0-2026-ab12+dirty", "0.0.0+2026.ab12.dirty"),
        ("(devel)", "0"),
    ],
)
def test_a_wheel_has_a_version_that_pip_reads(go, python):
    assert wheel_builder.python_version(go) == python
