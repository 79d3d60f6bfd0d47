"""Turns a picture into an input."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
from PIL import Image, ImageOps

from trtbot.config.preprocess import Preprocess
from trtbot.model.facts import Input
from trtbot.model.inputs.samples import Array
from trtbot.model.shapes.plan import ShapePlan

_CHANNELS = (1, 3, 4)


def read_image(path: Path, inputs: Sequence[Input], plan: ShapePlan, settings: Preprocess) -> dict[str, Array]:
    shapes = plan.at("opt")
    ports = [
        port for port in inputs if len(shape := shapes[port.name]) in (3, 4) and {shape[-3], shape[-1]} & {*_CHANNELS}
    ]
    if not ports:
        raise ValueError("the model has no input that looks like a picture")
    port, shape = ports[0], shapes[ports[0].name][-3:]
    is_channels_last = shape[0] not in _CHANNELS
    channels, size = (shape[2], shape[:2]) if is_channels_last else (shape[0], shape[1:])
    with Image.open(path) as opened:
        upright = ImageOps.exif_transpose(opened) or opened
        if upright.mode.startswith("I"):  # 16 bits, which a conversion would clip
            upright = Image.fromarray((np.asarray(upright) // 256).clip(0, 255).astype(np.uint8))
        mode = "L" if channels == 1 or settings.channels == "grey" else "RGB" if channels == 3 else "RGBA"
        height, width = settings.size or size
        pixels = np.atleast_3d(np.asarray(_fitted(upright.convert(mode), (width, height), settings), np.float32))
    pixels = np.broadcast_to(pixels[..., ::-1] if settings.channels == "bgr" else pixels, (height, width, channels))
    if {len(settings.mean), len(settings.std)} - {1, channels}:
        raise ValueError(f"`mean` and `std` need one value, or {channels}")
    scale = settings.scale if settings.scale is not None else 1 / 255 if "float" in port.dtype else 1
    values = (pixels * scale - np.array(settings.mean)) / np.array(settings.std)
    return {port.name: (values if is_channels_last else values.transpose(2, 0, 1))[None].astype(port.dtype)}


def _fitted(image: Image.Image, size: tuple[int, int], settings: Preprocess) -> Image.Image:
    method = Image.Resampling.BILINEAR
    if settings.resize == "letterbox":
        return ImageOps.pad(image, size, method, color=(settings.fill,) * len(image.getbands()))
    if settings.resize == "crop":
        return ImageOps.fit(image, size, method, bleed=(1 - settings.crop_share) / 2)
    return image.resize(size, method)
