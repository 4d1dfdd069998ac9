"""Item vectors for each domain from PPMI and a randomised SVD, and hnswlib indexes of items and of reviews."""

from collections import defaultdict

import hnswlib
import numpy as np
from protocol import job, numbered, report, stage, texts
from scipy.sparse import csr_matrix
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.utils.extmath import randomized_svd


def ppmi(counts):
    counts = counts.tocoo()
    of_items, of_words = np.ravel(counts.sum(1)), np.ravel(counts.sum(0)) ** 0.75
    counts.data = np.log(counts.data * of_words.sum() / (of_items[counts.row] * of_words[counts.col])).clip(0)
    counts.eliminate_zeros()
    return counts.tocsr()


def index(vectors, space):
    graph = hnswlib.Index(space, vectors.shape[1])
    graph.init_index(len(vectors), M=16, ef_construction=48)
    graph.add_items(vectors, num_threads=job["cores"])


domains = defaultdict(list)
for domain, item, text in texts():
    domains[domain].append((item, text))

for domain, documents in domains.items():
    with stage("PPMI and SVD"):
        items = numbered(item for item, _ in documents)
        words = CountVectorizer(binary=True, min_df=2, dtype=np.float32).fit_transform(text for _, text in documents)
        places = ([items[item] for item, _ in documents], np.arange(len(documents)))
        weights = ppmi(csr_matrix((np.ones(len(documents), np.float32), places)) @ words)
        left, values, right = randomized_svd(weights, min(96, *weights.shape), n_iter=2, random_state=1)
    with stage("hnswlib"):
        index(left * values, "cosine")
        # In the place of TransRev's review vectors: as wide, and each distinct one once.
        if domain == "review":
            index(np.unique(words @ right[:16].T, axis=0), "l2")
report()
