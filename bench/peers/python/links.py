"""What the ranker's features are made from: sparse links between items, EASE, and each item's popularity."""

import numpy as np
import polars as pl
from protocol import job
from scipy.linalg import lapack
from scipy.sparse import csr_matrix, diags
from sparse_dot_topn import sp_matmul_topn

NEIGHBOURS = 100
STEPS = 4
# EASE inverts a dense matrix, so a larger catalogue has the sparse links alone.
MOST_EASE_ITEMS = 10_000
EASE_PENALTY = 5
# In days.
LINK_HALF_LIFE = 90
HALF_LIVES = (3, 14, 60, np.inf)


def matrix(rows, columns, weights, shape):
    values = np.broadcast_to(np.asarray(weights, np.float32), len(rows))
    return csr_matrix((values, (np.asarray(rows), np.asarray(columns))), shape)


def strongest(left, right, count):
    """The product, with the largest entries of each row."""
    return sp_matmul_topn(left.tocsr(), right.tocsr(), count, n_threads=job["cores"])


def scaled(links, power):
    return diags(np.maximum(np.ravel(links.sum(1)), 1e-9) ** -power).astype(np.float32) @ links


def baskets_of(events, key, size):
    """A row for each visit or order, in which large and old ones weigh less."""
    rows = events.drop_nulls(key).unique([key, "item"])
    weight = pl.len().over(key) ** -0.5 * 0.5 ** (pl.col("age") / LINK_HALF_LIFE)
    rows = rows.select(key, "item", weight=weight)
    return matrix(rows[key], rows["item"], rows["weight"], (rows[key].max() + 1, size))


def cosine(baskets):
    columns = (baskets @ diags(np.maximum(np.ravel(baskets.power(2).sum(0)), 1e-9) ** -0.5)).astype(np.float32)
    links = strongest(columns.T, columns, NEIGHBOURS + 1)
    return links - diags(links.diagonal())


def ease(baskets):
    gram = (baskets.T @ baskets).toarray(order="F")
    gram[np.diag_indices_from(gram)] += EASE_PENALTY
    upper, _ = lapack.spotri(lapack.spotrf(gram, overwrite_a=True)[0], overwrite_c=True)
    weights = (upper + upper.T) / -np.diag(upper)
    np.fill_diagonal(weights, 0)
    return np.ascontiguousarray(weights)


def visit_links(events, size):
    """The next view; later and earlier views by 1 / distance; the cosine over visits; and a second hop."""
    visits = events.drop_nulls("session").sort("session", maintain_order=True)
    session, item = visits["session"].to_numpy(), visits["item"].to_numpy()
    recency = 0.5 ** (visits["age"].to_numpy() / LINK_HALF_LIFE)

    def ahead(steps):
        same = (session[steps:] == session[:-steps]) & (item[steps:] != item[:-steps])
        return matrix(item[:-steps][same], item[steps:][same], recency[steps:][same] / steps, (size, size))

    following = ahead(1)
    later = following + sum(ahead(steps) for steps in range(2, STEPS + 1))
    either = scaled(later + later.T, 1)
    return {
        "near": cosine(baskets_of(visits, "session", size)),
        "next": scaled(following, 0.5),
        "later": scaled(later, 0.5),
        "earlier": scaled(later.T, 0.5),
        "hop": strongest(either, either, NEIGHBOURS),
    }


def order_links(events, size):
    baskets = baskets_of(events, "order", size)
    links = {"near": cosine(baskets)}
    if size <= MOST_EASE_ITEMS:
        links["ease"] = ease(baskets)
    return links


def item_features(events, key, size):
    """Popularity at four half-lives, and the share of an item's rows that repeat it for a visit or a customer."""
    item, age = events["item"].to_numpy(), events["age"].to_numpy()
    popularity = [np.bincount(item, 0.5 ** (age / days), size) for days in HALF_LIVES]
    owned = events.drop_nulls(key)
    rows, owners = (np.bincount(each["item"], minlength=size) for each in (owned, owned.unique([key, "item"])))
    shares = [each / each.sum() for each in popularity]
    return np.column_stack([*shares, (rows - owners) / (rows + 5)]).astype(np.float32)
