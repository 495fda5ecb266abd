"""The report, as Python objects."""

from __future__ import annotations

import dataclasses
import html
import json
import subprocess
from dataclasses import dataclass, field
from typing import Any, Literal

from . import _binary
from ._binary import Json

_EXIT_CODES = {"holds": 0, "violated": 1, "inconclusive": 3}


@dataclass(frozen=True)
class Place:
    """A step or an event that a finding names. `source` is a line of your own code."""

    rank: int
    thread: int | None = None
    step: int | None = None
    round: int | None = None
    event: int | None = None
    file: str | None = None
    line: int | None = None
    source: str | None = None


@dataclass(frozen=True)
class Finding:
    """One cause of a failure. `ranks` are those at fault."""

    law: str
    kind: str
    message: str
    ranks: list[int] = field(default_factory=list)
    places: list[Place] = field(default_factory=list)


@dataclass(frozen=True)
class Result:
    """The outcome of one law on one subject. `follows` names the law whose findings explain this one's failure."""

    law: str
    subject: str
    verdict: Literal["holds", "violated", "inconclusive", "refuted", "skipped"]
    evidence: Literal["proved", "exhaustive", "sampled", "observed"]
    cases: int
    bound: str = ""
    message: str = ""
    findings: list[Finding] = field(default_factory=list)
    culprits: list[int] = field(default_factory=list)
    follows: str | None = None
    counterexample: Any = None
    replay: str | None = None


def _known_keys(kind: type[Place | Finding | Result], stored: Json) -> Json:
    """Leave out the keys that a class has no field for, since a later binary may add some."""
    return {f.name: stored[f.name] for f in dataclasses.fields(kind) if f.name in stored}


def _read_finding(stored: Json) -> Finding:
    places = [Place(**_known_keys(Place, place)) for place in stored.get("places", [])]
    return Finding(**_known_keys(Finding, stored) | {"places": places})


def _read_result(stored: Json) -> Result:
    findings = [_read_finding(finding) for finding in stored.get("findings", [])]
    return Result(**_known_keys(Result, stored) | {"findings": findings})


class Report:
    """What a check found. It is true only if everything checked holds.

    Printed, it is the text report. As the last value of a notebook's cell, it is the page with the pictures.
    """

    def __init__(self, stored: Json) -> None:
        """Take the JSON of a report, as `--format json` writes it."""
        self.json = stored
        self.verdict: Literal["holds", "violated", "inconclusive"] = stored["verdict"]
        self.results = [_read_result(result) for result in stored["results"]]
        self.notes: list[str] = stored.get("notes", [])

    @property
    def violations(self) -> list[Result]:
        """The violated laws, without those that only follow from another."""
        return [result for result in self.results if result.verdict == "violated" and not result.follows]

    def render(self, form: Literal["text", "html", "junit", "json"]) -> str:
        run = _binary.finish(_binary.start(["report", "--format", form, "-"]), json.dumps(self.json))
        _binary.raise_if_refused(run)
        return run.stdout

    def __bool__(self) -> bool:
        return self.verdict == "holds"

    def __str__(self) -> str:
        return self.render("text").rstrip()

    def __repr__(self) -> str:
        broken = "".join(f"; {result.law}: {result.message}" for result in self.violations)
        return f"<Report {self.verdict}{broken}>"

    def _repr_html_(self) -> str:
        # A frame keeps the page's styles from the notebook's.
        page = html.escape(self.render("html"))
        style = "width:100%;height:44rem;border:0;resize:vertical"
        return f'<iframe title="tilecheck report" sandbox="allow-scripts" style="{style}" srcdoc="{page}"></iframe>'


class Violated(AssertionError):
    """A law is broken. The message has the finding, and `report` the rest."""

    def __init__(self, report: Report) -> None:
        super().__init__(report)
        self.report = report

    def __str__(self) -> str:
        first = self.report.violations[0]
        cause = first.findings[0].message if first.findings else first.message
        # The text report breaks a long command into lines, which cannot be pasted once pytest has marked each.
        replays = [f"replay: {result.replay}" for result in self.report.violations if result.replay]
        results = [result | {"replay": ""} for result in self.report.json["results"]]
        rest = Report(self.report.json | {"results": results})
        return "\n".join([f"{first.law}: {cause}", *replays, "", str(rest)])


class CannotTell(Exception):
    """No law was seen to break, but not all were decided.

    This is no AssertionError, so a test that expects a fault does not take it for one. `report` is None if the
    run ended before it had one.
    """

    def __init__(self, why: Report | str) -> None:
        super().__init__(why)
        self.report = why if isinstance(why, Report) else None


def stored_report(run: subprocess.CompletedProcess[str]) -> Json:
    """Return the JSON report that a run of the binary wrote."""
    _binary.raise_if_refused(run)
    if run.returncode not in _EXIT_CODES.values() or not run.stdout:
        raise CannotTell(run.stderr.strip() or f"tilecheck ended with status {run.returncode} and no report")
    stored: Json = json.loads(run.stdout)
    return stored


def exit_code(report: Report) -> int:
    return _EXIT_CODES[report.verdict]
