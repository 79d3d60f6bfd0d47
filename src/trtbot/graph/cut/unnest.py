"""Brings nodes out of bodies and functions into the main graph, where they can be cut apart."""

from pathlib import Path

import onnx.inliner
from onnx import ModelProto

from trtbot.graph import walk
from trtbot.graph.cut.extract import Cutter
from trtbot.graph.load import load_model, save_model


def unnest_file(source: Path, folder: Path) -> list[Path]:
    """Write the model with its functions inlined or, if it has none, each of its bodies as a model of its own."""
    model = load_model(source)
    inlined = [onnx.inliner.inline_local_functions(model)] if model.functions else []
    paths = []
    for number, flatter in enumerate([each for each in inlined if not each.functions] or lifted_bodies(model)):
        paths.append(folder / str(number) / source.name)
        save_model(flatter, paths[-1])
    return paths


def lifted_bodies(model: ModelProto) -> list[ModelProto]:
    """Return a model for each branch and loop body. What a body took from around it becomes an input or a weight."""
    types, lifted = walk.infer_types(model), []
    for body in (body for node in model.graph.node for body in walk.subgraphs(node) if body.node):
        joined = ModelProto()
        joined.CopyFrom(model)
        first = len(joined.graph.node)
        for field in ("node", "initializer", "sparse_initializer", "value_info"):
            getattr(joined.graph, field).extend(getattr(body, field))
        for ports, own in ((joined.graph.input, body.input), (joined.graph.output, body.output)):
            ports.extend(onnx.ValueInfoProto(name=value.name, type=types[value.name]) for value in own)
        lifted.append(Cutter(joined).cut(range(first, len(joined.graph.node))))
    return lifted
