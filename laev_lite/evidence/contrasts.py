"""Turn a trial's contrasts into stand-in arms that have the same differences and covariance."""

from itertools import combinations

import numpy as np
import pandas as pd

from ..errors import InputError

# How far a multi-arm trial's figures may disagree, as a share of an SE, and still be rounding.
_SE_TOLERANCE = 0.1
_EFFECT_TOLERANCE = 0.25

Arm = tuple[str, float, float]


def arms_from_contrasts(contrasts: pd.DataFrame) -> pd.DataFrame:
    """From study, treatment1, treatment2, effect, se to study, treatment, mean, se."""
    by_study: dict[str, list] = {}
    for row in contrasts.itertuples():
        by_study.setdefault(row.study, []).append(row)
    arms = [
        (study, treatment, mean, np.sqrt(variance))
        for study, rows in by_study.items()
        for treatment, mean, variance in _trial_arms(study, rows)
    ]
    return pd.DataFrame(arms, columns=["study", "treatment", "mean", "se"])


def _trial_arms(study: str, rows: list) -> list[Arm]:
    if len(rows) == 1:
        # Only the sum of the two arms' variances matters.
        (row,) = rows
        return [(row.treatment2, 0.0, row.se**2 / 2), (row.treatment1, row.effect, row.se**2 / 2)]
    where = f"Trial '{study}' (rows {', '.join(str(row.Index) for row in rows[:12])})"
    pairs = [(row.treatment1, row.treatment2) for row in rows]
    shared = [name for name in pairs[0][::-1] if all(name in pair for pair in pairs)]
    arms = _against_one_arm(where, rows, shared[0]) if shared else _from_all_pairs(where, rows)
    for treatment, _, variance in arms:
        if variance <= 0:
            raise InputError(
                f"{where}: its standard errors imply a zero or negative variance for the arm "
                f"'{treatment}'. An arm's SE must be below that of every contrast it is in."
            )
    return arms


def _against_one_arm(where: str, rows: list, baseline: str) -> list[Arm]:
    shared_variance = _baseline_variance(where, rows, baseline)
    others = [
        (row.treatment1, row.effect, row.se**2 - shared_variance)
        if row.treatment2 == baseline
        else (row.treatment2, -row.effect, row.se**2 - shared_variance)
        for row in rows
    ]
    return [(baseline, 0.0, shared_variance), *others]


def _baseline_variance(where: str, rows: list, baseline: str) -> float:
    given = np.array([getattr(row, "se_baseline_arm", np.nan) for row in rows])
    given = given[~np.isnan(given)]
    if len(given):
        if np.ptp(given) > _SE_TOLERANCE * given.min():
            raise InputError(f"{where}: se_baseline_arm differs between its rows.")
        return float(np.mean(given**2))
    shares = []
    for row in rows:
        n1, n2 = getattr(row, "n1", np.nan), getattr(row, "n2", np.nan)
        shares.append(row.se**2 * (n1 if row.treatment2 == baseline else n2) / (n1 + n2))
    if np.isnan(shares).any():
        raise InputError(
            f"{where} has several contrasts that share the arm '{baseline}', so they are "
            "correlated. Give that arm's SE as se_baseline_arm, or the arm sizes as n1 and n2, "
            "or every pairwise contrast."
        )
    return float(np.mean(shares))


def _from_all_pairs(where: str, rows: list) -> list[Arm]:
    names = list(dict.fromkeys(name for row in rows for name in (row.treatment2, row.treatment1)))
    listed = sorted(sorted((row.treatment1, row.treatment2)) for row in rows)
    if len(listed) != len(names) * (len(names) - 1) // 2 or listed != sorted(
        sorted(pair) for pair in combinations(names, 2)
    ):
        raise InputError(
            f"{where} must list every pair of its arms once, or every arm against one baseline arm."
        )
    design = np.zeros((len(rows), len(names)))
    for line, row in zip(design, rows, strict=True):
        line[names.index(row.treatment1)], line[names.index(row.treatment2)] = 1, -1
    effect, se = np.array([(row.effect, row.se) for row in rows]).T
    means = np.linalg.lstsq(design, effect)[0]
    variances = np.linalg.lstsq(np.abs(design), se**2)[0]
    if (np.abs(design @ means - effect) > _EFFECT_TOLERANCE * se).any():
        raise InputError(
            f"{where}: its effects do not add up (A - B plus B - C must be A - C). "
            "Check their signs, and that ratios are given as logs."
        )
    if (np.abs(np.abs(design) @ variances / se**2 - 1) > 2 * _SE_TOLERANCE).any():
        raise InputError(f"{where}: its standard errors conflict by more than rounding explains.")
    return list(zip(names, means - means[0], variances, strict=True))
