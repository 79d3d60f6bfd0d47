"""Reads a Hugging Face `preprocessor_config.json`. Its values are there even where their switch is off."""

import json
from pathlib import Path
from typing import Any

from trtbot.config.preprocess import Preprocess
from trtbot.model.problems import ModelProblem


def read_preprocessor(path: Path) -> Preprocess:
    try:
        config = json.loads(path.read_bytes())
        return Preprocess.model_validate(_for_sound(config) if "sampling_rate" in config else _for_images(config))
    except (OSError, ValueError, TypeError, AttributeError) as error:
        reason = error.strerror if isinstance(error, OSError) else " ".join(str(error).split())[:200]
        raise ModelProblem("sample-unusable/preprocessor", file=path.name, reason=reason) from error


def _for_sound(config: dict[str, Any]) -> dict[str, Any]:
    if config.get("feature_size", 1) != 1:
        raise ValueError("it computes a spectrogram, which trtbot does not. Save its output as .npz")
    return {"sample_rate": config["sampling_rate"], "normalize": bool(config.get("do_normalize"))}


def _for_images(config: dict[str, Any]) -> dict[str, Any]:
    settings: dict[str, Any] = {"scale": config.get("rescale_factor", 1 / 255) if config.get("do_rescale", True) else 1}
    if config.get("do_normalize", True):
        settings |= {"mean": config.get("image_mean"), "std": config.get("image_std")}
    if config.get("do_flip_channel_order"):
        settings["channels"] = "bgr"
    size = config.get("size") if config.get("do_resize", True) else None
    edge = size.get("shortest_edge") if isinstance(size, dict) else size
    if config.get("do_center_crop") and (crop := _sides(config.get("crop_size"))):
        return settings | {
            "size": crop,
            "resize": "crop",
            "crop_share": min(min(crop) / (edge or min(_sides(size) or crop)), 1),
        }
    if config.get("crop_pct") and edge:
        return settings | {"size": edge, "resize": "crop", "crop_share": config["crop_pct"] if edge < 384 else 1}
    if config.get("do_pad") and (padded := _sides(config.get("pad_size"))):
        return settings | {"size": padded, "resize": "letterbox", "fill": 0}
    return settings | {"size": _sides(size) or edge, "resize": "stretch" if _sides(size) else "crop"}


def _sides(size: Any) -> list[int] | None:
    if isinstance(size, dict):
        return [size["height"], size["width"]] if {"height", "width"} <= size.keys() else None
    return [size, size] if isinstance(size, int) else size
