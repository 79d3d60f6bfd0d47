import random

from tests.support import reports
from trtbot.github.state.commit_state import CommitState, JobState, restore, store


def test_a_large_state_loses_detail_and_keeps_every_verdict():
    noise = random.Random(0)
    results = [reports.failed(f"{number}.onnx", log_excerpt=noise.randbytes(500).hex()) for number in range(300)]
    rows = [
        JobState(model=each.model, target=each.target, precision="fp16", result=each, blocks=True) for each in results
    ]
    stored = store(CommitState(rows=rows))
    restored = restore(stored)
    assert len(stored) <= 65_535
    assert [(row.key, row.blocks, row.result.diagnoses) for row in restored.rows] == [
        (row.key, True, row.result.diagnoses) for row in rows
    ]


def test_a_damaged_or_later_state_is_no_state():
    stored = store(CommitState(attempt=3))
    assert restore(stored).attempt == 3
    assert [restore(text) for text in (None, stored[:25] + stored[29:], stored.replace(":1 ", ":2 "))] == [None] * 3
