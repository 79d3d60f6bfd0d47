"""Small pictures of the worst samples, with each side's boxes or masks. They travel inside the report."""

import base64
import io

import numpy as np
from PIL import Image, ImageDraw

from trtbot.compare.tasks.samples import RowScore
from trtbot.model.inputs.samples import Array

_SIZE = (240, 240)
_MATCHED, _UNMATCHED = "#2ecc71", "#ff3b30"


def pictures_of(score: RowScore, pixels: Array, is_bgr: bool) -> tuple[str, str | None] | None:
    """Draw on the tensor that the model saw, since that is what boxes and masks refer to. None if it is no image."""
    image = _as_image(pixels, is_bgr)
    if image is None:
        return None
    full_size = image.size
    image.thumbnail(_SIZE)
    if score.masks:
        return _encoded(_with_mask(image, score.masks[0])), _encoded(_with_mask(image, score.masks[1]))
    if score.boxes:
        are_shares = np.concatenate(score.boxes)[:, :4].max() <= 1.5
        scale = np.tile(np.divide(image.size, 1 if are_shares else full_size), 2)
        expected, actual = (_encoded(_with_boxes(image, boxes, scale)) for boxes in score.boxes)
        return expected, actual
    return _encoded(image), None


def _as_image(pixels: Array, is_bgr: bool) -> Image.Image | None:
    if pixels.ndim != 3 or not pixels.size:
        return None
    pixels = np.moveaxis(pixels, 0, -1) if pixels.shape[0] in (1, 3) else pixels
    if pixels.shape[-1] not in (1, 3):
        return None
    # Stretching each channel over its range undoes any scale, mean and deviation well enough to see the picture.
    pixels = np.nan_to_num(pixels.astype(np.float64))
    lowest, highest = pixels.min((0, 1)), pixels.max((0, 1))
    stretched = (255 * (pixels - lowest) / np.maximum(highest - lowest, 1e-12)).astype(np.uint8)
    rgb = np.broadcast_to(stretched[..., ::-1] if is_bgr else stretched, (*pixels.shape[:2], 3))
    return Image.fromarray(np.ascontiguousarray(rgb))


def _with_mask(image: Image.Image, labels: Array) -> Image.Image:
    colours = (labels[..., None].astype(np.int64) * [229, 71, 149] % 256).astype(np.uint8)
    return Image.blend(image, Image.fromarray(colours).resize(image.size, Image.Resampling.NEAREST), 0.55)


def _with_boxes(image: Image.Image, boxes: Array, scale: Array) -> Image.Image:
    image = image.copy()
    draw = ImageDraw.Draw(image)
    for box in boxes[np.argsort(-boxes[:, 4], kind="stable")]:  # the unmatched ones go on top
        corners = np.sort(np.clip(box[:4] * scale, 0, max(_SIZE)).reshape(2, 2), axis=0)
        draw.rectangle(corners.ravel().tolist(), outline=_MATCHED if box[4] else _UNMATCHED, width=2)
    return image


def _encoded(image: Image.Image) -> str:
    image.save(file := io.BytesIO(), "JPEG", quality=70)
    return base64.b64encode(file.getvalue()).decode()
