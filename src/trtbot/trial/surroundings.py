"""Notes what lies around each node to blame, so that a report can draw it without the model."""

from trtbot.model.graph_facts import GraphFacts, NodeFacts
from trtbot.results.diagnosis import Neighbour, Surroundings
from trtbot.trial.context import RunContext
from trtbot.trial.diagnose import graph_facts
from trtbot.trial.record import Trial

_MOST_NODES = 3
_MOST_NEIGHBOURS = 3


def add_surroundings(context: RunContext, trial: Trial) -> None:
    blamed = [diagnosis for diagnosis in trial.result.diagnoses if diagnosis.nodes]
    if blamed and trial.model and (graph := graph_facts(context, trial.model)):
        by_name = {node.name: node for node in graph.nodes}
        for diagnosis in blamed:
            nodes = [by_name[name] for name in diagnosis.nodes if name in by_name][:_MOST_NODES]
            diagnosis.surroundings = [_around(node, graph) for node in nodes]


def _around(node: NodeFacts, graph: GraphFacts) -> Surroundings:
    makers = {tensor.name: each for each in graph.nodes for tensor in each.outputs}
    before = [
        _of(makers[tensor.name])
        if tensor.name in makers
        else Neighbour(name=tensor.name, kind="weight" if tensor.constant else "input")
        for tensor in node.inputs
        if tensor.name
    ]
    made = [tensor.name for tensor in node.outputs if tensor.name]
    after = [_of(each) for each in graph.nodes if any(tensor.name in made for tensor in each.inputs)]
    after = after or [Neighbour(name=name, kind="output") for name in made]
    return Surroundings(node=_of(node), before=before[:_MOST_NEIGHBOURS], after=after[:_MOST_NEIGHBOURS])


def _of(node: NodeFacts) -> Neighbour:
    return Neighbour(name=node.name, kind=node.op_type)
