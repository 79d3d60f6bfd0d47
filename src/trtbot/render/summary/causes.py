"""Groups what went wrong by cause, so that ten jobs with one problem read as one problem."""

from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass, field

from trtbot.render.summary import sentences, units
from trtbot.render.summary.next_step import NextStep, Words, opening_of
from trtbot.render.summary.rows import ICONS, Row, RowStatus, severity, worst_state
from trtbot.results import Attempt, Diagnosis, Fix, Result
from trtbot.results.diagnosis import Surroundings

_LONGEST_HEADING = 120


@dataclass
class Case:
    """One model's share of a cause. Nodes, verified fixes and commands differ from model to model."""

    model: str
    jobs: list[tuple[Result, Diagnosis | None]] = field(default_factory=list)

    @property
    def results(self) -> list[Result]:
        return [result for result, _ in self.jobs]

    @property
    def diagnoses(self) -> list[Diagnosis]:
        return [diagnosis for _, diagnosis in self.jobs if diagnosis]

    @property
    def lead(self) -> Result:
        """The job whose log and command stand for the others."""
        return max(self.results, key=lambda result: bool(result.log_excerpt))

    @property
    def where(self) -> str:
        outcomes: dict[str, list[Result]] = {}
        for result in self.results:
            outcomes.setdefault(sentences.outcome(result), []).append(result)
        return "; ".join(f"{outcome} in {name_jobs(results)}" for outcome, results in outcomes.items())

    @property
    def nodes(self) -> str:
        return max(map(sentences.nodes, self.diagnoses), key=len, default="")

    @property
    def blame(self) -> list[str]:
        """Whether the change under test caused this, job by job where they disagree."""
        summaries: dict[str, list[Result]] = {}
        for result in self.results:
            if result.attribution and result.status == "failed":
                summaries.setdefault(result.attribution.summary, []).append(result)
        everywhere = len(self.jobs)
        return [text if len(jobs) == everywhere else f"{name_jobs(jobs)}: {text}" for text, jobs in summaries.items()]

    @property
    def surroundings(self) -> list[Surroundings]:
        return max((diagnosis.surroundings for diagnosis in self.diagnoses), key=len, default=[])

    @property
    def baselines(self) -> str:
        return units.listing((result.attribution.baseline for result in self.results if result.attribution), 2)

    @property
    def verified_fixes(self) -> list[tuple[Fix, str]]:
        """Each fix that was tried and worked, with the jobs that it worked for."""
        found: dict[Hashable, tuple[Fix, list[Result]]] = {}
        for result, diagnosis in self.jobs:
            for fix in diagnosis.fixes if diagnosis else ():
                if fix.verified != "no":
                    found.setdefault((fix.summary, fix.verified, fix.config), (fix, []))[1].append(result)
        return [(fix, name_jobs(results)) for fix, results in found.values()]

    @property
    def tried(self) -> list[Attempt]:
        return list({attempt.remedy: attempt for diagnosis in self.diagnoses for attempt in diagnosis.tried}.values())

    @property
    def files(self) -> list[sentences.Fact]:
        """The reproducer and the bug report, where they were written."""
        files = [(("reproducer", item.reproducer), ("bug report", item.bug_report)) for item in self.diagnoses]
        return list({label: path for pair in files for label, path in pair if path}.items())


@dataclass
class Cause:
    """A diagnosis or, for jobs that have none, the reason why they did not pass."""

    title: str
    diagnosis: Diagnosis | None
    rows: list[Row] = field(default_factory=list)
    by_model: dict[str, Case] = field(default_factory=dict)
    is_root: bool = False  # it is the first cause of at least one job

    @property
    def cases(self) -> list[Case]:
        return list(self.by_model.values())

    @property
    def state(self) -> RowStatus:
        return worst_state(self.rows)

    @property
    def icon(self) -> str:
        return ICONS[self.state]

    @property
    def heading(self) -> Words:
        before, marker, raw_error = self.title.partition("so there is no reference: ")
        return Words(f"{before}{marker[:-2]}.", raw_error) if marker else opening_of(self.title, _LONGEST_HEADING)

    @property
    def blame(self) -> str:
        """Whether the change under test caused this, where all the jobs agree."""
        summaries = {
            row.result.attribution.summary if row.result and row.result.attribution else "" for row in self.rows
        }
        return summaries.pop() if len(summaries) == 1 and self.state in ("failed", "expected") else ""

    @property
    def next_step(self) -> NextStep | None:
        mended = [case for case in self.cases if case.verified_fixes]
        if mended:
            covers = f" That is so for {len(mended)} of these {len(self.cases)}." * (len(mended) < len(self.cases))
            return NextStep(mended[0].verified_fixes[0][0], covers)
        return NextStep(self.advice[0]) if self.advice else None

    @property
    def further_advice(self) -> list[Fix]:
        return [fix for fix in self.advice if not self.next_step or fix is not self.next_step.fix]

    @property
    def advice(self) -> list[Fix]:
        """The fixes that nobody tried."""
        fixes = [fix for case in self.cases for diagnosis in case.diagnoses for fix in diagnosis.fixes]
        verified = {fix.summary for fix in fixes if fix.verified != "no"}
        return list({fix.summary: fix for fix in fixes if fix.summary not in verified}.values())


def causes_of(rows: Sequence[Row]) -> list[Cause]:
    """Return the causes, those that block a merge first, then the worst, then the roots."""
    causes: list[Cause] = []
    known: dict[Hashable, Cause] = {}
    for row in rows:
        if row.result is None:
            continue
        for rank, (title, diagnosis) in enumerate(_problems(row.result)):
            identities = _identities(row, title, diagnosis)
            cause = next((known[identity] for identity in identities if identity in known), None)
            if cause is None:
                causes.append(cause := Cause(title, diagnosis))
            known.update(dict.fromkeys(identities, cause))
            cause.rows.append(row)
            cause.is_root |= rank == 0
            cause.by_model.setdefault(row.model, Case(row.model)).jobs.append((row.result, diagnosis))
    return sorted(causes, key=lambda c: (not any(row.blocks for row in c.rows), severity(c.state), not c.is_root))


def applicable_fixes(causes: Sequence[Cause]) -> list[Fix]:
    """Return the verified fixes that are a piece of config, and so can be applied with one command."""
    return [fix for cause in causes for case in cause.cases for fix, _ in case.verified_fixes if fix.config]


def name_jobs(results: Sequence[Result]) -> str:
    """Name one model's jobs briefly, as in "fp32, fp16 on `server`, `orin`"."""
    precisions: dict[str, list[str]] = {}
    for result in results:
        precisions.setdefault(result.target, []).append(result.precision)
    targets: dict[str, list[str]] = {}
    for target, names in precisions.items():
        targets.setdefault(units.listing(names), []).append(f"`{target}`")
    return " and ".join(f"{names} on {units.listing(where)}" for names, where in targets.items())


def _problems(result: Result) -> Iterator[tuple[str, Diagnosis | None]]:
    summaries = [diagnosis.summary for diagnosis in result.diagnoses]
    # A runner's trouble comes before what the job itself logged, since it may have caused that.
    if result.status in ("error", "built") and result.reason and result.reason not in summaries:
        yield result.reason, None
    elif result.status != "passed" and not summaries:
        yield result.reason or f"The job ended as: {sentences.outcome(result)}.", None
    yield from zip(summaries, result.diagnoses, strict=True)


def _identities(row: Row, title: str, diagnosis: Diagnosis | None) -> list[Hashable]:
    """Jobs share a cause if it reads the same, or if one signature blames the same nodes of one model."""
    if diagnosis is None:
        return [(row.state, title)]
    same_words = (row.state, diagnosis.signature, title)
    if diagnosis.category == "unknown" or not (diagnosis.nodes or diagnosis.category == "accuracy"):
        return [same_words]
    return [same_words, (row.state, diagnosis.signature, row.model, frozenset(diagnosis.nodes))]
