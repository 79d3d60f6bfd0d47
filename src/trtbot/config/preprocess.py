"""An entry's `preprocess`: how a picture or a sound becomes the model's input."""

from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, Field

from trtbot.config.values import AlsoWrittenAs, OneOrMore, Section, lower_case, parse_shape


def _parse_size(value: Any) -> Any:
    sizes = parse_shape(value) if isinstance(value, str | list | tuple) else [value]
    return list(sizes) * 2 if len(sizes) == 1 else sizes


def _parse_fraction(value: Any) -> Any:
    top, slash, bottom = str(value).partition("/")
    return float(top) / (float(bottom) or float("nan")) if slash else value


def _parse_channels(value: Any) -> Any:
    return {"gray": "grey"}.get(lower_case(value), lower_case(value)) if isinstance(value, str) else value


_Side = Annotated[int, Field(gt=0, le=2**14)]
_Size = Annotated[tuple[_Side, _Side], BeforeValidator(_parse_size), AlsoWrittenAs("integer", "string")]


class Preprocess(Section):
    """A value becomes (pixel * scale - mean) / std, where a pixel goes from 0 to 255."""

    size: _Size | None = Field(None, description="Height and width. By default, the input's opt shape.")
    resize: Annotated[Literal["stretch", "letterbox", "crop"], BeforeValidator(lower_case)] = Field(
        "stretch", description="`letterbox` pads the picture to the size, and `crop` cuts out its centre."
    )
    crop_share: float = Field(1.0, gt=0, le=1, description="With `crop`: the part of the shorter side that is kept.")
    fill: int = Field(114, ge=0, le=255, description="With `letterbox`: the grey of the padding.")
    scale: Annotated[float, BeforeValidator(_parse_fraction), AlsoWrittenAs("string")] | None = Field(
        None, description="What each pixel is multiplied by. By default 1/255, or 1 for an input of bytes."
    )
    mean: OneOrMore[float] = Field([0], min_length=1, description="Subtracted after scaling: one, or one a channel.")
    std: OneOrMore[Annotated[float, Field(gt=0)]] = Field([1], min_length=1, description="Divided by after that.")
    channels: Annotated[Literal["rgb", "bgr", "grey"], BeforeValidator(_parse_channels)] = Field(
        "rgb", description="The order of the colours."
    )
    sample_rate: int | None = Field(None, gt=0, description="For sound: the rate that each file must have.")
    normalize: bool = Field(False, description="For sound: give each file a mean of 0 and a variance of 1.")
