"""Every id that the source raises has words in the catalogue, and every entry is raised."""

import ast
import re
from collections import Counter
from pathlib import Path

import trtbot
from trtbot.catalogue import diagnosis_for
from trtbot.catalogue.entries import raised_entries, read_data
from trtbot.catalogue.wording import PLACEHOLDER

SOURCE = Path(trtbot.__file__).parent
NODES = [
    (path.relative_to(SOURCE).as_posix(), node)
    for path in SOURCE.rglob("*.py")
    for node in ast.walk(ast.parse(path.read_text()))
    if isinstance(node, ast.Call | ast.Constant)
]
TEXTS = {node.value for _, node in NODES if isinstance(node, ast.Constant) and isinstance(node.value, str)}
IDS = {*raised_entries(), *(f"{entry.id}/{case}" for entry in raised_entries().values() for case in entry.cases)}


def calls_of(*names):
    return [(path, node) for path, node in NODES if isinstance(node, ast.Call) and ast.unparse(node.func) in names]


def test_every_id_in_the_source_is_in_the_catalogue_and_gets_its_values():
    calls = [call for _, call in calls_of("ModelProblem", "diagnosis_for") if isinstance(call.args[0], ast.Constant)]
    assert len(calls) > 30
    for call in calls:
        id = call.args[0].value
        assert id in IDS
        if all(keyword.arg for keyword in call.keywords):
            worded = diagnosis_for(id, **{keyword.arg: "x" for keyword in call.keywords})
            assert "(unknown " not in worded.model_dump_json(), id


def test_no_case_is_misspelt():
    assert {text for text in TEXTS if re.fullmatch(r"[\w-]+/[\w-]+", text) and text.split("/")[0] in IDS} <= IDS


def test_every_entry_is_raised():
    assert {id for id in IDS - TEXTS if not any(text.startswith(f"{id}/") for text in TEXTS)} == set()


def test_only_the_catalogue_words_a_diagnosis():
    assert {path for path, _ in calls_of("Diagnosis")} == {"catalogue/entries.py", "diagnosis/matching/explain.py"}


def test_no_id_is_used_twice():
    ids = [item["id"] for file in (SOURCE / "catalogue").glob("*.yaml") for item in read_data(file)]
    uses = Counter(ids)
    assert [id for id, count in uses.items() if count > 1] == []


def test_a_case_replaces_only_the_words_that_it_has():
    usual, other = (diagnosis_for(id, file="It", reason="gone") for id in ("model-unreadable", "model-unreadable/dvc"))
    assert (other.signature, other.summary) == ("model-unreadable", "It cannot be read: gone.")
    assert [fix.summary for fix in other.fixes] == ["Run `dvc pull`."] != [fix.summary for fix in usual.fixes]


def test_a_value_is_not_read_as_a_template():
    summary = diagnosis_for("model-is-empty", file="{file}.onnx").summary
    assert (summary, bool(PLACEHOLDER.search(summary))) == ("{file}.onnx is empty.", True)
