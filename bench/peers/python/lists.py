"""implicit's ALS with 64 factors and its item kNN: training, and one top ten for a user, a visit or a cart."""

import numpy as np
from implicit.als import AlternatingLeastSquares
from implicit.nearest_neighbours import CosineRecommender
from protocol import calls_a_second, cases, items_of, job, judged, numbered, report, rows, stage
from scipy.sparse import csr_matrix
from threadpoolctl import threadpool_limits

feature = job["feature"]
# What a row of the matrix stands for.
key = {"visit": "session", "cart": "order"}.get(feature, "user")
pairs = [(row[key], row["item"]) for kind in ("reviews", "events") for row in rows(kind) if key in row]

# implicit has threads of its own, and asks for one in BLAS.
with threadpool_limits(1, "blas"), stage("ALS"):
    owners, items = numbered(owner for owner, _ in pairs), numbered(item for _, item in pairs)
    places = ([owners[owner] for owner, _ in pairs], [items[item] for _, item in pairs])
    matrix = csr_matrix((np.ones(len(pairs), np.float32), places))
    # Long histories do better with less weight on each entry.
    alpha = min(40, 400 * len(owners) / len(pairs))
    als = AlternatingLeastSquares(factors=64, regularization=30, alpha=alpha, num_threads=job["cores"], random_state=1)
    als.fit(matrix, show_progress=False)
knn = CosineRecommender(K=100, num_threads=job["cores"])
knn.fit(matrix.astype(np.float64), show_progress=False)
names = list(items)


def request(call, dtype):
    """The arguments of `recommend`. A visit or a cart is new to the model, which must fold it in."""
    is_known = call.get("user") in owners
    if is_known:
        row = matrix[owners[call["user"]]]
    else:
        known = [items[item] for item in items_of(call) if item in items]
        row = csr_matrix((np.ones(len(known)), ([0] * len(known), known)), (1, len(items)))
    return {
        "userid": owners.get(call.get("user"), 0),
        "user_items": row.astype(dtype),
        "recalculate_user": not is_known,
        "filter_already_liked_items": not call.get("includeSeen"),
    }


def measure(model, dtype):
    """Building the row is left out of the timing, and the better of one thread and all of them counts."""

    def recommend(asked):
        return model.recommend(**asked, N=10)[0]

    requests = [request(case["call"], dtype) for case in cases[feature][:5000]]
    rates = []
    for model.num_threads in (job["cores"], 1):
        with threadpool_limits(model.num_threads, "blas"):
            rates.append(calls_a_second(recommend, requests))
    with threadpool_limits(1, "blas"):
        lists = [[names[item] for item in recommend(request(case["call"], dtype))] for case in judged(feature)]
    return {"rate": max(rates), "lists": lists}


report(als=measure(als, np.float32), knn=measure(knn, np.float64))
