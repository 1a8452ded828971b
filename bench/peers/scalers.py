"""Times scikit-learn's scalers on the shapes of bench/scalers.cpp. Prints the best of three runs."""

import timeit
from functools import partial

import numpy as np
from sklearn.preprocessing import MinMaxScaler, RobustScaler, StandardScaler

for scaler in (MinMaxScaler(), StandardScaler(), RobustScaler()):
    for row_major in (False, True):
        for shape in ((1000, 20), (1_000_000, 10), (50_000, 200), (200, 50_000)):
            table = np.random.default_rng(1).random(shape)
            run = partial(scaler.fit_transform, table if row_major else np.asfortranarray(table))
            seconds = min(timeit.repeat(run, number=1, repeat=3))
            print(
                f"{type(scaler).__name__} {shape} row_major={row_major}: {seconds * 1000:.2f} ms", flush=True
            )
