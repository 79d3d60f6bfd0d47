"""Faults that trtbot finds in a model or its settings before TensorRT sees it."""

from trtbot.catalogue import diagnosis_for
from trtbot.errors import UsageError
from trtbot.results import Diagnosis


class ModelProblem(UsageError):  # noqa: N818 - in `check` it is a result rather than an error
    """Raised with an id of the catalogue and its values, or with a finished diagnosis."""

    def __init__(self, cause: str | Diagnosis, /, **values: object) -> None:
        diagnosis = diagnosis_for(cause, **values) if isinstance(cause, str) else cause
        super().__init__(" ".join([diagnosis.summary, *(fix.summary for fix in diagnosis.fixes)]))
        self.diagnosis = diagnosis
