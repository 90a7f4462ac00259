"""Solves (I − M)x = b to a proven accuracy, whatever the Krylov method claims of itself."""

from collections.abc import Callable

import numpy as np

from evenhand_warehouse.errors import EvenhandError
from evenhand_warehouse.statistics.tally import Floats

# The aim is far inside the promise, so that models built on these scores can keep it too.
AIM, PROMISE = 1e-12, 1e-9
ROUNDS, STEPS = 160, 250

Operator = Callable[[Floats], Floats]


def solve(
    system: Operator,
    b: Floats,
    error_bound: Callable[[Floats, Floats], float],
    *,
    symmetric: bool = False,
    start: Floats | None = None,
    rough: Operator | None = None,
) -> Floats:
    """`error_bound(x, residual)` limits the relative L1 error of x.

    Unless it is symmetric and positive definite, the system must be I − M with M a contraction.
    `rough` is the system in single precision, which finds each correction for as long as that gains much.
    """
    from scipy.sparse import linalg

    operator = linalg.LinearOperator((len(b), len(b)), matvec=system, dtype=float)
    method = linalg.cg if symmetric else linalg.bicgstab
    x = (b if start is None else start).copy()
    residual = b - system(x)
    error = error_bound(x, residual)
    while rough and error > AIM and (scale := np.linalg.norm(residual)):
        single = linalg.LinearOperator(operator.shape, matvec=rough, dtype=np.float32)
        with np.errstate(all="ignore"):
            step, _ = method(
                single, (residual / scale).astype(np.float32), rtol=max(AIM / error / 4, 3e-6), maxiter=40
            )
            trial = x + scale * step
            left = b - system(trial)
        if not (gained := error_bound(trial, left)) < error / 2:
            break
        x, residual, error = trial, left, gained
    for _ in range(ROUNDS):
        if error <= AIM or not residual.any():
            break
        scale = np.linalg.norm(residual)
        with np.errstate(all="ignore"):
            step, _ = method(operator, residual / scale, rtol=max(AIM / error / 10, 1e-14), maxiter=STEPS)
            trial = x + scale * step
            # BiCGSTAB breaks down on chains and cycles. Plain iteration is slow there, but sure.
            if not symmetric and not np.abs(b - system(trial)).sum() < np.abs(residual).sum() / 2:
                trial = x.copy()
                for _ in range(STEPS):
                    trial += b - system(trial)
        x, residual, before = trial, b - system(trial), error
        error = error_bound(x, residual)
        if error >= before or before / 2 < error <= PROMISE / 4:  # rounding allows no better
            break
    if not error <= PROMISE:
        raise EvenhandError(
            f"the scores did not converge: their error may be {error:.1e}, and the limit is {PROMISE:.0e}."
            f" Use a smaller damping or alpha."
        )
    return x
