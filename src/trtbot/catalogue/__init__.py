"""The words of the diagnoses that trtbot raises itself. Those that it reads from a log are in `diagnosis/`."""

from trtbot.catalogue.entries import diagnosis_for

__all__ = ["diagnosis_for"]
