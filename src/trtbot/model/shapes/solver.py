"""Finds a profile that a model can run, as near to the wanted one as it allows, by trying sizes on it.

First it finds one point that runs, by changing one size or relation at a time and keeping what gets further into the
graph. From there it moves each dimension towards its opt, max and min as far as the model goes along.
"""

import contextlib
import itertools
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from trtbot.model.shapes.dimensions import Role, Rule, resolve
from trtbot.model.shapes.plan import POINTS, ShapePlan

_MOST_PROBES = 200  # a count and not a time, so that every machine finds the same profile
_USUAL_SIZES: dict[Role, tuple[int, ...]] = {
    "batch": (2, 4, 8),
    "channels": (1, 4),
    "image": (256, 384, 512, 640, 320, 416, 448, 518, 128, 64, 32),
    "latent": (64, 128, 8, 56, 28, 14, 7),
    "volume": (16, 64, 96, 128),
    "audio": (512, 1024, 256, 4096, 48000),
    "length": (16, 64, 128, 77, 256, 512, 8, 4, 1),
    "past": (1, 0),
}
_STRIDES = (1, 2, 4, 7, 8, 14, 16, 28, 32, 56, 64, 128)
_LOST_IN_ROUNDING = 0.05  # a size that moves by less than this share is as good as fixed
_LARGEST_NAMED_SIZE = 4096


@dataclass(frozen=True)
class Refusal:
    position: int  # of the node that failed, so a larger one got further
    node: str
    numbers: Sequence[int] = ()  # in the error message, which often has the size that was expected


Probe = Callable[[Mapping[str, int]], Refusal | None]
_Bounds = Mapping[str, tuple[int, float]]


@dataclass(frozen=True)
class _Point:
    sizes: Mapping[str, int]
    rules: Mapping[str, Rule] = field(default_factory=dict)

    def moved(self, sizes: Mapping[str, int]) -> "_Point":
        return self._resolved({**self.sizes, **sizes}, self.rules)

    def fixed(self, sizes: Mapping[str, int]) -> "_Point":
        return self._resolved({**self.sizes, **sizes}, {n: rule for n, rule in self.rules.items() if n not in sizes})

    def following(self, name: str, terms: dict[str, int], constant: int = 0) -> "_Point":
        return self._resolved(self.sizes, {**self.rules, name: Rule(terms=terms, constant=constant)})

    def _resolved(self, sizes: Mapping[str, int], rules: Mapping[str, Rule]) -> "_Point":
        return _Point(resolved, rules) if (resolved := resolve(sizes, rules)) else self


class _OutOfProbesError(Exception):
    pass


def solve(plan: ShapePlan, probe: Probe) -> ShapePlan:
    """Return the plan as it is if the model runs at no size that was tried."""
    return _Solver(plan, probe).solve()


class _Solver:
    def __init__(self, plan: ShapePlan, probe: Probe) -> None:
        self._plan = plan
        self._probe = probe
        self._answers: dict[frozenset[tuple[str, int]], Refusal | None] = {}
        self._free = [name for name in plan.sizes if name not in plan.given]
        self._obstacles: dict[str, str] = {}

    def solve(self) -> ShapePlan:
        plan, start = self._plan, _Point(self._plan.point("opt"), self._plan.rules)
        # A batch of 1 is cheap, and hides the commonest fault while the others are found.
        single = start.moved({name: 1 for name in self._free if plan.roles[name] == "batch"})
        anchor = next(filter(self._runs, [start, *self._batch_elsewhere(start)]), None) or self._repair(single, {})
        if anchor is None:
            return plan
        wanted = {name: _around(anchor.sizes[name], plan.sizes[name]) for name in self._free}
        opt = self._stretch(anchor, {name: sizes[1] for name, sizes in wanted.items()}, {})
        ends, left_out = {}, []
        for point in ("max", "min"):
            corner, bounds = self._corner(opt, point)
            reached = self._repair(corner, bounds)
            targets = {name: sizes[POINTS.index(point)] for name, sizes in wanted.items()}
            ends[point] = self._stretch(reached, targets, bounds) if reached else corner
            if reached is None and self._runs(opt.moved({name: corner.sizes[name] for name in plan.given})):
                left_out.append(point)  # only the samples ask for this corner, and none of them lies on it
        sizes = {name: (ends["min"].sizes[name], size, ends["max"].sizes[name]) for name, size in opt.sizes.items()}
        rules = {**opt.rules, **ends["max"].rules, **ends["min"].rules}
        stuck = (name for name in self._obstacles if name not in rules and sizes[name][0] == sizes[name][2])
        frozen = {name: self._obstacles[name] for name in stuck}
        return plan.model_copy(update={"sizes": sizes, "rules": rules, "frozen": frozen, "left_out": left_out})

    def _batch_elsewhere(self, point: _Point) -> Iterator[_Point]:
        """A recurrent state has its batch on the second axis, often with no name to tell."""
        roles = self._plan.roles
        batch = next((name for name in point.sizes if roles[name] == "batch" and name not in point.rules), None)
        if batch and (unnamed := [name for name in self._free if roles[name] == "length" and name.endswith("[1]")]):
            yield from (point.following(name, {batch: 1}) for name in unnamed)

    def _corner(self, opt: _Point, point: str) -> tuple[_Point, _Bounds]:
        """Return the least that min or max must reach: the user's sizes, and the samples' span."""
        plan, end, pick = self._plan, POINTS.index(point), min if point == "min" else max
        sizes = {name: pick(opt.sizes[name], *span) for name, span in plan.sampled.items()}
        sizes |= {name: plan.sizes[name][end] for name in plan.given}
        needed = {**opt.sizes, **sizes}
        bounds = {name: (0, size) if point == "min" else (size, float("inf")) for name, size in needed.items()}
        return corner if _within(corner := opt.moved(sizes), bounds) else opt.fixed(needed), bounds

    def _repair(self, point: _Point, bounds: _Bounds) -> _Point | None:
        with contextlib.suppress(_OutOfProbesError):
            while refusal := self._refusal(point):
                best, furthest = None, refusal.position
                for move in (move for move in self._moves(point, refusal) if _within(move, bounds)):
                    if (answer := self._refusal(move)) is None:
                        return move
                    if answer.position > furthest:
                        best, furthest = move, answer.position
                if best is None:
                    return None
                point = best
            return point
        return None

    def _moves(self, point: _Point, refusal: Refusal) -> Iterator[_Point]:
        """Yield relations before fixed sizes, since a fixed size that happens to run would hide one."""
        roles = self._plan.roles
        leaders = [name for name in point.sizes if name not in point.rules]
        lengths = [name for name in leaders if roles[name] in ("length", "past")]
        # The dimensions that follow a leader are many, and move with it. Any other rule may be wrong.
        movable = [name for name in self._free if name in leaders or not _is_copy(point.rules[name])]
        for name in movable:
            alike = [n for n in leaders if n != name and (roles[n] == roles[name] or n in self._plan.given)]
            alike += [n for n in leaders if roles[n] == "batch" and name.endswith("]") and n != name]
            others = [other for other in lengths if other != name] if roles[name] in ("length", "past") else []
            yield from (point.following(name, {a: 1, b: 1}) for a, b in itertools.combinations(others, 2))
            yield from (point.following(name, {other: 1}) for other in dict.fromkeys([*alike, *others]))
            sums = [other for other in others if other in self._plan.given]
            yield from (point.following(name, {a: 1, b: -1}) for a in sums for b in others if a != b)
            for other, number in itertools.product(dict.fromkeys([*alike, *others]), refusal.numbers):
                if number - point.sizes[other] in (-1, 1):
                    yield point.following(name, {other: 1}, number - point.sizes[other])
                elif point.sizes[other] > 1 and number % point.sizes[other] == 0 and number > point.sizes[other]:
                    yield point.following(name, {other: number // point.sizes[other]})
        free = [name for name in movable if name in leaders]
        groups = [[name for name in free if roles[name] == role] for role in dict.fromkeys(map(roles.get, free))]
        for group in [*(group for group in groups if len(group) > 1), *([name] for name in movable)]:
            usual = _USUAL_SIZES[roles[group[0]]]
            for size in dict.fromkeys([*usual[:2], *_sizes_named(refusal, point.sizes[group[0]]), *usual]):
                yield point.fixed(dict.fromkeys(group, size))
        for name in (name for name in self._free if name not in movable):  # a copy of the wrong dimension
            yield from (point.following(name, {other: 1}) for other in leaders if roles[other] == roles[name])

    def _stretch(self, point: _Point, targets: Mapping[str, int], bounds: _Bounds) -> _Point:
        """Move the dimensions towards their targets: all at once, then those of one kind together, then each alone."""
        wanted = {
            name: size
            for name, size in targets.items()
            if name not in point.rules and size != point.sizes[name] and _within(point.moved({name: size}), bounds)
        }
        if not wanted or self._runs(point.moved(wanted), bounds):
            return point.moved(wanted)
        groups: dict[object, list[str]] = {}
        for name, size in wanted.items():
            groups.setdefault((self._plan.roles[name], point.sizes[name], size), []).append(name)
        for group in groups.values():
            before, point = point, self._push(point, group, wanted[group[0]], bounds)
            for name in group if point is before and len(group) > 1 else ():
                point = self._push(point, [name], wanted[name], bounds)
        return point

    def _push(self, point: _Point, names: Sequence[str], target: int, bounds: _Bounds) -> _Point:
        now, sign = point.sizes[names[0]], 1 if target > point.sizes[names[0]] else -1

        def at(size: int) -> _Point:
            return point.moved(dict.fromkeys(names, size))

        if self._runs(at(target), bounds):
            return at(target)
        if refusal := self._answers.get(frozenset(at(target).sizes.items())):
            self._obstacles |= {name: self._obstacles.get(name, refusal.node) for name in names}
        # The smallest step that runs shows what the size must be a multiple of. Beyond some limit, none may run.
        strides = [stride for stride in dict.fromkeys([*_STRIDES, now]) if stride and now % stride == 0]
        stride = next(
            (each for each in strides if now + sign * each > 0 and self._runs(at(now + sign * each), bounds)), 0
        )
        if not stride:
            return point
        good, bad = 1, max(abs(target - now) // stride, 1) + 1
        middle = bad - 1
        while bad - good > 1:
            good, bad = (middle, bad) if self._runs(at(now + sign * stride * middle), bounds) else (good, middle)
            middle = (good + bad) // 2
        # A few steps may be lost in a rounding, while the sizes that really run lie much further apart.
        leaps = (each for each in strides if each > stride * good and 2 * stride * good < abs(target - now))
        leap = next((each for each in leaps if now + sign * each > 0 and self._runs(at(now + sign * each), bounds)), 0)
        reach = leap or stride * good
        return at(now + sign * reach) if reach > now * _LOST_IN_ROUNDING else point

    def _runs(self, point: _Point, bounds: _Bounds | None = None) -> bool:
        try:
            return _within(point, bounds or {}) and self._refusal(point) is None
        except _OutOfProbesError:
            return False

    def _refusal(self, point: _Point) -> Refusal | None:
        if (key := frozenset(point.sizes.items())) not in self._answers:
            if len(self._answers) >= _MOST_PROBES:
                raise _OutOfProbesError
            self._answers[key] = self._probe(point.sizes)
        return self._answers[key]


def _around(size: int, wanted: tuple[int, int, int]) -> tuple[int, int, int]:
    """A size that runs and lies outside the guess shows that the guess was of the wrong order."""
    if wanted[0] == wanted[2]:
        return size, size, size
    return wanted if wanted[0] <= size <= wanted[2] else ((size + 1) // 2, size, 2 * size)


def _sizes_named(refusal: Refusal, size: int) -> list[int]:
    """If 32 has become 16 where 1,500 was wanted, try 3,000. The smallest sizes may run only by broadcasting."""
    pairs = itertools.permutations([number for number in refusal.numbers if number > 2], 2)
    scaled = [wanted * size // got for got, wanted in pairs if size % got == 0]
    return [each for each in (*scaled, *refusal.numbers) if 2 < each <= _LARGEST_NAMED_SIZE]


def _within(point: _Point, bounds: _Bounds) -> bool:
    limits = ((size, *bounds.get(name, (0, size))) for name, size in point.sizes.items())
    return all(0 <= low <= size <= high for size, low, high in limits)


def _is_copy(rule: Rule) -> bool:
    return list(rule.terms.values()) == [1] and not rule.constant
