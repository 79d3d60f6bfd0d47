import re
import time

import onnx

from benchmarks.buried_faults import buried_faults
from tests.support import investigating
from tests.support.engines import SpoiledEngine, node_named, round_to_fp16, scale_output
from tests.support.investigating import job_for
from trtbot.investigate.locate.run import locate

context = investigating.context


def located(context, model, spoil, precision="fp32", seconds=200):
    """Return the root diagnosis, and the builds that it took."""
    engine = SpoiledEngine(spoil)
    trial = engine(context, job_for(context, model, precision))
    assert (trial.result.status, trial.result.stage) == ("failed", "compare")
    return locate(context, trial, time.monotonic() + seconds, engine)[0], engine.builds - 1


def buried(name):
    return buried_faults()[name][0]


def named(text):
    model = onnx.parser.parse_model(f'<ir_version: 9, opset_import: ["" : 18]> {text}')
    for node in model.graph.node:
        node.name = node.output[0]
    return model


def chain(length, size="64"):
    body = " ".join(f"t{n + 1} = {('Neg', 'Identity')[n % 2]}(t{n})" for n in range(length))
    return named(f"g (float[{size}] t0) => (float[{size}] t{length}) {{ {body} }}")


def nearest_neighbour(model, job, run):
    if node := node_named(model, "/fault/GridSample"):
        node.attribute[0].s = b"nearest"


def test_a_suspected_operator_is_confirmed_in_two_builds(context):
    diagnosis, builds = located(context, buried("grid-sample"), nearest_neighbour)
    assert (diagnosis.signature, diagnosis.nodes, diagnosis.confidence) == (
        "gridsample-opset-20",
        ["/fault/GridSample"],
        "high",
    )
    assert diagnosis.summary == "TensorRT computes the GridSample node '/fault/GridSample' wrongly."
    assert builds == 2


def test_a_batch_first_lstm_is_located(context):
    def ignore_layout(model, job, run):
        if node := node_named(model, "/fault/LSTM"):
            next(attribute for attribute in node.attribute if attribute.name == "layout").i = 0

    diagnosis, _ = located(context, buried("lstm"), ignore_layout)
    assert (diagnosis.signature, diagnosis.nodes) == ("recurrent-batch-first", ["/fault/LSTM"])


def test_a_suspected_operator_that_is_innocent_does_not_take_the_blame(context):
    diagnosis, _ = located(context, buried("grid-sample"), lambda model, *_: scale_output(model, "/Add_3", 1.5), "fp16")
    assert (diagnosis.signature, diagnosis.nodes) == ("operator-computed-wrongly", ["/Add_3"])
    assert diagnosis.summary == "TensorRT computes the Add node '/Add_3' wrongly."


def test_an_overflow_names_the_tensor_and_its_peak(context):
    diagnosis, builds = located(context, buried("layer-norm"), round_to_fp16, "fp16")
    assert diagnosis.nodes == ["/fault/Pow", "/fault/ReduceMean", "/fault/Add", "/fault/Sqrt"]
    assert re.search(r"'/fault/Pow_output' reaches \d,\d{3},\d{3}", diagnosis.summary)
    assert "65,504" in diagnosis.summary
    assert (diagnosis.confidence, builds) == ("high", 0)


def test_a_fault_that_extra_outputs_hide_is_found_by_bisection(context):
    def faulty_fusion(model, job, run):
        is_fused = node_named(model, "t11") and "t11" not in [output.name for output in model.graph.output]
        if is_fused:
            scale_output(model, "t12", 2)

    diagnosis, builds = located(context, chain(30), faulty_fusion)
    assert diagnosis.nodes == ["t11", "t12"]
    assert builds <= 16


def test_an_error_that_dies_out_is_not_blamed(context):
    model = named("g (float[64] x) => (float[64] y) { a = Neg(x) b = Sign(a) c = Add(b, x) y = Neg(c) }")

    def two_faults(model, job, run):
        scale_output(model, "a", 3)
        scale_output(model, "c", 2)

    assert located(context, model, two_faults)[0].nodes == ["c"]


def test_small_errors_that_add_up_are_rounding(context):
    def drift(model, job, run):
        for name in [node.name for node in model.graph.node if job.precision == "fp16"]:
            scale_output(model, name, 1.001)

    diagnosis, builds = located(context, chain(16), drift, "fp16")
    assert diagnosis.summary.startswith("In FP16, rounding errors accumulate over the group of")
    assert diagnosis.remedies[0] == "keep-fp32"
    assert builds <= 33


def test_cancellation_is_rounding_and_a_wrong_kernel_is_not(context):
    model = named(
        "g (float[64] x) => (float[64] y) <float big = {3000}> { a = Add(x, big) b = Sub(a, big) y = Neg(b) }"
    )
    assert "rounding errors accumulate" in located(context, model, round_to_fp16, "fp16")[0].summary

    def half_kernel(model, job, run):
        scale_output(model, "t2", 2 if job.precision == "fp16" else 1)

    summary = located(context, chain(4), half_kernel, "fp16")[0].summary
    assert summary == "In FP16, TensorRT computes the Identity node 't2' wrongly."


def test_unstable_results_are_located(context):
    diagnosis, _ = located(context, chain(6), lambda model, job, run: scale_output(model, "t3", 1 + run))
    assert (diagnosis.signature, diagnosis.nodes) == ("outputs-unstable", ["t3"])
    assert "unstable" in diagnosis.summary


def test_a_fault_of_dynamic_engines_only_is_located(context):
    def dynamic_kernel(model, job, run):
        if model.graph.input[0].type.tensor_type.shape.dim[0].dim_param:
            scale_output(model, "t3", 2)

    assert located(context, chain(6, size="length"), dynamic_kernel)[0].nodes == ["t3"]


def test_with_no_time_the_diagnosis_stays(context):
    diagnosis, builds = located(context, chain(4), lambda model, *_: scale_output(model, "t2", 2), seconds=0)
    assert (diagnosis.signature, diagnosis.nodes, builds) == ("outputs-differ", [], 0)


def test_a_graph_too_large_to_watch_whole_takes_a_second_look(context):
    diagnosis, builds = located(context, chain(700), lambda model, *_: scale_output(model, "t333", 2))
    assert (diagnosis.nodes, builds) == (["t333"], 3)
