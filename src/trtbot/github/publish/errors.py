"""Puts an error that ends a stage, such as a broken config, where the pull request's author will see it."""

from collections.abc import Iterator
from contextlib import contextmanager

from trtbot.errors import TrtbotError
from trtbot.github.services import Services
from trtbot.github.state.plan import Revision
from trtbot.render.formats.templating import render_template


def describe(error: Exception) -> str:
    if isinstance(error, TrtbotError | OSError):
        return str(error)
    return f"trtbot met a bug ({type(error).__name__}). The job's log has the details."


@contextmanager
def report_errors_on_pull_request(
    services: Services, revision: Revision, *, command: int | None = None, check_run: int | None = None
) -> Iterator[None]:
    """Fail the check run, or a new one. If a command's comment is given, reply to it and let the verdict stand."""
    try:
        yield
    except Exception as error:
        values = {"message": describe(error), "commit": revision.commit, "run_url": services.job.run_url}
        markdown = render_template("replies/trouble.md.j2", None, **values)
        if command:
            services.client.react(command, "confused")
            services.publisher(revision).reply(command, markdown)
        else:
            services.publisher(revision).decline("There is no verdict", markdown, "failure", check_run=check_run)
        raise
