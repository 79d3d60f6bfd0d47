"""A model's `builder` section. A setting is declared here, and each backend's `settings.py` says how it is applied."""

from typing import Any

from pydantic import Field, field_serializer

from trtbot.config.values import Section, Size, format_size

_SHORT_NAMES = {"optimization_level": "opt-level"}


class BuilderSettings(Section):
    workspace: Size | None = Field(None, description="Workspace limit. By default TensorRT may use the whole GPU.")
    optimization_level: int | None = Field(None, ge=0, le=5, description="TensorRT's builder optimization level.")
    tf32: bool = Field(True, description="Allow TF32 in FP32 engines, as trtexec does.")
    decomposable_attention: bool = Field(False, description="Let TensorRT split attention that it cannot fuse.")

    @field_serializer("workspace")
    def _write_workspace(self, size: int | None) -> str | None:
        return None if size is None else format_size(size)

    def for_worker(self) -> dict[str, Any]:
        """Return the settings that are not at their defaults, with sizes in bytes."""
        return {name: value for name, value in self if value != BuilderSettings.model_fields[name].default}


def command_name(setting: str) -> str:
    """Return the name of a setting in a comment's command, as in `/trtbot retry opt-level=0`."""
    return _SHORT_NAMES.get(setting, setting.replace("_", "-"))
