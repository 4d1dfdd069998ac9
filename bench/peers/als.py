"""implicit's ALS with 64 factors: training, and one user's top ten."""

import numpy as np
from implicit.als import AlternatingLeastSquares
from protocol import calls_a_second, cases, job, numbered, ratings, report, stage
from scipy.sparse import csr_matrix
from threadpoolctl import threadpool_limits

user_ids, item_ids, _ = zip(*ratings())
# implicit has threads of its own, and asks for one in BLAS.
with threadpool_limits(1, "blas"), stage("ALS"):
    users, items = numbered(user_ids), numbered(item_ids)
    places = ([users[user] for user in user_ids], [items[item] for item in item_ids])
    matrix = csr_matrix((np.ones(len(user_ids), np.float32), places))
    model = AlternatingLeastSquares(factors=64, regularization=30, alpha=40, num_threads=job["cores"], random_state=1)
    model.fit(matrix, show_progress=False)


def request(user):
    return users[user], matrix[users[user]]


def recommend(asked):
    return model.recommend(*asked, N=10)[0]


# Slicing out a user's row is left out of the timing, and the better of one thread and all of them counts.
requests = [request(user) for user in cases["users"]]
rates = []
for model.num_threads in (job["cores"], 1):
    with threadpool_limits(model.num_threads, "blas"):
        rates.append(calls_a_second(recommend, requests))
names = list(items)
report(rate=max(rates), lists=[[names[item] for item in recommend(request(case["user"]))] for case in cases["hidden"]])
