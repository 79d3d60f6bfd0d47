from trtbot.config.project import Project
from trtbot.github.commands.arguments import COMMIT
from trtbot.github.commands.base import Command, CommandError
from trtbot.github.commands.reader import Call
from trtbot.github.state.plan import CommandRequest


def _run(call: Call, project: Project) -> CommandRequest:
    commit = " ".join(call.words).rstrip(".!")
    if commit and not COMMIT.fullmatch(commit):
        raise CommandError("`/trtbot run` takes nothing but a commit id. To choose what to build, use `/trtbot retry`.")
    return CommandRequest(commit=commit.lower() or None)


RUN = Command(
    "run", "[commit]", "Checks every changed model. On a fork, the full commit id approves that commit.", _run
)
