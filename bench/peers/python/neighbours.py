"""A bare hnswlib query for an item's ten nearest among Revector's vectors, at the least ef with a recall of 0.99."""

import hnswlib
import numpy as np
from protocol import calls_a_second, job, report

RECALL = 0.99
EFS = (11, 16, 24, 32, 48, 64, 96, 128, 192, 256, 384, 512, 1024, 2048)
# Cosines closer than this count as equal.
TIE = 1e-5

vectors = np.fromfile(job["file"], np.float32).reshape(-1, job["dimensions"])
queries = vectors[: job["queries"]]
# Equal vectors ruin the graph, so each is added once, and stands for all of its items.
distinct, copies = np.unique(vectors, axis=0, return_counts=True)
order = np.random.default_rng(1).permutation(len(distinct))
graph = hnswlib.Index("ip", job["dimensions"])
graph.init_index(len(distinct), M=16, ef_construction=100)
graph.add_items(distinct[order], order, num_threads=job["cores"])

# The nearest of all is the item itself, so eleven are asked for.
count = min(11, len(distinct))
tenth = [float(np.partition(vectors @ query, -count)[-count]) for query in queries]


def nearest(query):
    return graph.knn_query(query, k=count, num_threads=1)


def recall_of(query, least):
    found = nearest(query)[0][0]
    return (min(count, copies[found][distinct[found] @ query >= least - TIE].sum()) - 1) / (count - 1)


for ef in EFS:
    graph.set_ef(ef)
    recall = np.mean([recall_of(query, least) for query, least in zip(queries, tenth)])
    if recall >= RECALL:
        break
report(rate=calls_a_second(nearest, list(vectors[:20000])), recall=float(recall), ef=ef, tenth=tenth)
