"""How much error is allowed. docs/measurements.md has the figures behind these numbers."""

from dataclasses import dataclass

from trtbot.config import Tolerance
from trtbot.results import Precision

# Healthy engines stay under 3 times their noise floor, and faulty ones exceed 30 times.
NOISE_MULTIPLE = 10.0
HEALTHY_MULTIPLE = 3.0
# An error above this many minimums may be a real fault's, however sensitive the model is.
_WIDEST_MEANINGFUL = 3
_WITHOUT_TF32 = 0.25  # of FP32's tolerance; true FP32 errs far less, but Winograd kernels do not


@dataclass(frozen=True)
class _Bounds:
    minimum: float
    cap: float
    coarseness: float  # the precision's rounding step, in steps of the jitter that the noise floor was measured with


# FP32 has the same step as FP16, since TF32 also keeps 10 bits.
_BOUNDS: dict[Precision, _Bounds] = {
    "fp32": _Bounds(minimum=0.003, cap=0.2, coarseness=1),
    "fp16": _Bounds(minimum=0.01, cap=0.25, coarseness=1),
    "bf16": _Bounds(minimum=0.05, cap=0.4, coarseness=8),
    "int8": _Bounds(minimum=0.15, cap=0.4, coarseness=16),
}


@dataclass(frozen=True)
class Policy:
    precision: Precision  # the coarsest that the engine or the reference computes in
    override: Tolerance | None = None
    has_tf32: bool = True
    takes_best_run: bool = False

    @property
    def minimum(self) -> float:
        return _BOUNDS[self.precision].minimum * self._fineness

    @property
    def cap(self) -> float:
        return _BOUNDS[self.precision].cap

    @property
    def is_calibrated(self) -> bool:
        return self.override is None or self.override.relative is None

    def expected_noise(self, noise_floor: float) -> float:
        return noise_floor * _BOUNDS[self.precision].coarseness * self._fineness

    @property
    def _fineness(self) -> float:
        return _WITHOUT_TF32 if self.precision == "fp32" and not self.has_tf32 else 1.0

    def is_convincing(self, error: float, noise_floor: float | None) -> bool:
        """Tell whether a match leaves no room for a fault. If it does not, the model's segments decide."""
        healthy = max(HEALTHY_MULTIPLE * self.expected_noise(noise_floor or 0.0), self.minimum)
        return not self.is_calibrated or error <= min(healthy, _WIDEST_MEANINGFUL * self.minimum)

    def is_beyond_rounding(self, error: float, noise_floor: float) -> bool:
        """Tell whether an error within the tolerance is still more than a healthy engine's."""
        return error > max(HEALTHY_MULTIPLE * self.expected_noise(noise_floor), _WIDEST_MEANINGFUL * self.minimum)

    def between_runs(self, noise_floor: float | None) -> float:
        """Runs of one engine differ only by the order of atomic sums, which is far less than its error."""
        own = max(self.minimum / 3, self.expected_noise(noise_floor or 0.0) / 2)
        return own if self.is_calibrated else max(own, self.tolerance(noise_floor))

    def tolerance(self, noise_floor: float | None) -> float:
        if self.override and self.override.relative is not None:
            return self.override.relative
        return min(max(NOISE_MULTIPLE * self.expected_noise(noise_floor or 0.0), self.minimum), self.cap)

    def is_within_chaos(self, error: float, noise_floor: float | None) -> bool:
        """Tell whether an error beyond the cap is no more than the reference shows against itself."""
        return self.is_calibrated and error <= HEALTHY_MULTIPLE * (noise_floor or 0.0)
