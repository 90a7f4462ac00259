"""Solves a linear system to a proven accuracy, whatever the Krylov method claims of itself.

It is iterative refinement: each round finds a correction from the true residual, and bounds the error anew.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from evenhand_warehouse.errors import EvenhandError
from evenhand_warehouse.statistics.tally import Floats

MAX_ERROR = 1e-9
TARGET_ERROR = 1e-12  # far under the limit, so that models built on these scores can keep it too
MAX_ROUNDS = 160
MAX_STEPS = 250  # in one round
MAX_SINGLE_PRECISION_STEPS = 40
# The least that each precision can shrink a residual to, in one round.
MIN_TOLERANCE = 1e-14
MIN_SINGLE_PRECISION_TOLERANCE = 3e-6

Operator = Callable[[Floats], Floats]
ErrorBound = Callable[[Floats, Floats], float]


def solve(
    system: Operator,
    b: Floats,
    error_bound: ErrorBound,
    *,
    symmetric: bool = False,
    start: Floats | None = None,
    in_single_precision: Operator | None = None,
) -> Floats:
    """Returns the x for which `system(x)` is b.

    Args:
        system: Multiplies by the matrix. Unless that is symmetric, it must be I − M with M a contraction.
        b: The right-hand side.
        error_bound: Given x and its residual, returns a limit on the relative L1 error of x.
        symmetric: Whether the matrix is symmetric and positive definite.
        start: A first guess; else b.
        in_single_precision: A quicker `system`, which finds each correction for as long as that gains much.

    Raises:
        EvenhandError: If the error cannot be proven to be under `MAX_ERROR`.
    """
    problem = _Problem(system=system, b=b, error_bound=error_bound, symmetric=symmetric)
    if start is None:
        start = b
    guess = problem.judge(start.copy())
    if in_single_precision:
        guess = problem.refine_roughly(guess, in_single_precision)
    guess = problem.refine(guess)
    if not guess.error <= MAX_ERROR:  # so written that NaN is refused too
        raise EvenhandError(
            f"the scores did not converge: their error may be {guess.error:.1e}, and the limit is"
            f" {MAX_ERROR:.0e}. Use a smaller damping or alpha."
        )
    return guess.x


@dataclass(frozen=True)
class _Guess:
    x: Floats
    residual: Floats
    error: float


@dataclass(frozen=True, kw_only=True)
class _Problem:
    system: Operator
    b: Floats
    error_bound: ErrorBound
    symmetric: bool

    def judge(self, x: Floats) -> _Guess:
        residual = self.b - self.system(x)
        return _Guess(x, residual, self.error_bound(x, residual))

    def refine_roughly(self, guess: _Guess, in_single_precision: Operator) -> _Guess:
        """Corrects the guess in single precision, until a round fails to halve the error."""
        while guess.error > TARGET_ERROR:
            scale = np.linalg.norm(guess.residual)
            if not scale:
                break
            tolerance = max(TARGET_ERROR / guess.error / 4, MIN_SINGLE_PRECISION_TOLERANCE)
            with np.errstate(all="ignore"):
                step = self._krylov(
                    in_single_precision,
                    (guess.residual / scale).astype(np.float32),
                    tolerance=tolerance,
                    steps=MAX_SINGLE_PRECISION_STEPS,
                )
                trial = self.judge(guess.x + scale * step)
            if not trial.error < guess.error / 2:
                break
            guess = trial
        return guess

    def refine(self, guess: _Guess) -> _Guess:
        """Corrects the guess until it reaches the target, or rounding allows no better."""
        for _ in range(MAX_ROUNDS):
            if guess.error <= TARGET_ERROR or not guess.residual.any():
                break
            error_before = guess.error
            guess = self._corrected(guess)
            good_and_slowing = error_before / 2 < guess.error <= MAX_ERROR / 4
            if guess.error >= error_before or good_and_slowing:
                break
        return guess

    def _corrected(self, guess: _Guess) -> _Guess:
        scale = np.linalg.norm(guess.residual)
        tolerance = max(TARGET_ERROR / guess.error / 10, MIN_TOLERANCE)
        with np.errstate(all="ignore"):
            step = self._krylov(self.system, guess.residual / scale, tolerance=tolerance, steps=MAX_STEPS)
            trial = self.judge(guess.x + scale * step)
            halved = np.abs(trial.residual).sum() < np.abs(guess.residual).sum() / 2
            if self.symmetric or halved:
                return trial
            # BiCGSTAB breaks down on chains and cycles. Plain iteration is slow there, but sure.
            x = guess.x.copy()
            for _ in range(MAX_STEPS):
                x += self.b - self.system(x)
            return self.judge(x)

    def _krylov(self, system: Operator, b: Any, *, tolerance: float, steps: int) -> Any:
        """Returns an approximate solution in b's precision, by conjugate gradients or else BiCGSTAB."""
        from scipy.sparse import linalg  # slow to import

        operator = linalg.LinearOperator((len(b), len(b)), matvec=system, dtype=b.dtype)
        method = linalg.cg if self.symmetric else linalg.bicgstab
        solution, _ = method(operator, b, rtol=tolerance, maxiter=steps)
        return solution
