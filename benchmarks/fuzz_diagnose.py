"""Feeds `diagnose` mutated logs, and reports those that raise or are slow.

Usage: python -m benchmarks.fuzz_diagnose [SECONDS] [SEED]
"""

import contextlib
import gzip
import io
import random

from benchmarks.fuzzing import fuzz
from trtbot.diagnosis.context import FailureContext
from trtbot.diagnosis.diagnose import diagnose
from trtbot.diagnosis.signatures.database import built_in_signatures
from trtbot.errors import UsageError
from trtbot.render.output import render_findings

SEEDS = [example.log.encode() for signature in built_in_signatures() for example in signature.examples if example.log]
SEEDS.append(b"[I] TensorRT version: 10.3.0\n[I] Memory Pools: workspace: 16 MiB\n[I] Compute Capability: 8.7")
SEEDS.append(b'[E] --- Begin node ---\nname: "n"\nop_type: "Pad"\nattribute {\n name: "a"\n i: 1\n}\n--- End node ---')
SPLINTERS = [
    *(bytes([byte]) for byte in b"\0\r\n\t []{}():|\"'9\xff"),
    b"\x1b[",
    b"[E] ",
    "\u0130\u0663\u2028".encode(),
]


def mutate(log: bytes, chance: random.Random) -> bytes:
    start = chance.randrange(len(log) + 1)
    end = min(len(log), start + chance.choice([1, 3, 12, 80]))
    piece = chance.choice([b"", chance.choice(SPLINTERS), log[start:end], chance.randbytes(3), chance.choice(SEEDS)])
    return log[:start] + piece * chance.choice([1, 1, 2, 4000 // (len(piece) + 1)]) + log[chance.choice([start, end]) :]


def make_log(chance: random.Random) -> bytes:
    log = b"\n".join(chance.choices(SEEDS, k=chance.randint(1, 4)))
    for _ in range(chance.randint(1, 5)):
        log = mutate(log, chance)
    return mutate(gzip.compress(log), chance) if chance.random() < 0.03 else log


def diagnose_and_render(log: bytes) -> None:
    with contextlib.suppress(UsageError):
        findings = diagnose(io.BytesIO(log), FailureContext(), built_in_signatures())
        for format in ("json", "text"):
            render_findings(findings, format).encode()


if __name__ == "__main__":
    fuzz(make_log, diagnose_and_render)
