"""Turns each line of a text file into token ids and their masks."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
import webencodings
from tokenizers import Tokenizer

from trtbot.model.facts import Input
from trtbot.model.inputs.samples import Array
from trtbot.model.shapes.plan import ShapePlan

_USUAL_LIMIT = 512  # of position tables, for a tokenizer that sets none


def read_text(
    path: Path, inputs: Sequence[Input], plan: ShapePlan, tokenizer_file: Path
) -> Iterator[tuple[int, dict[str, Array]]]:
    ports = [
        port for port in inputs if len(plan.axes[port.name]) == 2 and not re.search("(?i)position|decoder", port.name)
    ]
    fields = {port.name: _field_of(port) for port in ports if _field_of(port) != "ids" or "int" in port.dtype}
    ids = next((name for name, field in fields.items() if field == "ids"), None)
    if ids is None:
        raise ValueError("the model has no input that looks like token ids")
    try:
        tokenizer = Tokenizer.from_str(webencodings.decode(tokenizer_file.read_bytes(), "utf-8")[0])
    except Exception as error:  # the library raises a bare Exception
        raise ValueError(f"{tokenizer_file.name} is not a tokenizer.json ({error})") from error
    shortest, longest = plan.required_span(ids, 1)
    padding = {key: value for key, value in (tokenizer.padding or {}).items() if key in ("pad_id", "direction")}
    tokenizer.no_padding()
    tokenizer.enable_truncation(longest or (tokenizer.truncation or {}).get("max_length", _USUAL_LIMIT))
    # A decoder's mask also covers its cache, so it is left to be generated.
    kept = [
        p
        for p in ports
        if p.name == ids
        or (fields.get(p.name, "ids") != "ids" and plan.axes[p.name][1] not in plan.rules.keys() - {plan.axes[ids][1]})
    ]
    text = webencodings.decode(path.read_bytes(), "utf-8")[0]
    if not (lines := [(number, line.strip()) for number, line in enumerate(text.splitlines(), 1) if line.strip()]):
        raise ValueError("it holds no text")
    for number, line in lines:
        (encoding := tokenizer.encode(line)).pad(shortest, **padding)
        yield number, {port.name: np.array([getattr(encoding, fields[port.name])], port.dtype) for port in kept}


def _field_of(port: Input) -> str:
    name = port.name.lower()
    return "attention_mask" if "mask" in name else "type_ids" if re.search("type|segment", name) else "ids"
