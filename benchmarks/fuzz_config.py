"""Feeds the config loader mutated configs, and reports those that raise, are slow, or are refused without a place.

Usage: python -m benchmarks.fuzz_config [SECONDS] [SEED]
"""

import random
import re

from benchmarks.fuzzing import fuzz
from trtbot.config.loader import parse_config
from trtbot.errors import UsageError
from trtbot.sources.entries import entries_for

NAME = "trtbot.yml"
SEED = b"""\
models:
  - &first
    path: models/**/*.onnx
    precisions: [fp32, FP16]
    dims: {batch: [1, 4, 8], sequence: {min: 1, opt: 2, max: 3}}
    inputs:
      ids: {range: [0, 30521], shape: [1x8, 2x8, 4x8]}
      scale: {value: 0.5, shape: [1, 3]}
    tolerance: {fp16: {relative: 0.02}, fp32: 0.001}
    builder: {workspace: 2GiB, optimization_level: 3, tf32: true}
  - <<: *first
    path: legacy.onnx
    targets: orin
    expect_failure: waiting for a plugin
targets:
  orin: {runs-on: [self-hosted], backend: trtexec, ssh: me@board:22, gpu: 0, tensorrt: tensorrt-cu12==10.3.0}
limits: {timeout: 20m, memory: 8G, nodes: 1000}
history: {folder: records, latency_threshold: 15%}
github: {block_on: failed, wait_for_runner: 1h}
"""
VALUES = [
    *b"~ [] {} [[]] [~] {a:} '' no -1 0 1e999 .nan .inf 0x1F 1:30 1_0 10.10 2020-13-01".split(),
    *b"*first &a << = % x% / .. ** [!] [z-a]".split(),
    *b"!!binary !!set !!omap !!pairs !!int !!float !!bool !!timestamp !!python/name:x".split(),
    *rb'"\0" "\ud800" "\U99999999"'.split(),
    b"9" * 400,
    b"9" * 5000,
    *(character.encode() for character in "\u00b2\u0663\u0130\u017f\u212a\u2028\u0085\ufeff"),
]
SPLINTERS = [bytes([byte]) for byte in b"\0\r\n\t []{}:,-?#&*!|>\"'x9\xff"]


def mutate(config: bytes, chance: random.Random) -> bytes:
    words = list(re.finditer(rb"[\w./*=%-]+|\[[^\[\]\n]*\]", config))
    if words and chance.random() < 0.75:
        word, value = chance.choice(words), chance.choice([*VALUES, chance.choice(words)[0]])
        piece = chance.choice([value, value, value + b" " + word[0], word[0][:-1] + value])
        return config[: word.start()] + piece + config[word.end() :]
    start = chance.randrange(len(config) + 1)
    end = start + chance.choice([0, 1, 12, 80])
    piece = chance.choice([b"", chance.choice(SPLINTERS), config[start:end]])
    return config[:start] + piece * chance.choice([1, 1, 2, 4000 // (len(piece) + 1)]) + config[end:]


def make_config(chance: random.Random) -> bytes:
    content = SEED
    for _ in range(chance.choice([1, 1, 2, 4])):
        content = mutate(content, chance)
    return content


def fault_with(content: bytes) -> str | None:
    try:
        config = parse_config(content, NAME)
    except UsageError as error:
        has_place = re.match(rf"{NAME}(, line \d+: | is nested| expands)", str(error))
        return None if has_place else f"no line in: {str(error)[:200]}"
    config.model_dump_json()
    entries_for(config, ["models/a.onnx", "legacy.onnx"])
    return None


if __name__ == "__main__":
    fuzz(make_config, fault_with)
