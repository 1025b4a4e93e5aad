"""Logistic regression, in the shape that core/calibration.py reads."""

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit

from core.calibration import BIAS


def fit(examples, names=None, strength=1.0, signs=None):
    """From (signals, is true, weight). `signs` holds 1 or -1 for each signal that may count in only one direction."""
    signals, labels, weights = zip(*examples, strict=True)
    names, labels, weights = list(names or signals[0]), np.array(labels, float), np.array(weights, float)
    table = np.array([[row.get(name, 0) for name in names] for row in signals], float)
    mean, spread = table.mean(axis=0), table.std(axis=0) + 1e-9
    table = (table - mean) / spread  # so that the penalty treats them alike

    def loss(fitted):
        slopes, log_odds = fitted[:-1], table @ fitted[:-1] + fitted[-1]
        errors = weights * (expit(log_odds) - labels)
        value = weights @ (np.logaddexp(0, log_odds) - labels * log_odds) + strength * slopes @ slopes / 2
        return value, np.append(errors @ table + strength * slopes, errors.sum())

    limits = {1: (0, None), -1: (None, 0), 0: (None, None)}
    bounds = [limits[(signs or {}).get(name, 0)] for name in [*names, BIAS]]
    fitted = minimize(loss, np.zeros(len(bounds)), jac=True, bounds=bounds).x
    slopes = fitted[:-1] / spread
    found = dict(zip(names, slopes, strict=True)) | {BIAS: fitted[-1] - slopes @ mean}
    return {name: round(float(value), 3) for name, value in found.items()}
