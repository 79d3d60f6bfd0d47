"""Recognises the bugs of particular releases, and says which releases are free of them."""

import functools

from trtbot.config.values import Section
from trtbot.diagnosis.matching.conditions import in_range
from trtbot.diagnosis.releases.routes import route_to
from trtbot.diagnosis.shipped import read_shipped
from trtbot.diagnosis.situation import Situation
from trtbot.results import Fix


class Bug(Section):
    log: str
    signal: str | None = None
    has: str
    fixed: str | None = None
    before: str | None = None
    workaround: str | None = None
    source: str


def fixes_for_known_bug(situation: Situation) -> list[Fix]:
    for bug in _bugs():
        may_have_it = not situation.rtx and (not situation.version or in_range(situation.version, bug.has))
        if may_have_it and bug.signal in (None, situation.signal) and situation.log.find(bug.log):
            return [Fix(summary=_advice(bug, situation))]
    return []


def _advice(bug: Bug, situation: Situation) -> str:
    machine = situation.machine
    release = ".".join((situation.version or "").split(".")[:2])
    ships = f", which {machine.platform.title} ships," if machine.platform else ""
    subject = f"TensorRT {release}{ships} has this bug" if release else "This looks like a bug of some releases"
    sentences = [f"{subject} ({bug.source})."]
    if bug.fixed:
        route = route_to(bug.fixed, machine)
        sentences.append(f"{bug.fixed} does not: upgrade to {route}." if route else "No release for this GPU mends it.")
    if bug.before and not machine.is_jetson:
        sentences.append(f"The earlier release {bug.before} is free of it{' too' * bool(bug.fixed)}.")
    if bug.workaround:
        sentences.append(f"To stay on this release: {bug.workaround}")
    return " ".join(sentences)


@functools.cache
def _bugs() -> list[Bug]:
    return list(map(Bug.model_validate, read_shipped("releases/bugs.yaml")))
