"""Determinants and inverses of the small matrices of geometry, by cofactors."""

import functools

import onnx_ir as ir

from trtbot.graph.rewrites.emitter import Emitter, rank_of, require, size_of
from trtbot.graph.rewrites.replace import Rules

_LARGEST = 4
_Lines = tuple[int, ...]


class _Minors:
    """Each is shaped like the batch, with one more axis of size 1."""

    def __init__(self, op: Emitter) -> None:
        self.size, self.batch = size_of(op.input(0), -1), [0] * (rank_of(op.input(0)) - 2)
        require(1 <= self.size <= _LARGEST)
        self._op = op
        self._elements = op.Reshape(op.input(0), [*self.batch, self.size**2])
        self._of = functools.cache(self._expand)

    def without(self, row: int | None = None, column: int | None = None) -> ir.Value:
        return self._of(*(tuple(at for at in range(self.size) if at != line) for line in (row, column)))

    def _expand(self, rows: _Lines, columns: _Lines) -> ir.Value:
        op = self._op
        if len(rows) == 1:
            return op.Gather(self._elements, [rows[0] * self.size + columns[0]], axis=-1)
        terms = [
            op.Mul(self._of(rows[:1], (at,)), self._of(rows[1:], tuple(other for other in columns if other != at)))
            for at in columns
        ]
        return functools.reduce(lambda rest, term: op.Sub(term, rest), reversed(terms))


def determinant(op: Emitter) -> ir.Value:
    return op.Squeeze(_Minors(op).without(), [-1])


def inverse(op: Emitter) -> ir.Value:
    minors = _Minors(op)
    require(minors.size > 1)
    places = [(row, column) for row in range(minors.size) for column in range(minors.size)]
    adjugate = op.Concat(
        *(op.Mul(minors.without(column, row), (-1) ** (row + column)) for row, column in places), axis=-1
    )
    return op.Reshape(op.Div(adjugate, minors.without()), [*minors.batch, minors.size, minors.size])


RULES: Rules = {"Det": determinant}
