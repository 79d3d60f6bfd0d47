import io

from trtbot.config.project import Project
from trtbot.diagnosis.context import FailureContext
from trtbot.diagnosis.diagnose import diagnose as diagnose_log
from trtbot.diagnosis.signatures.database import load_signatures
from trtbot.github.commands.base import Command, CommandError
from trtbot.github.commands.reader import Call
from trtbot.render.output import render_findings


def _diagnose(call: Call, project: Project) -> str:
    if not call.pasted.strip():
        raise CommandError("There is no log here. Paste it in a code block below `/trtbot diagnose`, in one comment.")
    signatures = load_signatures(project.trusted_paths(project.config.signatures))
    findings = diagnose_log(io.BytesIO(call.pasted.encode(errors="replace")), FailureContext(), signatures)
    return render_findings(findings, "markdown", project.trusted_root / project.config.templates)


DIAGNOSE = Command("diagnose", "", "Explains a TensorRT log that is pasted below it. Needs no GPU.", _diagnose)
