"""The report: all that passes from the machine with the GPU to whatever shows the outcome."""

from trtbot.results.base import JobKey, Precision, Record, Stage, Status
from trtbot.results.changes import Attribution, Change
from trtbot.results.diagnosis import Attempt, Category, Confidence, Diagnosis, Findings, Fix, NodeOrigin, Verified
from trtbot.results.environment import Environment, Gpu, Jetson
from trtbot.results.measurements import Latency, Metrics, OutputComparison
from trtbot.results.report import SCHEMA_VERSION, Report, Result

__all__ = [
    "SCHEMA_VERSION",
    "Attempt",
    "Attribution",
    "Category",
    "Change",
    "Confidence",
    "Diagnosis",
    "Environment",
    "Findings",
    "Fix",
    "Gpu",
    "Jetson",
    "JobKey",
    "Latency",
    "Metrics",
    "NodeOrigin",
    "OutputComparison",
    "Precision",
    "Record",
    "Report",
    "Result",
    "Stage",
    "Status",
    "Verified",
]
