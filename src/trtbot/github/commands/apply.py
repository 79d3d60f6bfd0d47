from trtbot.github.commands.base import Command
from trtbot.github.state.plan import CommandRequest

APPLY = Command(
    "apply",
    "[model] [remedy]",
    "Commits the verified fixes to trtbot.yml. A fix that gives something up needs its remedy named.",
    lambda call, project: CommandRequest(action="apply", names=list(call.words)),
)
