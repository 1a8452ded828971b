"""Times each selector, function and parameter at a usual size, and at ten times the rows and the columns.

Usage: sizes.py [PATTERN], where PATTERN is a regular expression that picks the jobs to run.

Each call is timed as a whole, and so is the part that it spends in the C++ library. Either is flagged if
it grows more than twice as fast as its work must. Times are CPU times on one thread.
"""

import os
import re
import sys
import time
from collections.abc import Callable
from importlib import import_module
from typing import Any

import numpy as np

import relieve
from relieve import _core

SIZES = ((2_000, 50), (20_000, 50), (2_000, 500))
TOLERANCE = 2
NEGLIGIBLE_SECONDS = 0.1

# For the powers of the rows and the columns that their work grows with, the calls. The default method and the
# scan compare pairs of columns, and Relief and validation's model compare pairs of rows.
JOBS = {
    (1, 1): """
        MIM(10).fit(X, y); MRMR(10).fit(X, y); MRMRQuotient(10).fit(X, y); JMI(10).fit(X, y)
        JMIM(10).fit(X, y); CMIM(10).fit(X, y); DISR(10).fit(X, y); MRMR().fit(X, y)
        MRMR("significance").fit(X, y)
        MRMR("elbow").fit(X, y); MRMR(10, n_bins=32, binning="uniform", mi_estimator="plugin").fit(X, amounts)
        MRMR(2, mi_estimator="neighbors").fit(X, y); MRMR(10, forced=[9], excluded=[1]).fit(X, y)
        MRMR(10).fit(X, y, covariates=X[:, 8:10]); MRMR(10).fit(words, y); MRMR(10).fit_transform(frame, y)
        MRMR(10).fit_transform(polars_frame, y); MRMR(10, categorical_threshold=5).fit(X, y)
        ReliefF(max_samples=100).fit(X, y); ReliefF(max_samples=500).fit(words, y); stability(X, y, "mrmr")
        mutual_information(X, y); mutual_information(X, y, mi_estimator="neighbors")
        scale(X); scale(X, "zscore"); scale(X, "robust"); interactions(X, y, against=[0])""",
    (1, 2): """
        Select().fit(X, y); Select().fit(X, amounts); Select().fit(X, many); Select().fit(X, survival)
        Select().fit(frame, y); Select("compact").fit(X, y); Select("false_discovery").fit(X, y)
        Select(0.2).fit(X, y); Select("elbow").fit(X, y); Select(all_pairs=True).fit(X, y)
        Select(max_samples=1000).fit(X, y); Select(budget=5).fit(X, y)
        Select(independent_rows=True).fit(X, y)
        Select().fit(X, y, groups=groups); Select().fit(X, y, times=times)
        Select().fit(X, y, covariates=X[:, 8:10]); rank(X, y); stability(X, y, subsamples=10); report(X, y)
        interactions(X, y); interactions(X, amounts, top=1000); mutual_information_matrix(X)""",
    (1, 3): "interactions(X, y, triples=True)",
    (2, 1): """
        ReliefF().fit(X, y); ReliefF().fit(X, amounts); ReliefF(n_neighbors=50, sigma=5).fit(X, y)
        ReliefF(metric="euclidean").fit(X, y); ReliefF(metric="chebyshev").fit(X, y)
        ReliefF(scaling="robust", outliers="keep", priors="uniform").fit(X, y); ReliefF(n_rounds=3).fit(X, y)
        ReliefF("significance").fit(X, y); ReliefF("compact").fit(X, y); TuRF(ReliefF()).fit(X, y)
        SURF().fit(X, y); SURFstar().fit(X, y); MultiSURF().fit(X, y); MultiSURFstar().fit(X, y)""",
    (2, 2): "validate(X, y); Select().fit(words, y)",
}


def tables(rows: int, columns: int) -> dict[str, Any]:
    """Five columns matter. `words` has `columns` cells a row, from a vocabulary that grows with the rows."""
    random = np.random.default_rng(1)
    X = random.normal(size=(rows, columns))
    amounts = X[:, :5].sum(axis=1) + random.normal(size=rows)
    cells = (np.arange(rows * columns) // columns, random.integers(rows * columns // 20, size=rows * columns))
    named = {f"x{j}": X[:, j].copy() for j in range(columns)} | {"town": random.choice(list("abcde"), rows)}
    return {
        "X": X,
        "y": amounts > 0,
        "amounts": amounts,
        "many": (4 * amounts).astype(int) % 26,
        "survival": np.array([(random.random() < 0.7, end) for end in np.exp(amounts)], dtype="?,f8"),
        "groups": np.arange(rows) // 4,
        "times": random.permutation(rows),
        "words": import_module("scipy.sparse").csr_array((np.ones(rows * columns), cells)),
        "frame": import_module("pandas").DataFrame(named),
        "polars_frame": import_module("polars").DataFrame(named),
    }


class LibraryClock:
    """Adds up the time that is spent in the extension module's functions."""

    def __init__(self) -> None:
        self.seconds = 0.0
        for name, function in vars(_core).items():
            if callable(function) and not isinstance(function, type):
                setattr(_core, name, self.timed(function))

    def timed(self, function: Callable[..., Any]) -> Callable[..., Any]:
        def call(*arguments: Any) -> Any:
            start = time.process_time()
            result = function(*arguments)
            self.seconds += time.process_time() - start
            return result

        return call

    def seconds_of(self, job: str, data: dict[str, Any]) -> tuple[float, float]:
        """In the library, and in all."""
        self.seconds, start = 0.0, time.process_time()
        eval(job, vars(relieve) | data)
        return self.seconds, time.process_time() - start


def main(pattern: str = "") -> None:
    os.environ["OMP_NUM_THREADS"] = "1"
    clock = LibraryClock()
    sized = [tables(*size) for size in SIZES]
    print("Seconds in the library, and in all, at", ", ".join(f"{rows:,} x {cols}" for rows, cols in SIZES))
    for powers, jobs in JOBS.items():
        for job in filter(re.compile(pattern).search, re.split(r"\s*[;\n]\s*", jobs.strip())):
            clock.seconds_of(job, sized[0])  # the first call imports what it needs
            usual, *larger = times = np.array([clock.seconds_of(job, data) for data in sized])
            flags = [
                f"  <- grows {max(seconds / usual):.0f} times with the {name}"
                for name, seconds, power in zip(("rows", "columns"), larger, powers, strict=True)
                if np.any((seconds > NEGLIGIBLE_SECONDS) & (seconds > TOLERANCE * 10**power * usual))
            ]
            print(*(f"{inside:8.4f} {whole:7.4f} " for inside, whole in times), job, *flags, flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:2])
