from trtbot.config.project import Project
from trtbot.github.commands.arguments import SCOPE, read_request
from trtbot.github.commands.base import Command, CommandError, quoted
from trtbot.github.commands.reader import Call
from trtbot.github.state.plan import CommandRequest
from trtbot.runner.releases import NVIDIA_PACKAGES, is_nvidia_requirement


def _upgrade(call: Call, project: Project) -> CommandRequest:
    requirement, *words = call.words or [""]
    if not is_nvidia_requirement(requirement.lower()):
        raise CommandError(
            "Name one release exactly, as in `/trtbot upgrade tensorrt-cu12==10.16.1.11`. "
            f"The packages: {quoted(NVIDIA_PACKAGES)}."
        )
    request = read_request(words, action="upgrade", tensorrt=requirement.lower())
    if request.builder:
        raise CommandError("An upgrade is tried with the config's own builder settings.")
    return request


UPGRADE = Command("upgrade", f"NAME==VERSION {SCOPE}", "Tries every model on another TensorRT release.", _upgrade)
