"""Usage: intervals_ppi.py LABELS.npz CHECKS  Prints ppi_py's 95% interval for each trial."""

import json
import sys

import numpy as np
from ppi_py import ppi_mean_ci

trials, checks = np.load(sys.argv[1]), int(sys.argv[2])
ends = []
# The answers are independent, so the first of them are a random sample.
for passed, labels in zip(trials["passed"] * 1.0, trials["labels"] * 1.0, strict=True):
    low, high = ppi_mean_ci(passed[:checks], labels[:checks], labels[checks:], alpha=0.05)
    ends.append([float(low[0]), float(high[0])])
print(json.dumps(ends))
