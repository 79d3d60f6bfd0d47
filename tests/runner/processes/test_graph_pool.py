import inspect
import os

import pytest

from trtbot.config import Limits
from trtbot.graph import ops
from trtbot.model.graph_ops import GraphOps
from trtbot.model.problems import ModelProblem
from trtbot.runner.processes.children import Supervisor
from trtbot.runner.processes.graph_pool import GraphProcessError, GraphProcessPool
from trtbot.runner.processes.graph_proxy import graph_ops


@pytest.fixture
def start_pool(tmp_path):
    supervisors = []

    def start(**environment):
        supervisors.append(Supervisor({**os.environ, **environment}, tmp_path, memory_limit=2**32))
        pool = GraphProcessPool(supervisors[-1], size=2, timeout=60)
        pool.warm_up()
        return graph_ops(pool)

    yield start
    for supervisor in supervisors:
        supervisor.cancel()


def test_a_process_that_was_warmed_up_takes_the_calls_and_outlives_their_errors(start_pool, tmp_path):
    graph = start_pool()
    (tmp_path / "empty.onnx").touch()

    with pytest.raises(ModelProblem, match="empty"):
        graph.inspect_model(tmp_path / "empty.onnx", Limits())
    assert graph.write_canary(tmp_path / "canary.onnx") is None
    facts = graph.inspect_model(tmp_path / "canary.onnx", limits=Limits())

    assert facts.operators == ["Conv"]
    assert len(list(tmp_path.glob("child-*.log"))) == 1


def test_an_import_that_fails_in_the_warm_up_is_reported_by_the_call(start_pool, tmp_path):
    (tmp_path / "onnx.py").write_text("import no_such_module")
    graph = start_pool(PYTHONPATH=str(tmp_path))

    with pytest.raises(GraphProcessError, match="No module named 'no_such_module'"):
        graph.write_canary(tmp_path / "canary.onnx")


@pytest.mark.parametrize("name", [name for name in vars(GraphOps) if not name.startswith("_")])
def test_both_sides_name_the_arguments_alike(name):
    # Arguments travel by name, and mypy lets the names of a protocol's parameters differ.
    declared = list(inspect.signature(getattr(GraphOps, name)).parameters)[1:]
    assert list(inspect.signature(getattr(ops, name)).parameters) == declared
