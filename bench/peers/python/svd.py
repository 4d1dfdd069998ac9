"""Surprise's SVD with 16 factors: tuning, and batch predictions."""

import gc
import multiprocessing

from protocol import calls_a_second, cases, job, ratings, report, stage
from surprise import SVD, Dataset, Reader, accuracy
from surprise.model_selection import train_test_split

GRID = [(epochs, penalty) for epochs in (50, 20) for penalty in (0.02, 0.1, 0.3)]
UNTUNED = (20, 0.1)


def svd(epochs, penalty):
    return SVD(n_factors=16, n_epochs=epochs, reg_all=penalty, random_state=1)


def validation_error(settings):
    return accuracy.mse(svd(*settings).fit(training).test(held), verbose=False)


with stage("reading"):
    rows = [(*row, None) for row in ratings()]
data = Dataset(Reader(rating_scale=(min(row[2] for row in rows), max(row[2] for row in rows))))
data.raw_ratings = rows

settings = UNTUNED
if job["tune"]:
    with stage("tuning"):
        training, held = train_test_split(data, test_size=0.1, random_state=1)
        # Forked workers share the ratings, which GridSearchCV would pickle for every fit.
        with multiprocessing.get_context("fork").Pool(job["cores"]) as pool:
            _, settings = min(zip(pool.map(validation_error, GRID, chunksize=1), GRID))
with stage("trainset"):
    everything = data.construct_trainset(rows)
gc.freeze()
with stage("fit"):
    model = svd(*settings).fit(everything)

pairs = [(pair["user"], pair["item"], 0) for pair in cases["pairs"]]
batches = [pairs[first : first + job["batch"]] for first in range(0, len(pairs), job["batch"])]
report(
    rate=calls_a_second(model.test, batches),
    ratings=[model.predict(case["user"], case["item"]).est for case in cases["ratings"]],
)
