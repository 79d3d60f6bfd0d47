"""The check stage: builds the plan's rows on this runner. It needs no right to write."""

import logging
import traceback
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager

from trtbot.config.project import Project
from trtbot.errors import TrtbotError
from trtbot.flows.baseline import Base, attribute
from trtbot.flows.check import check_jobs
from trtbot.flows.hand_over import hand_over
from trtbot.flows.upgrade import check_upgrade
from trtbot.github.publish.artifacts import gather_files
from trtbot.github.publish.errors import describe
from trtbot.github.revision.files import libraries_of
from trtbot.github.services import Services
from trtbot.github.stages.fix_and_reduce import with_reproducers, with_time_to_fix
from trtbot.github.stages.jobs import Workload, prepare_workload
from trtbot.github.state.commit_state import JobState
from trtbot.github.state.plan import Plan
from trtbot.github.state.target_report import TargetReport
from trtbot.github.upgrades import change_of_runner, environment_of, newer_release
from trtbot.results import Report
from trtbot.sources.discovery import find_models
from trtbot.trial.artifacts import job_folder_name, shown_path
from trtbot.trial.context import RunContext
from trtbot.trial.record import Trial

_log = logging.getLogger(__name__)


class Checker:
    def __init__(self, services: Services, plan: Plan, rows: Sequence[JobState], hands_over: bool = False) -> None:
        self._services = services
        self._plan = plan
        self._targets = list(dict.fromkeys(row.target for row in rows))
        self._rows = rows
        self._hands_over = hands_over
        self._sources = services.sources(plan.revision)
        self._work = services.scratch / "work"
        self._outcome = TargetReport.empty(plan)

    @property
    def outcome(self) -> TargetReport:
        """What is known so far, with its files named as they are in the artifact."""
        return TargetReport.model_validate_json(
            self._outcome.model_dump_json().replace(f"{shown_path(self._work)}/", "")
        )

    @contextmanager
    def surviving(self) -> Iterator[None]:
        """However the work ends, keep what was finished, so that there is a report and the check run is concluded."""
        try:
            yield
        except KeyboardInterrupt:
            self._outcome.report.interrupted = True
        except Exception as error:
            if not isinstance(error, TrtbotError):
                traceback.print_exc()
            self._outcome.trouble = describe(error)
            _log.error("%s", self._outcome.trouble)

    def run(self, on_update: Callable[[TargetReport], None] = lambda outcome: None) -> None:
        sources, request = self._sources, self._plan.request
        project = with_time_to_fix(sources.project) if request.action == "fix" else sources.project
        sources.fetcher.fetch_files(project.trusted_root, project.trusted_paths(libraries_of(project.config)))
        verdicts = prepare_workload(sources, [row for row in self._rows if row.experiment is None], request)
        experiments = prepare_workload(sources, [row for row in self._rows if row.experiment is not None], request)
        if request.tensorrt:
            for target in self._targets:
                self._try_release(target, request.tensorrt, verdicts)
            return
        settings, may_write = project.config.github, not self._plan.revision.fork
        try:
            with RunContext(project, self._work, request.use_cache, may_write, "engines" in settings.upload) as context:
                context.keep_engines |= self._hands_over
                self._check(context, verdicts, on_update)
                if not self._outcome.report.interrupted:
                    self._experiment(context, experiments)
        finally:
            gather_files(self._work, self._services.out, settings)
        if self._plan.revision.scheduled and not self._outcome.report.interrupted:
            for target in self._targets:
                self._look_ahead(target, verdicts)

    def _check(self, context: RunContext, workload: Workload, on_update: Callable[[TargetReport], None]) -> None:
        def keep(report: Report) -> None:
            self._outcome.report = report.model_copy(update={"results": [*report.results, *workload.unfetched]})
            on_update(self._outcome)

        def hand_over_engine(trial: Trial) -> None:
            if self._hands_over:
                hand_over(context, trial, self._services.out / "files" / "engines" / job_folder_name(trial.job))

        keep(report := check_jobs(context, workload.jobs, not self._hands_over, keep, hand_over_engine))
        if not report.interrupted:
            history = self._services.history(self._plan.revision)
            keep(report := attribute(context, workload.jobs, report, history, self._base()))
            keep(self._reduced_if_asked(context, workload, report))

    def _experiment(self, context: RunContext, workload: Workload) -> None:
        report = check_jobs(context, workload.jobs, fix=self._plan.request.action == "fix")
        self._outcome.experiments = [*report.results, *workload.unfetched]
        self._outcome.report.interrupted = report.interrupted
        if not report.interrupted:
            self._outcome.experiments = [
                *self._reduced_if_asked(context, workload, report).results,
                *workload.unfetched,
            ]

    def _reduced_if_asked(self, context: RunContext, workload: Workload, report: Report) -> Report:
        if self._plan.request.action != "reduce":
            return report
        return report.model_copy(update={"results": with_reproducers(context, workload.jobs, report.results)})

    def _try_release(self, target: str, release: str, workload: Workload) -> None:
        self._outcome.upgrades[target] = check_upgrade(
            self._sources.project,
            workload.models,
            old=None,
            new=release,
            precisions=self._plan.request.precisions,
            target=target,
            write_cache=not self._plan.revision.fork,
        )

    def _look_ahead(self, target: str, workload: Workload) -> None:
        report, history = self._outcome.report, self._services.history(self._plan.revision)
        if not (environment := environment_of(target, report.results)):
            return
        try:
            if history and (change := change_of_runner(target, environment, history)):
                report.notes.append(change)
            if release := newer_release(self._sources.project.target(target), environment):
                self._try_release(target, release, workload)
        except TrtbotError as error:
            self._outcome.missed_upgrade = True
            report.notes.append(f"No newer release was tried on `{target}`. {error}")

    def _base(self) -> Base | None:
        sources, revision = self._sources, self._plan.revision
        if not revision.is_proposal:
            return None

        def with_files(names: Sequence[str]) -> Project:
            project = sources.base_project
            sources.fetcher.fetch(project, (model for model in find_models(project) if model.name in names))
            return project

        return Base(f"the base branch at {revision.trusted[:7]}", with_files, sources.renamed)
