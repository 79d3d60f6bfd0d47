"""Every remedy, by the name that signatures use, and the order in which a failure tries them."""

from trtbot.investigate.blockers import BY_THE_NODE_ALONE
from trtbot.investigate.remedies import Remedy, builder, kernels, precision, shapes
from trtbot.investigate.remedies.graph import rewriting
from trtbot.results import Result, Stage

REMEDIES: dict[str, Remedy] = {
    "lift-workspace": builder.lift_workspace,
    "optimization-level": builder.optimization_level,
    "decomposable-attention": builder.decomposable_attention,
    "one-stream": builder.one_stream,
    "tf32-off": builder.tf32_off,
    "fresh-timing-cache": builder.fresh_timing_cache,
    "other-release": builder.other_release,
    "generic-kernels": kernels.generic_kernels,
    "split-fusions": kernels.split_fusions,
    "keep-fp32": precision.keep_fp32,
    "fp32": precision.fp32,
    "correct-profile": shapes.correct_profile,
    "smaller-shapes": shapes.smaller_shapes,
    "sort-nodes": rewriting("sort-nodes"),
    "drop-optional-outputs": rewriting("drop-optional-outputs"),
    "decompose-contrib": rewriting("decompose-contrib"),
    "replace-operator": rewriting("replace-operator"),
    "inline-functions": rewriting("inline-functions"),
    "fold-constants": rewriting("fold-constants"),
    "cast-types": rewriting("cast-types"),
    "convert-opset": rewriting("convert-opset 19", "convert-opset 17", "convert-opset 13"),
    "dynamic-batch": rewriting("dynamic-batch"),
    "flatten-branches": rewriting("flatten-branches"),
    "symmetric-int8": rewriting("symmetric-int8"),
    "dequantize": rewriting("dequantize"),
    "cut-postprocessing": rewriting("cut-postprocessing"),
}

_REWRITES = ("replace-operator", "inline-functions", "fold-constants", "cast-types", "convert-opset")
_PRECISION = ("keep-fp32", "fp32")
_KERNELS = ("generic-kernels", "split-fusions")
_SETTINGS = ("lift-workspace", "decomposable-attention", "fresh-timing-cache")
# Tried after those that the signatures name. One that does not apply costs nothing.
_BY_STAGE: dict[Stage, tuple[str, ...]] = {
    "parse": (
        "sort-nodes",
        "drop-optional-outputs",
        "decompose-contrib",
        *_REWRITES,
        *_PRECISION,
        "other-release",
        "cut-postprocessing",
    ),
    "build": (
        *_SETTINGS,
        *_REWRITES,
        *_PRECISION,
        "optimization-level",
        "other-release",
        "cut-postprocessing",
        "smaller-shapes",
    ),
    "run": ("fresh-timing-cache", "optimization-level", *_REWRITES, *_PRECISION, "other-release", "smaller-shapes"),
    "compare": (*_PRECISION, "convert-opset", *_REWRITES, "tf32-off", "optimization-level", *_KERNELS, "other-release"),
}
_REFUSALS = (*BY_THE_NODE_ALONE, "quantization")
# These give up something that the user asked for, so everything else comes first.
_LAST_RESORTS = ("cut-postprocessing", "fp32", *_KERNELS, "other-release", "smaller-shapes")


def remedies_for(result: Result) -> list[str]:
    named = [remedy for diagnosis in result.diagnoses for remedy in diagnosis.remedies if remedy in REMEDIES]
    is_quantization = any(diagnosis.category == "quantization" for diagnosis in result.diagnoses)
    # These keep what the user wanted, where the remedies that signatures name would narrow the batch or drop INT8.
    first = ["dynamic-batch", *(["symmetric-int8", "dequantize"] if is_quantization else [])]
    # Where the builder lacks what a node needs, it is as with the parser: no setting supplies it.
    is_refusal = result.stage == "build" and all(each.category in _REFUSALS for each in result.diagnoses)
    wanted = dict.fromkeys([*first, *named, *_BY_STAGE.get("parse" if is_refusal else result.stage, ())])
    for name in (*_SETTINGS, "optimization-level", "tf32-off", "smaller-shapes") if result.stage == "parse" else ():
        wanted.pop(name, None)  # the parser never sees these
    return [name for name in wanted if name not in _LAST_RESORTS] + [name for name in _LAST_RESORTS if name in wanted]
