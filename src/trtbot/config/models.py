"""The `models` section: which files to check, and with which settings."""

from typing import Annotated, Any

from pydantic import BeforeValidator, Field, field_validator, model_validator

from trtbot.config.budget import Budget
from trtbot.config.builder import BuilderSettings
from trtbot.config.outputs import OutputSettings
from trtbot.config.patterns import is_glob
from trtbot.config.preprocess import Preprocess
from trtbot.config.rewrites import RewriteText
from trtbot.config.values import (
    AlsoWrittenAs,
    DimensionRange,
    OneOrMore,
    Precision,
    Section,
    ShapeRange,
    lower_case,
)

EVERY_MODEL = "**/*.onnx"


class InputSettings(Section):
    shape: ShapeRange | None = Field(None, description="One shape, or three for min, opt and max.")
    range: tuple[float, float] | None = Field(None, description="Lowest and highest value to generate, inclusive.")
    value: OneOrMore[float] | None = Field(None, description="A fixed value: one number, or all of them in order.")

    @model_validator(mode="after")
    def _check_values(self) -> "InputSettings":
        if self.range and self.range[0] > self.range[1]:
            raise ValueError("a range goes from its lowest value to its highest")
        if self.range and self.value is not None:
            raise ValueError("give either a range or a value")
        return self


class Tolerance(Section):
    relative: float | None = Field(None, ge=0, description="Largest relative L2 error; replaces the calibrated one.")
    absolute: float | None = Field(None, ge=0, description="An output whose elements are all this close also passes.")

    @model_validator(mode="before")
    @classmethod
    def _accept_a_number(cls, value: Any) -> Any:
        return value if isinstance(value, dict | Tolerance) else {"relative": value}


class ModelEntry(Section):
    path: str = Field(min_length=1, description="A file, folder or glob, relative to the repository's root.")
    url: str | None = Field(None, description="Download the model to `path` from here. Needs `sha256`.")
    sha256: Annotated[str, BeforeValidator(lower_case), Field(pattern="^[0-9a-f]{64}$")] | None = Field(
        None, description="SHA-256 of the file at `url`."
    )
    exported_from: OneOrMore[str] = Field(
        [], description="For a model that an earlier step exports: globs of the files that it is made from."
    )
    deployed_with: str | None = Field(
        None, min_length=1, description="A script with its trtexec command, a Triton config or a DeepStream config."
    )
    trtexec_args: str | None = Field(
        None, description="The trtexec command that builds it in production, or its flags."
    )
    precisions: OneOrMore[Precision] = Field(["fp32", "fp16"], min_length=1, description="Precisions to check.")
    dims: dict[str, DimensionRange] = Field({}, description="Min, opt and max of dynamic dimensions, by name.")
    profiles: OneOrMore[dict[str, DimensionRange]] = Field(
        [], description="Several optimization profiles. Each is written like `dims`, and adds to it."
    )
    inputs: dict[str, InputSettings] = Field({}, description="Shapes and values, by input name.")
    samples: OneOrMore[str] = Field([], description="Globs of real inputs: arrays, images, WAV files or text.")
    preprocess: Preprocess | str | None = Field(
        None, description="How images and sound become inputs, or a Hugging Face `preprocessor_config.json`."
    )
    tokenizer: str | None = Field(None, min_length=1, description="The `tokenizer.json` for samples of text.")
    outputs: dict[str, Annotated[OutputSettings, AlsoWrittenAs("string")]] = Field(
        {}, description="A metric for each output, by name."
    )
    budget: Budget = Field(default_factory=Budget, description="Limits on the engine's latency, memory and size.")
    targets: OneOrMore[str] = Field([], description="Targets to check on. By default, all.")
    also_for: OneOrMore[Annotated[str, AlsoWrittenAs("number")]] = Field(
        [], description="Releases that are not at hand, such as `jetpack-6.2`, to predict refused nodes for."
    )
    rewrites: OneOrMore[RewriteText] = Field(
        [], description="Rewrites of the graph, applied in order before each build."
    )
    keep_fp32: OneOrMore[str] = Field([], description="Names or globs of nodes, or operator types, that stay in FP32.")
    tolerance: dict[Precision, Annotated[Tolerance, AlsoWrittenAs("number")]] = Field(
        {}, description="By precision. By default it is calibrated."
    )
    builder: BuilderSettings = Field(default_factory=BuilderSettings, description="TensorRT builder settings.")
    expect_failure: str | None = Field(None, description="Why this model fails. It is reported and does not block.")
    expect_causes: OneOrMore[str] = Field([], description="Signature ids. `expect_failure` then excuses only these.")

    @model_validator(mode="before")
    @classmethod
    def _accept_a_path(cls, value: Any) -> Any:
        return {"path": value} if isinstance(value, str) else value

    @field_validator("precisions", mode="before")
    @classmethod
    def _accept_commas(cls, value: Any) -> Any:
        return value.replace(",", " ").split() if isinstance(value, str) else value

    @field_validator("trtexec_args", mode="before")
    @classmethod
    def _accept_a_list(cls, value: Any) -> Any:
        return " ".join(map(str, value)) if isinstance(value, list) else value

    @field_validator("preprocess", mode="before")
    @classmethod
    def _name_the_faulty_key(cls, value: Any) -> Any:
        """A union would report a mistake in the keys as a missing file name too."""
        return Preprocess.model_validate(value) if isinstance(value, dict) else value

    @field_validator("tolerance", mode="before")
    @classmethod
    def _require_a_precision(cls, value: Any) -> Any:
        if not isinstance(value, dict) or value.keys() & Tolerance.model_fields.keys():
            raise ValueError("give it by precision, as in {fp16: {relative: 0.02}}")
        return value

    @field_validator("expect_failure", mode="before")
    @classmethod
    def _require_a_reason(cls, value: Any) -> Any:
        if value is True:
            raise ValueError("give the reason, as in `expect_failure: waiting for a plugin`")
        return None if value is False else value

    @model_validator(mode="after")
    def _check_download(self) -> "ModelEntry":
        if bool(self.url) != bool(self.sha256):
            raise ValueError("`url` and `sha256` go together")
        if self.deployed_with and self.trtexec_args:
            raise ValueError("give either `deployed_with` or `trtexec_args`")
        return self

    @property
    def is_for_one_file(self) -> bool:
        """Settings under a folder or a glob may be meant for its other models. Under one file, a stray one is wrong."""
        return not is_glob(self.path) and self.path.lower().endswith(".onnx")
