import re

import pytest

from trtbot.config import Config
from trtbot.config.project import Project
from trtbot.github.commands.base import CommandError
from trtbot.github.commands.reader import read_call
from trtbot.github.commands.registry import find_command
from trtbot.github.state.commit_state import CommitState, JobState
from trtbot.github.state.selection import next_attempt

CONFIG = Config(models=[{"path": "models", "builder": {"workspace": "2GiB"}}])


def rows_of(*names):
    return [
        JobState(model=f"models/{name}.onnx", target=on, precision="fp16")
        for name in names
        for on in ("server", "Orin")
    ]


def chosen(words):
    call = read_call(f"/trtbot {words}")
    request = find_command(call.name).handle(call, Project(None, CONFIG, None))
    required = rows_of("a", "my b")
    state = next_attempt(required, required + rows_of("old"), CommitState(rows=required), request, CONFIG)
    return {(row.model[7:-5], row.target, row.precision, row.experiment) for row in state.rows if row.attempt == 2}


@pytest.mark.parametrize(
    ("words", "row"),
    [
        ("retry orin a", ("a", "Orin", "fp16", None)),
        ("retry A.onnx, half, ORIN.", ("a", "Orin", "fp16", None)),
        ("retry `./models/my b.onnx` server", ("my b", "server", "fp16", None)),
        ("retry my* server workspace=2048MiB", ("my b", "server", "fp16", None)),
        ("retry a server bf16", ("a", "server", "bf16", "")),
        ("retry a server --OPT_LEVEL=0 tf32=off", ("a", "server", "fp16", "opt-level=0 tf32=False")),
        ("retry old server", ("old", "server", "fp16", "")),
    ],
)
def test_words_choose_rows_in_any_order_and_spelling(words, row):
    assert chosen(words) == {row}


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("retry fp23", "Did you mean 'fp32'?"),
        ("retry workspac=1G", "Did you mean 'workspace'?"),
        ("retry workspace=4096", "needs a unit"),
        ("retry opt-level=9", "less than or equal to 5"),
        ("run fp32", "nothing but a commit id"),
        ("upgrade requests==2.0.0", "Name one release exactly"),
        ("upgrade tensorrt>=10", "Name one release exactly"),
        ("diagnose", "There is no log here"),
    ],
)
def test_a_mistake_is_explained(words, message):
    with pytest.raises(CommandError, match=re.escape(message)):
        chosen(words)
