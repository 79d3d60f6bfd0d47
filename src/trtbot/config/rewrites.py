"""The `rewrites` key: the names that it takes, and the words that may follow a name."""

from dataclasses import dataclass
from typing import Annotated, Any

from pydantic import AfterValidator, BeforeValidator

from trtbot.errors import did_you_mean

REWRITE_NAMES = (
    *("sort-nodes", "drop-optional-outputs", "fold-constants", "inline-functions", "convert-opset", "cast-types"),
    *("replace-operator", "decompose-contrib", "dynamic-batch", "symmetric-int8", "dequantize", "cut-postprocessing"),
    *("flatten-branches", "split-fusions"),
)
TAKES_OPERATORS = ("replace-operator", "inline-functions", "split-fusions")
OPSETS = ("19", "17", "13")


@dataclass(frozen=True)
class RewriteCall:
    """One item of `rewrites`, such as `fold-constants`, `convert-opset 19` or `inline-functions Gelu Mish`."""

    name: str
    words: tuple[str, ...] = ()

    @classmethod
    def parse(cls, text: str) -> "RewriteCall":
        name, *words = text.split() or [""]
        return cls(name.lower().replace("_", "-"), tuple(words))

    def __str__(self) -> str:
        return " ".join([self.name, *self.words])


def _require_text(value: Any) -> Any:
    if isinstance(value, dict):
        raise ValueError("write a rewrite with no colon, as in `convert-opset 17`")
    return value


def _check(text: str) -> str:
    call = RewriteCall.parse(text)
    if "," in text:
        raise ValueError("write several rewrites as a list, as in [fold-constants, replace-operator]")
    if call.name not in REWRITE_NAMES:
        hint = did_you_mean(call.name, REWRITE_NAMES) or f" The rewrites: {', '.join(REWRITE_NAMES)}"
        raise ValueError(f"there is no rewrite named '{call.name}'.{hint}".rstrip("."))
    if call.name == "convert-opset":
        if call.words and " ".join(call.words) not in OPSETS:
            raise ValueError(f"`convert-opset` takes one of {', '.join(OPSETS)}")
    elif call.words and call.name not in TAKES_OPERATORS:
        raise ValueError(f"nothing may follow `{call.name}`; write several rewrites as a list")
    return str(call)


RewriteText = Annotated[str, BeforeValidator(_require_text), AfterValidator(_check)]
