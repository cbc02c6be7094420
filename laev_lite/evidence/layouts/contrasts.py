"""Turn a trial's contrasts into pseudo-arms that have the same differences and covariance."""

import math
from itertools import groupby

import numpy as np

from ...core.errors import InputError
from ...core.scales import Floats
from .effect_scale import is_baseline
from .records import Record, trial_named

# How far a multi-arm trial's figures may disagree, as a share of an SE, and still be rounding.
_SE_TOLERANCE = 0.1
_EFFECT_TOLERANCE = 0.25
# Half a unit in the last place of a printed ratio, and of its log to three decimals.
_RATIO_ROUNDING, _LOG_ROUNDING = 0.005, 0.0005

Arm = tuple[str, float, float]
Pair = tuple[str, str]


def as_pairs(records: list[Record]) -> list[Record]:
    """One trial's records, each as treatment1 against treatment2."""
    shape = records[0].form.shape
    if shape == "long":
        return _against_baseline_row(records)
    return _against_first_arms(records) if shape == "wide" else records


def _against_baseline_row(arms: list[Record]) -> list[Record]:
    blank = [arm for arm in arms if is_baseline(arm)]
    if len(blank) != 1 or len(arms) == 1:
        raise InputError(
            f"{trial_named(arms)} needs one baseline arm, with no "
            f"'{arms[0].places['effect'].column}', and other arms that have one. "
            f"Of its {len(arms)} arms, {len(blank)} have none."
        )
    return [_paired(arm, blank[0]) for arm in arms if arm is not blank[0]]


def _against_first_arms(records: list[Record]) -> list[Record]:
    contrasts = []
    for _, (baseline, *others) in groupby(records, key=lambda record: record.row):
        if not others:
            raise InputError(f"{trial_named([baseline])} has only its baseline arm.")
        if not baseline.lacks("effect") and baseline.numbers["effect"] != 0:
            raise baseline.places["effect"].error("in a row of contrasts this must be 0 or empty")
        contrasts += [_paired(arm, baseline) for arm in others]
    return contrasts


def _paired(arm: Record, baseline: Record) -> Record:
    labels = {
        "study": arm.labels["study"],
        "treatment1": arm.labels["treatment"],
        "treatment2": baseline.labels["treatment"],
    }
    contrast = Record(arm.row, arm.form, labels, dict(arm.places), dict(arm.numbers))
    borrowed = [(arm, "n", "n1"), (baseline, "n", "n2"), (baseline, "se", "se_baseline_arm")]
    borrowed += [(baseline, name, name) for name in ("se_baseline_arm", "variance_baseline_arm")]
    for record, theirs, ours in borrowed:
        if not record.lacks(theirs) and (theirs != "se" or record.numbers[theirs] != 0):
            contrast.numbers[ours] = record.numbers[theirs]
            contrast.places[ours] = record.places[theirs]
    return contrast


def pseudo_arms(rows: list[Record]) -> list[Arm]:
    """The treatment, mean and variance of each arm, from one trial's pairs."""
    pairs = [(row.labels["treatment1"], row.labels["treatment2"]) for row in rows]
    if len(rows) == 1:
        # Only the sum of the two arms' variances matters.
        (first, second), numbers = pairs[0], rows[0].numbers
        half = numbers["se"] ** 2 / 2
        return [(second, 0.0, half), (first, numbers["effect"], half)]
    where = trial_named(rows)
    shared = [name for name in pairs[0][::-1] if all(name in pair for pair in pairs)]
    arms = _against_one_arm(rows, pairs, shared[0]) if shared else _from_all_pairs(rows, pairs)
    for treatment, _, variance in arms:
        if variance <= 0:
            raise InputError(
                f"{where}: its standard errors imply a zero or negative variance for the arm "
                f"'{treatment}'. An arm's SE must be below that of every contrast it is in."
            )
    return arms


def _figures(rows: list[Record], *names: str) -> Floats:
    return np.array([[row.numbers.get(name, math.nan) for row in rows] for name in names])


def _against_one_arm(rows: list[Record], pairs: list[Pair], baseline: str) -> list[Arm]:
    is_second = np.array([second == baseline for _, second in pairs])
    shared_variance = _baseline_variance(rows, baseline, is_second)
    names = [first if second == baseline else second for first, second in pairs]
    effect, se = _figures(rows, "effect", "se")
    means = np.where(is_second, effect, -effect)
    others = list(zip(names, means, se**2 - shared_variance, strict=True))
    if len(set(others)) < len(others):
        raise InputError(f"{trial_named(rows)} lists the same contrast twice.")
    return [(baseline, 0.0, shared_variance), *others]


def _baseline_variance(rows: list[Record], baseline: str, is_second: np.ndarray) -> float:
    where = trial_named(rows)
    own_se, variance = _figures(rows, "se_baseline_arm", "variance_baseline_arm")
    given = np.where(np.isnan(variance), own_se, np.sqrt(variance))
    if len(given := given[~np.isnan(given)]):
        if np.ptp(given) > _SE_TOLERANCE * given.min():
            raise InputError(f"{where}: se_baseline_arm differs between its rows.")
        return float(np.mean(given**2))
    se, n1, n2 = _figures(rows, "se", "n1", "n2")
    if np.isnan(n1 + n2).any():
        raise InputError(
            f"{where} has several contrasts that share the arm '{baseline}', so they are "
            "correlated. Give that arm's SE (as se_baseline_arm, or in gemtc's layout on its own "
            "row), its variance (V[] in BUGS), the arm sizes (n1 and n2) or every pair."
        )
    size = np.where(is_second, n2, n1)
    if np.ptp(size) > 0:
        raise InputError(
            f"{where}: the size of the arm '{baseline}' differs between its rows. "
            "Give a shared arm its whole size, and separate trials their own names."
        )
    return float(np.mean(se**2 * (1 - size / (n1 + n2))))


def _from_all_pairs(rows: list[Record], pairs: list[Pair]) -> list[Arm]:
    where = trial_named(rows)
    names = list(dict.fromkeys(name for pair in pairs for name in pair[::-1]))
    distinct = {frozenset(pair) for pair in pairs if pair[0] != pair[1]}
    if not len(distinct) == len(pairs) == math.comb(len(names), 2):
        raise InputError(
            f"{where} must list every pair of its arms once, or every arm against one baseline arm."
        )
    design = np.zeros((len(rows), len(names)))
    for line, (first, second) in zip(design, pairs, strict=True):
        line[names.index(first)], line[names.index(second)] = 1, -1
    effect, se, se_error = np.nan_to_num(_figures(rows, "effect", "se", "se_error"))
    means = np.linalg.lstsq(design, effect)[0]
    variances = np.linalg.lstsq(np.abs(design), se**2)[0]
    rounding = max(map(_rounding_of, effect))
    if (np.abs(design @ means - effect) > _EFFECT_TOLERANCE * se + rounding).any():
        raise InputError(
            f"{where}: its effects do not add up (A - B plus B - C must be A - C). "
            "Check their signs, and that ratios are given as logs."
        )
    misfit = np.abs(np.abs(design) @ variances / se**2 - 1)
    if misfit.max() > 2 * (_SE_TOLERANCE + max(se_error / se)):
        raise InputError(f"{where}: its standard errors conflict by more than rounding explains.")
    return list(zip(names, means - means[0], variances, strict=True))


def _rounding_of(effect: float) -> float:
    """How far an effect may be out if it is the log of a ratio that was printed to two decimals."""
    ratio = round(math.exp(min(effect, 0)), 2)
    is_such_a_log = ratio > 0 and abs(math.log(ratio) - effect) <= _LOG_ROUNDING
    return _RATIO_ROUNDING / ratio if is_such_a_log else 0.0
