"""Logistic regression, in the shape that core/calibration.py reads."""

import numpy as np
from sklearn.linear_model import LogisticRegression

from core.calibration import BIAS


def fit(examples, names=None, strength=1.0):
    """From (signals, is true, weight). The signals are standardised, so that the penalty treats them alike."""
    signals, labels, weights = zip(*examples, strict=True)
    names = list(names or signals[0])
    table = np.array([[row.get(name, 0) for name in names] for row in signals], float)
    mean, spread = table.mean(axis=0), table.std(axis=0) + 1e-9
    fitted = LogisticRegression(C=1 / strength, max_iter=1000).fit((table - mean) / spread, labels, np.array(weights))
    slopes = fitted.coef_[0] / spread
    found = dict(zip(names, slopes, strict=True)) | {BIAS: fitted.intercept_[0] - slopes @ mean}
    return {name: round(float(value), 3) for name, value in found.items()}
