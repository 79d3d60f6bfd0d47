"""The watch stage: keeps an offline runner from holding up the report for the day that GitHub would wait."""

import logging
import time

from trtbot.github.client.api import ApiError
from trtbot.github.client.payloads import WorkflowJob
from trtbot.github.services import Services
from trtbot.github.state.plan import Plan

# At most 120 of the repository's 1,000 requests an hour.
POLL_SECONDS = 30.0

_log = logging.getLogger(__name__)


def watch(services: Services, plan: Plan) -> None:
    """Return once every check job has started. If some never do, cancel the run, which lets the report job start.

    Time counts only while none of them runs, since targets may be taking turns on one runner.
    """
    try:
        _watch(services, plan)
    except ApiError as error:
        services.job.announce("warning", f"Cannot watch for offline runners; this needs `actions: write`. {error}")


def _watch(services: Services, plan: Plan) -> None:
    names = tuple(f"check ({target})" for target in plan.jobs)
    pause, idle_since = POLL_SECONDS / 8, time.monotonic()
    while True:
        jobs = [job for job in services.client.workflow_jobs(services.job.run_id) if job.name.endswith(names)]
        queued = [job.name for job in jobs if job.status not in ("in_progress", "completed")]
        if len(jobs) >= len(names) and not queued:
            return
        if any(job.status == "in_progress" for job in jobs):
            idle_since = time.monotonic()
        elif time.monotonic() - idle_since >= plan.wait_for_runner:
            if not _is_busy_elsewhere(services, [job for job in jobs if job.name in queued]):
                break
            idle_since = time.monotonic()
        _log.info("Waiting for a runner to take %s", ", ".join(queued) or "the check jobs")
        time.sleep(pause)
        pause = min(2 * pause, POLL_SECONDS)
    if not queued:
        services.job.announce("warning", f"No job is named like `{names[0]}`, so there was nothing to watch.")
        return
    services.job.announce("error", f"No runner took {', '.join(queued)}. Cancelling, so that the report can go out.")
    services.client.cancel_workflow_run(services.job.run_id)


def _is_busy_elsewhere(services: Services, queued: list[WorkflowJob]) -> bool:
    """GitHub queues a job alike for a busy runner and an offline one, so look for other runs' jobs on its labels."""
    others = (run for run in services.client.runs_in_progress() if run != services.job.run_id)
    running = (job for run in others for job in services.client.workflow_jobs(run) if job.status == "in_progress")
    return any(job.labels and set(job.labels) <= set(other.labels) for other in running for job in queued)
