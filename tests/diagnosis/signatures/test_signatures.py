"""Holds every built-in signature to the same standard."""

import re
from collections import Counter
from pathlib import Path
from typing import get_args

import onnx
import pytest

from trtbot.catalogue.wording import PLACEHOLDER
from trtbot.diagnosis.examples import failed_examples, run_example
from trtbot.diagnosis.matching.patterns import required_literals
from trtbot.diagnosis.operators import operator_names
from trtbot.diagnosis.signatures.database import built_in_signatures, check_signature, shared_advice
from trtbot.diagnosis.signatures.reference_page import render_catalogue
from trtbot.graph import ops
from trtbot.results import Category

SIGNATURES = built_in_signatures()
BUILT_IN_PLACEHOLDERS = {"version", "gpu", "sm", "workspace", "signal", "stage", "precision", "opset"}
BUILT_IN_PLACEHOLDERS |= {"node", "nodes", "op", "count", "since", "output", "workspace_bytes"}
BUILT_IN_PLACEHOLDERS |= {"route", "newer", "platform", "shipped", "error", "model"}
each_signature = pytest.mark.parametrize("signature", SIGNATURES, ids=lambda signature: signature.id)


@each_signature
def test_wins_its_own_examples(signature):
    assert signature.examples
    assert failed_examples(signature, SIGNATURES, ops.describe_text) == []
    for example in signature.examples:
        findings = run_example(example, SIGNATURES, ops.describe_text)
        assert "(unknown " not in findings.model_dump_json(exclude={"diagnoses": {"__all__": {"evidence"}}})
        assert all(diagnosis.fixes for diagnosis in findings.diagnoses)


def test_all_are_well_formed():
    for signature in SIGNATURES:
        check_signature(signature)
        assert signature.source or signature.when.stopped, signature.id
        assert signature.explanation or signature.category == "note", signature.id
    assert [id for id, uses in Counter(signature.id for signature in SIGNATURES).items() if uses > 1] == []


def test_every_category_is_covered():
    assert {signature.category for signature in SIGNATURES} == {*get_args(Category), "note"} - {"budget"}


def test_every_placeholder_can_get_a_value():
    for signature in SIGNATURES:
        data = signature.model_dump_json(exclude={"examples"})
        conditions = filter(None, [signature.when, *(fix.when for fix in signature.fixes)])
        attributes = {
            name for when in conditions for node in (when.node, when.graph_has) if node for name in node.attributes
        }
        captured = {*re.findall(r"\?P<(\w+)>", data), *attributes, "type", "input"}
        fixes = [text for fix in signature.fixes for text in (fix.summary, fix.command, fix.config) if text]
        used = {
            match[1]
            for text in (signature.summary, signature.explanation, *fixes)
            for match in PLACEHOLDER.finditer(text)
        }
        assert used <= captured | BUILT_IN_PLACEHOLDERS, signature.id


def test_every_pattern_has_a_literal_to_look_for():
    patterns = [pattern for signature in SIGNATURES if signature.rank != "guess" for pattern in signature.match]
    assert [pattern for pattern in patterns if min(map(len, required_literals(pattern))) < 3] == []


def test_all_shared_advice_is_used():
    assert {fix.use for signature in SIGNATURES for fix in signature.fixes} - {None} == set(shared_advice())


def test_the_standard_operators_include_those_of_the_installed_onnx():
    assert {schema.name for schema in onnx.defs.get_all_schemas()} <= operator_names("standard")


def test_the_catalogue_is_current():
    page = Path(__file__).parents[3] / "docs" / "signature-catalogue.md"
    assert page.read_text() == render_catalogue(SIGNATURES), "trtbot signatures catalogue > docs/signature-catalogue.md"
