"""The list of commands, and `help`, which shows it."""

from trtbot.errors import did_you_mean
from trtbot.github.commands.apply import APPLY
from trtbot.github.commands.base import Command, CommandError, render_reply
from trtbot.github.commands.diagnose import DIAGNOSE
from trtbot.github.commands.fix import FIX
from trtbot.github.commands.reduce import REDUCE
from trtbot.github.commands.retry import RETRY
from trtbot.github.commands.run import RUN
from trtbot.github.commands.upgrade import UPGRADE

HELP = Command("help", "", "Shows this list.", lambda call, project: render_reply("help", project, commands=COMMANDS))
COMMANDS: tuple[Command, ...] = (APPLY, RETRY, RUN, FIX, REDUCE, UPGRADE, DIAGNOSE, HELP)


def find_command(name: str) -> Command:
    by_name = {command.name: command for command in COMMANDS}
    if command := by_name.get(name.lstrip("-") or HELP.name):
        return command
    raise CommandError(f"There is no command `{name}`.{did_you_mean(name, by_name)}")
