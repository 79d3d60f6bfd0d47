"""A model's `builder` section. A setting is declared here, and each backend's `settings.py` says how it is applied."""

import re
from typing import Annotated, Any, Literal, TypeVar

from pydantic import AfterValidator, BeforeValidator, Field, PlainSerializer, model_validator

from trtbot.config.values import AlsoWrittenAs, Section, Size, as_list, format_size, lower_case, normalize_precision

_Item = TypeVar("_Item")
_SHORT_NAMES = {"optimization_level": "opt-level"}
_TYPE = "(?:fp32|fp16|bf16|fp8|int8|int32|int64|uint8|bool)"
_LAYOUT = "(?:chw(?:2|4|16|32)?|hwc(?:8|16)?|dhwc8?|cdhw32|dla_linear|dla_hwc4)"


def _written_like(pattern: str, example: str) -> AfterValidator:
    def check(text: str) -> str:
        if not re.fullmatch(pattern, text, re.ASCII):
            raise ValueError(f"{text!r} is not understood; write one such as {example}")
        return text

    return AfterValidator(check)


def _split_at_commas(value: Any) -> Any:
    return value.replace(",", " ").split() if isinstance(value, str) else as_list(value)


def _as_choice(value: Any) -> Any:
    """Take trtexec's words for a choice that is off as no choice."""
    return None if value is False or lower_case(value) in ("none", "disable") else lower_case(value)


_List = Annotated[list[_Item], BeforeValidator(_split_at_commas), AlsoWrittenAs("string")]
_Choice = Annotated[_Item | None, BeforeValidator(_as_choice)]
_Bytes = Annotated[Size, PlainSerializer(format_size)]
_Format = Annotated[
    str, BeforeValidator(lower_case), _written_like(rf"(?:{_TYPE}:)?{_LAYOUT}(?:\+{_LAYOUT})*", "fp16:chw")
]
_Type = Annotated[str, BeforeValidator(normalize_precision), _written_like(_TYPE, "fp32")]
_Types = Annotated[str, BeforeValidator(normalize_precision), _written_like(rf"{_TYPE}(?:\+{_TYPE})*", "fp32")]
_Switch = Annotated[str, _written_like(r"[+-]\w+", "-cudnn or +cublas")]
_Flag = Annotated[Literal["fp16", "bf16", "int8", "fp8"], BeforeValidator(normalize_precision)]
_Pool = Literal["dla_sram", "dla_local_dram", "dla_global_dram", "tactic_shared_memory"]


class BuilderSettings(Section):
    workspace: _Bytes | None = Field(None, description="Workspace limit. By default TensorRT may use the whole GPU.")
    memory_pools: dict[_Pool, _Bytes] = Field({}, description="Limits of the other memory pools.")
    optimization_level: int | None = Field(None, ge=0, le=5, description="TensorRT's builder optimization level.")
    tiling_optimization_level: int | None = Field(None, ge=0, le=3, description="How hard to search for a tiling.")
    avg_timing: int | None = Field(None, ge=1, lt=2**31, description="Runs that each kernel's timing is the mean of.")
    max_tactics: int | None = Field(None, ge=1, lt=2**31, description="Most kernels to time for a layer.")
    max_aux_streams: int | None = Field(None, ge=0, lt=2**31, description="Most auxiliary CUDA streams of the engine.")
    tactic_sources: _List[_Switch] = Field([], description="Kernel libraries to add or leave out, such as `-cudnn`.")
    preview_features: _List[_Switch] = Field([], description="Preview features by trtexec's names, with `+` or `-`.")
    sparsity: _Choice[Literal["enable", "force"]] = Field(None, description="Use kernels for 2:4 sparse weights.")
    decomposable_attention: bool = Field(False, description="Let TensorRT split attention that it cannot fuse.")
    generic_kernels: bool = Field(
        False, description="Have TensorRT-RTX compile no kernels for each shape. Your application must do the same."
    )

    tf32: bool = Field(True, description="Allow TF32 in FP32 engines, as trtexec does.")
    strongly_typed: bool = Field(False, description="Follow the graph's types in place of precision flags.")
    precision_flags: _List[_Flag] = Field([], description="The exact precision flags, for the precisions among them.")
    precision_constraints: _Choice[Literal["prefer", "obey"]] = Field(
        None, description="How binding `layer_precisions` and `layer_output_types` are. They need it."
    )
    layer_precisions: dict[str, _Type] = Field({}, description="By layer name, which may have one `*`.")
    layer_output_types: dict[str, _Types] = Field({}, description="By layer name, which may have one `*`.")
    calibration_cache: str | None = Field(None, min_length=1, description="INT8 ranges to use in place of samples.")

    input_formats: _List[_Format] = Field([], description="Type and layout, such as `fp16:chw`: one, or one each.")
    output_formats: _List[_Format] = Field([], description="Type and layout, such as `fp16:chw`: one, or one each.")
    direct_io: bool = Field(False, description="Forbid reformatting at the inputs and outputs.")

    version_compatible: bool = Field(False, description="Let later TensorRT releases load the engine.")
    exclude_lean_runtime: bool = Field(False, description="Leave the runtime out of a version-compatible engine.")
    hardware_compatibility: _Choice[Literal["ampere+", "same_compute_capability"]] = Field(
        None, description="Let other GPUs load the engine."
    )
    refit: bool = Field(False, description="Let the engine's weights be replaced.")
    strip_weights: bool = Field(False, description="Leave the weights out of the engine. It is refitted to be run.")
    weight_streaming: bool = Field(False, description="Let weights stay in host memory. Needs strong typing.")
    profiling_verbosity: (
        Annotated[Literal["none", "layer_names_only", "detailed"], BeforeValidator(lower_case)] | None
    ) = Field(None, description="How much the engine records about its layers.")

    gpu_fallback: bool = Field(True, description="On DLA, let the GPU take the layers that DLA cannot.")
    layer_devices: dict[str, Annotated[Literal["gpu", "dla"], BeforeValidator(lower_case)]] = Field(
        {}, description="On DLA: by layer name, which may have one `*`."
    )

    @model_validator(mode="before")
    @classmethod
    def _skip_empty_keys(cls, value: Any) -> Any:
        """An empty key gets its default and counts as given: `workspace: null` lifts a deployment file's limit."""
        if not isinstance(value, dict):
            return {} if value is None else value
        fields = cls.model_fields
        return {key: fields[key].default if item is None and key in fields else item for key, item in value.items()}

    def for_worker(self) -> dict[str, Any]:
        """Return the settings that are not at their defaults, with sizes in bytes."""
        return {name: value for name, value in self if value != BuilderSettings.model_fields[name].default}

    def for_a_piece(self) -> "BuilderSettings":
        """A piece of the model has other inputs and outputs, and lies in a folder of its own."""
        return self.model_copy(update={"input_formats": [], "output_formats": [], "calibration_cache": None})

    @property
    def has_plain_formats(self) -> bool:
        """Whether the engine's inputs and outputs are ordinary arrays, which is all that trtbot can feed and read."""
        formats = (*self.input_formats, *self.output_formats)
        return all(
            each.rpartition(":")[2] == "chw" and not each.startswith(("int8", "fp8", "bf16")) for each in formats
        )


def command_name(setting: str) -> str:
    """Return the name of a setting in a comment's command, as in `/trtbot retry opt-level=0`."""
    return _SHORT_NAMES.get(setting, setting.replace("_", "-"))
