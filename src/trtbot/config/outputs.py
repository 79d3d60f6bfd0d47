"""An entry's `outputs`: how each output is judged, in the terms of the model's task."""

from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, Field, model_validator

from trtbot.config.values import AlsoWrittenAs, Section

MetricName = Literal["top_k", "cosine", "mask_iou", "detections", "tolerance", "ignore"]

# A key that the metric does not read would look like a gate, and be none.
_KEYS_BY_METRIC: dict[MetricName, tuple[str, ...]] = {
    "top_k": ("at_least", "k", "axis"),
    "cosine": ("at_least",),
    "mask_iou": ("at_least", "threshold", "axis"),
    "detections": ("at_least", "iou", "min_score", "score_tolerance", "scores", "labels", "box_format"),
    "tolerance": ("relative", "absolute"),
    "ignore": (),
}


def _parse_metric(value: Any) -> Any:
    return "_".join(value.lower().replace("-", " ").split()) if isinstance(value, str) else value


def _parse_share(value: Any) -> Any:
    if isinstance(value, str) and value.strip().endswith("%"):
        return float(value.strip().removesuffix("%")) / 100
    if isinstance(value, int | float) and 1 < value <= 100:
        raise ValueError(f"it goes from 0 to 1: write {value / 100:g} or {value:g}%")
    return value


Share = Annotated[float, Field(ge=0, le=1), BeforeValidator(_parse_share), AlsoWrittenAs("string")]


class OutputSettings(Section):
    metric: Annotated[MetricName, BeforeValidator(_parse_metric)] = Field(description="How to judge this output.")
    at_least: Share | None = Field(None, description="The lowest score that passes. Each metric has a default.")
    k: int = Field(1, ge=1, description="top_k: the reference's best class must be among the engine's k best.")
    axis: int | None = Field(None, description="top_k and mask_iou: the axis of the classes.")
    threshold: float | None = Field(None, description="mask_iou: each channel is a mask of the values above this.")
    iou: Share = Field(0.5, description="detections: how much two boxes must overlap to match.")
    min_score: Share = Field(0.25, description="detections: the score from which a box counts.")
    score_tolerance: Share = Field(0.1, description="detections: how far the scores of matching boxes may differ.")
    scores: str | None = Field(None, description="detections: the output with the scores, if it is another.")
    labels: str | None = Field(None, description="detections: the output with the classes, if it is another.")
    box_format: Literal["xyxy", "cxcywh", "xywh"] | None = Field(
        None, description="detections: what a box's four numbers are. By default, the values tell."
    )
    relative: float | None = Field(None, ge=0, description="tolerance: the largest relative L2 error.")
    absolute: float | None = Field(None, ge=0, description="tolerance: elements that are all this close also pass.")

    @model_validator(mode="before")
    @classmethod
    def _accept_a_metric(cls, value: Any) -> Any:
        return {"metric": value} if isinstance(value, str) else value

    @model_validator(mode="after")
    def _check_keys(self) -> "OutputSettings":
        allowed = _KEYS_BY_METRIC[self.metric]
        if stray := [key for key in self.model_dump(exclude_defaults=True) if key not in ("metric", *allowed)]:
            takes = f"It takes {', '.join(allowed)}" if allowed else "It takes no other key"
            raise ValueError(f"`{stray[0]}` is not a key of the metric {self.metric}. {takes}")
        if self.metric == "tolerance" and self.relative is None and self.absolute is None:
            raise ValueError("the metric tolerance needs `relative` or `absolute`")
        return self
