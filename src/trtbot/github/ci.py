"""`trtbot ci`: one stage, or all of them in a row."""

import json
import sys
from pathlib import Path

from trtbot.config import Config, Target
from trtbot.errors import UsageError
from trtbot.github.client.actions import ActionsJob
from trtbot.github.publish.errors import report_errors_on_pull_request
from trtbot.github.publish.progress import Progress
from trtbot.github.services import Services
from trtbot.github.stages.check import Checker
from trtbot.github.stages.plan import open_check, plan_run
from trtbot.github.stages.report import record, report
from trtbot.github.stages.watch import watch
from trtbot.github.state.packing import pack, unpack
from trtbot.github.state.plan import Plan
from trtbot.github.state.shards import load_reports
from trtbot.github.state.target_report import save_target_report, slug
from trtbot.render.output import render_report
from trtbot.scratch import scratch_folder
from trtbot.worker.system.gpu_lock import LOCK_FOLDER

# Unlike `--gpus all`, this also works on a Jetson.
_DOCKER_GPU_OPTIONS = "--runtime nvidia --env NVIDIA_VISIBLE_DEVICES=all"
_LARGEST_PLAN = 130_000  # Linux's limit on one environment variable is 128 KiB


def run_ci(stage: str | None, packed_plan: str | None, target: str | None, out: Path | None) -> int:
    """Return the exit status."""
    job = ActionsJob.from_environment()
    with job.guarded_log(), scratch_folder(job.temporary) as scratch:
        plan = None if stage in (None, "plan", "apply") else _read_plan(packed_plan)
        out = out or _default_out(job, plan, scratch)
        services = Services(job, scratch.resolve(), out.resolve(), single_job=stage is None)
        if stage is None:
            return _run_all(services)
        if stage == "apply":
            if job.event_name != "issue_comment":
                raise UsageError("The apply stage is for the `issue_comment` event.")
            plan_run(services, may_apply=True)
            return 0
        if plan is None:
            _plan_for_fleet(services)
            return 0
        return _run_later_stage(services, stage, plan, target)


def _default_out(job: ActionsJob, plan: Plan | None, scratch: Path) -> Path:
    """A plan's later stages are separate processes, so theirs has to outlast the scratch folder."""
    if job.temporary:
        return job.temporary / "trtbot"
    return scratch.with_name(f"trtbot-{plan.id}") if plan else scratch / "out"


def _run_all(services: Services) -> int:
    plan = plan_run(services)
    if plan is None:
        return 0
    checker = Checker(services, plan, plan.rows)
    with checker.surviving():
        open_check(services, plan)
        checker.run(Progress(services, plan).show)
    outcomes = dict.fromkeys(plan.targets, checker.outcome)
    status = report(services, plan, outcomes)
    record(services, plan, outcomes)
    return status


def _plan_for_fleet(services: Services) -> None:
    if plan := plan_run(services):
        with report_errors_on_pull_request(services, plan.revision, command=plan.request.comment):
            if len(pack(plan)) > _LARGEST_PLAN:
                raise UsageError(f"{len(plan.rows):,} jobs are more than one run can hold. Split the change.")
        open_check(services, plan)
        config = services.sources(plan.revision).config
        services.job.set_outputs(
            {
                "plan": pack(plan),
                "matrix": json.dumps([_matrix_entry(job, rows[0].target, config) for job, rows in plan.jobs.items()]),
                "commit": plan.revision.merge_commit or plan.revision.commit,
                "record": json.dumps(plan.revision.on_default_branch and config.history.branch is not None),
            }
        )


def _run_later_stage(services: Services, stage: str, plan: Plan, target: str | None) -> int:
    if stage in ("check", "build"):
        if target is None or target not in plan.jobs:
            raise UsageError(f"The {stage} stage needs a `target` from the plan: {'; '.join(plan.jobs)}.")
        return _check_for_fleet(services, plan, target, hands_over=stage == "build")
    if stage == "watch":
        watch(services, plan)
        return 0
    outcomes = load_reports(plan, services.out)
    if stage == "record":
        record(services, plan, outcomes)
        return 0
    return report(services, plan, outcomes)


def _check_for_fleet(services: Services, plan: Plan, job: str, hands_over: bool) -> int:
    checker, target = Checker(services, plan, plan.jobs[job], hands_over), plan.jobs[job][0].target
    config = services.sources(plan.revision).config
    with checker.surviving():
        if services.job.outside_container and config.targets.get(target, Target()).container:
            raise UsageError(
                f"`{target}` names a container. Uncomment the `container:` line of the workflow's check job."
            )
        checker.run()
    outcome = checker.outcome
    save_target_report(outcome, services.out, job)
    services.job.set_outputs({f"{kind}-artifact": f"trtbot-{kind}-{slug(job)}" for kind in ("result", "files")})
    if config.history.folder:  # it is on this runner's own disk
        record(services, plan, {target: outcome})
    sys.stdout.write(render_report(outcome.report, "text"))
    # Whether a model's failure blocks is the report's to say. Runner trouble fails this job, so that it can be re-run.
    return 3 if outcome.trouble or outcome.report.exit_status == 3 else 0


def _read_plan(packed: str | None) -> Plan:
    try:
        return unpack(packed or "", Plan)
    except ValueError as error:
        raise UsageError("This stage needs the `plan` output of the plan stage, from the same trtbot.") from error


def _matrix_entry(job: str, name: str, config: Config) -> dict[str, object]:
    target = config.targets.get(name, Target())
    container = _container(target) if target.container else ""
    labels = target.runs_on or ["ubuntu-latest" if target.builds_only and target.tensorrt else "self-hosted"]
    return {"target": job, "runs-on": labels, "container": json.dumps(container)}


def _container(target: Target) -> dict[str, object]:
    options, volumes = [target.container_options], target.volumes
    if not target.builds_only:
        options, volumes = [_DOCKER_GPU_OPTIONS, *options], [f"{LOCK_FOLDER}:{LOCK_FOLDER}", *volumes]
    fields = {"image": target.container, "options": " ".join(options).strip(), "volumes": volumes}
    return {name: value for name, value in fields.items() if value}
