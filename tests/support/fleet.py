"""Runs the fleet workflow's stages in this process. A test may write the check jobs' results itself."""

import os
from dataclasses import dataclass
from unittest import mock

from tests.support import reports
from tests.support.github import Job
from trtbot.github.ci import run_ci
from trtbot.github.state.packing import unpack
from trtbot.github.state.plan import Plan
from trtbot.github.state.target_report import TargetReport, save_target_report
from trtbot.results import Report

TWO_TARGETS = "targets:\n  server: {runs-on: [self-hosted, gpu]}\n  orin: {runs-on: [self-hosted, orin]}\n"


def run_stage(job, stage=None, target=None, plan=None):
    with mock.patch.dict(os.environ, job.variables):
        return run_ci(stage, plan or job.outputs.get("plan"), target, None)


def passing(row):
    return reports.passed(row.model, row.target, row.precision)


def failing_in(precision):
    def result(row):
        failure = reports.failed(row.model, target=row.target, precision=row.precision)
        return failure if row.precision == precision else passing(row)

    return result


@dataclass
class Run:
    job: Job
    plan: Plan | None

    @property
    def keys(self):
        return {row.key for row in self.plan.rows} if self.plan else set()

    @property
    def models(self):
        return {model for model, _, _ in self.keys}

    def answer(self, result_for=passing, targets=None):
        for target in self.plan.targets if targets is None else targets:
            rows = [row for row in self.plan.rows if row.target == target]
            outcome = TargetReport.empty(self.plan)
            outcome.report = Report(results=[result_for(row) for row in rows if row.experiment is None])
            outcome.experiments = [result_for(row) for row in rows if row.experiment is not None]
            save_target_report(outcome, self.job.out, target)
        return self

    def report(self):
        return run_stage(self.job, "report")

    def finish(self, result_for=passing):
        return self.answer(result_for).report()


class Fleet:
    def __init__(self, hosted):
        self.hosted = hosted

    def plan(self, event_name, event, **options):
        job = self.hosted.job(event_name, event, **options)
        assert run_stage(job, "plan") == 0
        return Run(job, unpack(job.outputs["plan"], Plan) if "plan" in job.outputs else None)

    def open(self, files=None, base=None, **options):
        """Start with two targets, and plan a pull request that by default adds one model."""
        self.hosted.push_to_main({"trtbot.yml": TWO_TARGETS} if base is None else base)
        return self.push(files or {"models/a.onnx": "a"}, **options)

    def push(self, files, fork=False, draft=False, **options):
        return self.plan("pull_request", self.hosted.push_to_pull_request(files, fork, draft), **options)

    def command(self, body, **options):
        return self.plan("issue_comment", self.hosted.comment(body, **options))
