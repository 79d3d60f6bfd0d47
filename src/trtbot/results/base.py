"""The vocabulary that every part of a report shares."""

from typing import Literal

from pydantic import BaseModel, ConfigDict

Precision = Literal["fp32", "fp16", "bf16", "int8"]
Status = Literal["passed", "built", "failed", "error"]
Stage = Literal["load", "parse", "build", "run", "compare"]
JobKey = tuple[str, str, Precision]  # model, target and precision


class Record(BaseModel):
    """Stored data. Unknown keys are skipped, so that a report from a later release still opens."""

    model_config = ConfigDict(defer_build=True, use_attribute_docstrings=False, protected_namespaces=())
