"""The format of a signature file: a YAML list of `Signature`."""

from typing import Annotated, Any, Literal

from pydantic import Field, model_validator

from trtbot.config.values import OneOrMore, Precision, Section
from trtbot.results import Category, Confidence, Stage

Rank = Literal["root", "cause", "symptom", "fallback", "guess"]
OperatorKind = Literal["standard", "contrib", "bundled", "custom"]
Mismatch = Literal["values", "non-finite", "shape", "missing", "unstable"]
Pattern = Annotated[str, Field(min_length=1, max_length=2000)]


class NodeConditions(Section):
    """What a node must be like. Each pattern must match the whole value."""

    op: Pattern | None = Field(None, description="Its operator type.")
    kind: OneOrMore[OperatorKind] = Field(
        [], description="`standard`, `contrib` (ONNX Runtime's), `bundled` (a plugin that TensorRT ships) or `custom`."
    )
    attributes: dict[str, Pattern] = Field({}, description="Attribute values. One that is not set counts as empty.")
    tensor_type: Pattern | None = Field(None, description="The type of any input or output. Gives `{type}`.")
    computed_inputs: OneOrMore[int] = Field(
        [], description="Input positions, one of which is not a constant. Gives `{input}`."
    )


class Conditions(Section):
    """All that is given must hold."""

    log: OneOrMore[Pattern] = Field([], description="Each must match some message. Captures are kept.")
    not_log: OneOrMore[Pattern] = Field([], description="None may match any message.")
    command: Pattern | None = Field(None, description="Must match within the command line. Captures are kept.")
    not_command: Pattern | None = Field(None, description="Must not match within the command line.")
    stage: OneOrMore[Stage] = Field([], description="The stage that failed is known, and is one of these.")
    not_stage: OneOrMore[Stage] = Field([], description="The stage that failed is unknown, or none of these.")
    signal: OneOrMore[str] = Field([], description="The process died of one of these, such as `SIGSEGV`.")
    stopped: Literal["timeout", "memory"] | None = Field(None, description="trtbot stopped the process at this limit.")
    tensorrt: str | None = Field(
        None, description="A range such as `>=10.1,<11`. It holds if the version is unknown. TensorRT-RTX counts as 11."
    )
    known: OneOrMore[str] = Field([], description="These placeholders have a value, such as `version` or `node`.")
    same: list[str] = Field([], description="These placeholders have one and the same value.")
    rtx: bool | None = Field(None, description="Whether it is known to be TensorRT-RTX.")
    jetson: bool | None = Field(None, description="Whether it is known to be a Jetson.")
    trtbot: bool | None = Field(None, description="Whether trtbot ran the build, so that `trtbot.yml` applies.")
    gpu: Pattern | None = Field(None, description="Must match within the GPU's name and `sm_NN`.")
    precision: OneOrMore[Precision] = Field([], description="The precision is known, and is one of these.")
    workspace_below: int | None = Field(None, description="A workspace limit is set, below this many MiB.")
    opset: str | None = Field(None, description="A range that the model's opset is known to be in, such as `>=20`.")
    outcome: OneOrMore[Mismatch] = Field([], description="An output's comparison failed in one of these ways.")
    node: NodeConditions | None = Field(
        None, description="The node that the message is about. Without `match`, any node of the graph."
    )
    graph_has: NodeConditions | None = Field(None, description="The graph has such nodes. They are named too.")


class Advice(Section):
    """One fix, or `use` for fixes that many signatures share."""

    summary: str | None = Field(None, description="What to change.")
    command: str | None = Field(None, description="A shell command to paste. Placeholders are quoted for the shell.")
    config: str | None = Field(None, description="YAML for `trtbot.yml`. Placeholders are quoted for YAML.")
    use: str | None = Field(None, description="The name of shared advice, in place of `summary`.")
    when: Conditions | None = Field(None, description="Give this fix only if these conditions hold.")

    @model_validator(mode="before")
    @classmethod
    def _accept_a_summary(cls, value: Any) -> Any:
        return {"summary": value} if isinstance(value, str) else value

    @model_validator(mode="after")
    def _check_one_form(self) -> "Advice":
        if bool(self.summary) == bool(self.use):
            raise ValueError("give either `summary` or `use`")
        return self


class Example(Section):
    """A failure that the signature must be the first diagnosis of."""

    log: str = Field("", description="The log.")
    stage: Stage | None = Field(None, description="The stage that failed.")
    signal: str | None = Field(None, description="The signal that the process died of.")
    stopped: Literal["timeout", "memory"] | None = Field(None, description="The limit at which trtbot stopped it.")
    tensorrt: str | None = Field(None, description="The TensorRT version. One that starts with `1.` is TensorRT-RTX.")
    precision: Precision | None = Field(None, description="The precision of the build.")
    outcome: Mismatch | None = Field(None, description="How the comparison of an output failed.")
    model: str | None = Field(None, description="The model, in ONNX's text syntax.")

    @model_validator(mode="before")
    @classmethod
    def _accept_a_log(cls, value: Any) -> Any:
        return {"log": value} if isinstance(value, str) else value


class Signature(Section):
    id: str = Field(pattern=r"^[a-z0-9]+(-[a-z0-9]+)*$", description="Stable. Reusing a built-in id overrides it.")
    category: Category | Literal["note"] = Field(description="The root cause, or `note` for a harmless warning.")
    confidence: Confidence = Field("medium", description="`high` only if the conditions leave no other cause.")
    rank: Rank = Field("cause", description="`root`, `cause`, `symptom`, `fallback` or `guess`.")
    match: OneOrMore[Pattern] = Field([], description="Regular expressions, of which one must match a message.")
    when: Conditions | None = Field(None, description="Further conditions.")
    warning_is_enough: bool = Field(False, description="Diagnose a warning even if the log shows no failure.")
    follows_errors: bool = Field(False, description="Any earlier error is likelier to be the cause than this.")
    explains: OneOrMore[str] = Field([], description="Ids or categories that follow from this cause, and are dropped.")
    summary: str = Field(min_length=1, description="One sentence on what broke.")
    explanation: str = Field("", description="Why it happens, in plain words.")
    fixes: list[Advice] = Field([], description="Best first.")
    remedies: OneOrMore[str] = Field([], description="What `trtbot check` should try, cheapest first.")
    source: str | None = Field(None, pattern=r"^https?://\S+$", description="A URL that backs the signature.")
    examples: OneOrMore[Example] = Field([], description="Run by `trtbot signatures test`.")
    reproduced: bool = Field(False, description="A test triggers it on a real TensorRT.")

    @model_validator(mode="after")
    def _check_selective(self) -> "Signature":
        if not self.match and not (self.when and self.when.model_fields_set):
            raise ValueError("give `match` or `when`, or the signature would fit every failure")
        return self


class OwnSignature(Signature):
    """From the user's repository. Where it and a built-in signature match one message, it wins."""
