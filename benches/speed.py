"""The CPU seconds of mlconfound's partial confounder test on a CSV of outcome, group and prediction: speed.py numeric|binary < FILE."""

import io
import sys
import time

import pandas as pd
from mlconfound.stats import partial_confound_test


def seconds(csv: str, binary: bool, permutations: int) -> float:
    start = time.process_time()
    table = pd.read_csv(io.StringIO(csv))
    partial_confound_test(
        table.outcome.values,
        table.prediction.values,
        table.group.values,
        cat_y=binary,
        cat_yhat=binary,
        cat_c=binary,
        num_perms=permutations,
        mcmc_steps=50,
        cond_dist_method="gam",
        random_state=1,
        progress=False,
        n_jobs=1,
    )
    return time.process_time() - start


if __name__ == "__main__":
    csv, binary = sys.stdin.read(), sys.argv[1] == "binary"
    seconds(csv, binary, 10)  # The peer gets its warm-up too.
    print(seconds(csv, binary, 1000))
