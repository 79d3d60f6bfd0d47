"""Loads the built-in signatures and the user's own."""

import functools
from collections.abc import Iterable, Iterator
from pathlib import Path

from packaging.specifiers import SpecifierSet
from pydantic import ValidationError

from trtbot.config.yaml_reader import YamlDocument
from trtbot.diagnosis.matching.patterns import check_pattern
from trtbot.diagnosis.shipped import FOLDER, read_shipped
from trtbot.diagnosis.signatures.schema import Advice, Conditions, NodeConditions, OwnSignature, Signature
from trtbot.errors import UsageError, did_you_mean

_OPTIONAL_FOLDER = ".trtbot/signatures"  # the config's default, which most repositories do not have
_KEYS = [*Signature.model_fields, *Conditions.model_fields, *NodeConditions.model_fields, *Advice.model_fields]


def load_signatures(extra: Iterable[Path] = ()) -> list[Signature]:
    """Return the built-in signatures and then those in `extra`, files or folders, which override by id."""
    own = load_own_signatures(extra)
    overridden = {signature.id for signature in own}
    return [signature for signature in built_in_signatures() if signature.id not in overridden] + own


@functools.cache
def built_in_signatures() -> list[Signature]:
    """The tests run `check_signature` on these, which would slow down every start."""
    files = sorted((FOLDER / "signatures").glob("*.yaml"))
    return [Signature.model_validate(item) for file in files for item in read_shipped(file)]


def load_own_signatures(paths: Iterable[Path]) -> list[Signature]:
    signatures: dict[str, Signature] = {}
    for file in dict.fromkeys(file.resolve() for path in paths for file in _files_at(path)):
        for signature in _read_file(file):
            if signatures.setdefault(signature.id, signature) is not signature:
                raise UsageError(f"{file.name}: there are two signatures with the id '{signature.id}'.")
    return list(signatures.values())


@functools.cache
def shared_advice() -> dict[str, list[Advice]]:
    return {name: list(map(Advice.model_validate, items)) for name, items in read_shipped("advice.yaml").items()}


def check_signature(signature: Signature) -> None:
    """Raise ValueError for what the schema cannot see: a bad pattern, version range or name of shared advice."""
    for pattern in signature.match:
        check_pattern(pattern)
    for when in filter(None, [signature.when, *(advice.when for advice in signature.fixes)]):
        for pattern in filter(None, _patterns_in(when)):
            check_pattern(pattern)
        for versions in filter(None, [when.tensorrt, when.opset]):
            SpecifierSet(versions)
    for name in filter(None, (advice.use for advice in signature.fixes)):
        if name not in shared_advice():
            raise ValueError(f"there is no shared advice named '{name}'; choose from {', '.join(shared_advice())}")


def _patterns_in(when: Conditions) -> Iterator[str | None]:
    yield from (*when.log, *when.not_log, when.command, when.not_command, when.gpu)
    for node in filter(None, [when.node, when.graph_has]):
        yield from (node.op, node.tensor_type, *node.attributes.values())


def _files_at(path: Path) -> list[Path]:
    if path.is_dir():
        return sorted(file for file in path.iterdir() if file.suffix.lower() in (".yaml", ".yml"))
    return [] if path.match(_OPTIONAL_FOLDER) and not path.exists() else [path]


def _read_file(file: Path) -> Iterator[Signature]:
    try:
        document = YamlDocument(file.read_bytes(), file.name)
    except OSError as error:
        raise UsageError(f"Cannot read the signatures in {file}: {error.strerror}.") from error
    is_list = isinstance(document.data, list)
    for number, item in enumerate(document.data if is_list else filter(None, [document.data])):
        place = [number] if is_list else []
        try:
            signature = OwnSignature.model_validate(item)
            check_signature(signature)
        except ValidationError as error:
            path, complaint = _first_complaint(error)
            raise UsageError(f"{file.name}, line {document.line_of([*place, *path])}: {complaint}") from error
        except ValueError as error:
            raise UsageError(f"{file.name}, line {document.line_of(place)}: {error}.") from error
        yield signature


def _first_complaint(error: ValidationError) -> tuple[tuple[int | str, ...], str]:
    # A mistyped key also makes the right one missing, and the typo is the better thing to report.
    details = min(error.errors(), key=lambda details: details["type"] != "extra_forbidden")
    key = next(
        (step for step in reversed(details["loc"]) if isinstance(step, str) and step.isidentifier()), "signature"
    )
    if details["type"] == "extra_forbidden":
        return details["loc"], f"unknown key '{key}'.{did_you_mean(key, _KEYS)}"
    return details["loc"], f"{key}: {details['msg'].removeprefix('Value error, ')}."
