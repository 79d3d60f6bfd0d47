"""Every command that a report prints runs as it is printed."""

import re
import shlex

from tests.support.models import run_trtbot, save
from trtbot.diagnosis.signatures.database import built_in_signatures, shared_advice
from trtbot.github.commands.reader import read_call
from trtbot.github.commands.registry import find_command
from trtbot.render.formats.comment import CommentContext, render_comment
from trtbot.results import Fix, Report

GRAPH = "(float[1,1,8,8] x) => (float[1,1,6,6] y) { [pool] y = MaxPool<kernel_shape=[2,2], dilations=[2,2]>(x) }"


def test_the_commands_of_a_comment_and_of_the_terminal_run(tmp_path):
    save(tmp_path / "my net.onnx", GRAPH)
    terminal = run_trtbot(tmp_path, "check", "--precision", "fp32", "--out", "out").stdout
    report = Report.model_validate_json((tmp_path / "out/report.json").read_text())
    [result] = report.results
    assert [around.node.kind for around in result.diagnoses[0].surroundings] == ["MaxPool"]
    reduce = shared_advice()["report"][0].command.replace("{model|model.onnx}", "'my net.onnx'")
    result.diagnoses[0].fixes.append(Fix(summary="Report it.", command=reduce))
    comment = render_comment(report, CommentContext(blocking=[result.key]))

    for call in map(read_call, re.findall("`(/trtbot [^`]*)`", comment)):
        assert find_command(call.name)
    commands = re.findall("```sh\n(.*)\n```", comment) + re.findall("(?m)^next +(.*)", terminal)
    statuses = {command: run_trtbot(tmp_path, *shlex.split(command)[1:]).returncode for command in commands}
    assert {command.split()[1]: status for command, status in statuses.items()} == {"reduce": 0, "check": 1, "fix": 0}
    assert run_trtbot(tmp_path, "check", "my net.onnx", "--precision", "fp32").returncode == 0


def test_no_advice_names_a_model_that_is_not_the_users():
    advice = [fix for signature in built_in_signatures() for fix in signature.fixes]
    advice += [fix for fixes in shared_advice().values() for fix in fixes]
    assert [fix.command for fix in advice if " model.onnx" in (fix.command or "")] == []
