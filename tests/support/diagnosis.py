"""Shorthands for diagnosing a log that is given as text."""

import io

import onnx.parser

from trtbot.diagnosis.context import FailureContext
from trtbot.diagnosis.diagnose import diagnose
from trtbot.diagnosis.log.reader import read_messages
from trtbot.diagnosis.signatures.database import built_in_signatures
from trtbot.graph.inspection.describe import describe_model


def as_stream(log):
    return io.BytesIO(log if isinstance(log, bytes) else log.encode())


def findings(log, signatures=None, **context):
    return diagnose(
        as_stream(log), FailureContext(**context), built_in_signatures() if signatures is None else signatures
    )


def signature_ids(log, signatures=None, **context):
    return [diagnosis.signature for diagnosis in findings(log, signatures, **context).diagnoses]


def messages(log):
    return [(message.severity, message.text) for message in read_messages(as_stream(log))]


def graph_facts(text, opset=17):
    return describe_model(onnx.parser.parse_model(f'<ir_version: 9, opset_import: ["": {opset}]> g {text}'))
