"""Item links or EASE, then a LightGBM ranker, for each list that the events can teach.

Links are learned up to a cut-off, and the ranker from what came after it. The links are then learned again from all
events. A case is a table of its history's items, with how many steps and days back each is.
"""

from functools import cache

import lightgbm
import numpy as np
import polars as pl
from links import item_features, matrix, order_links, strongest, visit_links
from protocol import folder, items_of, job, judged, report, stage
from scipy.sparse import identity

MOST_EXAMPLES = 10_000
CANDIDATES = 100
# The share of the wrong candidates that the ranker learns from.
NEGATIVES = 0.3
POPULAR = 20
TREES = 100
SETTINGS = {"objective": "lambdarank", "num_leaves": 15, "max_bin": 63, "min_data_in_leaf": 100, "verbose": -1}
# Where the ranker's examples begin and end, as shares of the events. Customers are few, so they are asked twice.
PERIODS = {"visit": [(0.9, 1)], "cart": [(0.9, 1)], "customer": [(0.8, 0.9), (0.9, 1)]}
# How many examples are drawn from each visit, order or customer.
DRAWS = {"visit": 1, "cart": 4, "customer": 1}
# Undated events count as spread over this many days.
UNDATED_DAYS = 100

with stage("reading"):
    ids = ["item", "user", "session", "order"]
    text = pl.read_ndjson(folder / "events.jsonl", schema=dict.fromkeys([*ids, "time"], pl.String))
    day = pl.col("time").str.to_datetime(time_zone="UTC").dt.epoch("s") / 86400
    events = text.select(
        pl.col(ids).rank("dense").cast(pl.Int32) - 1,
        day=day if text["time"].null_count() == 0 else pl.int_range(pl.len()) / pl.len() * UNDATED_DAYS,
    ).sort("day", maintain_order=True)
    names = text["item"].unique().sort().to_list()
size = len(names)
random = np.random.default_rng(1)


@cache
def before(share):
    return events.head(int(share * len(events))).with_columns(age=pl.col("day").max() - pl.col("day"))


@cache
def learned(links, share):
    return links(before(share), size)


def model_of(task, share):
    links, key = (visit_links, "session") if task == "visit" else (order_links, "user")
    return learned(links, share), item_features(before(share), key, size)


def orders_of(users, share):
    """The histories of customers, given as a table of case and user."""
    rows = before(share).drop_nulls("order").join(users, on="user")
    return rows.select("case", "item", "age", steps=pl.col("day").rank("dense", descending=True).over("case") - 1)


def examples(task, start, end):
    """Histories and their right answers, from the events of a period."""
    key = {"visit": "session", "cart": "order", "customer": "user"}[task]
    rows = before(end).slice(len(before(start))).drop_nulls([key, "session" if task == "visit" else "order"])
    if task == "customer":
        rows = rows.filter(pl.col("order") == pl.col("order").first().over(key))
    else:
        rows = rows.filter(pl.len().over(key) > 1)
    owners = rows.select(key).unique(maintain_order=True)
    owners = pl.concat([owners] * DRAWS[task]).tail(MOST_EXAMPLES).with_row_index("case")
    rows = rows.join(owners, on=key, maintain_order="left")
    if task == "customer":
        return orders_of(owners, start), rows
    # One step of each visit, or one item of each order, is asked for.
    first, place = int(task == "visit"), pl.int_range(pl.len()).over("case")
    draw = pl.lit(pl.Series(random.random(len(owners)))).gather(pl.col("case"))
    asked = first + (draw * (pl.len().over("case") - first)).cast(pl.Int64)
    rows = rows.with_columns(steps=asked - place - 1, age=0)
    given = pl.col("steps") >= 0 if task == "visit" else pl.col("steps") != -1
    return rows.filter(given), rows.filter(pl.col("steps") == -1)


def weightings(task, history, count):
    steps, age = history["steps"].to_numpy().astype(float), history["age"].to_numpy()
    weights = {
        "visit": lambda: [0.6**steps, steps == 0, 1],
        "cart": lambda: [1],
        "customer": lambda: [0.5 ** (age / 90), steps == 0, 1, 0.7**steps, 0.5 ** (age / 20)],
    }[task]()
    return [matrix(history["case"], history["item"], each, (count, size)) for each in weights]


def candidates_of(task, histories, model):
    """The case and item of each candidate, by case: linked items, the history's own, and the most popular."""
    links, items = model
    count = histories[0].shape[0]
    popular = np.argsort(-items[:, 1])[:POPULAR]
    if "ease" in links:
        best = np.argpartition(histories[0] @ links["ease"], -min(size, CANDIDATES))[:, -CANDIDATES:]
        found = matrix(np.repeat(np.arange(count), best.shape[1]), best.ravel(), 1, (count, size))
    else:
        found = strongest(histories[0], links["near"] + links.get("hop", 0), CANDIDATES)
    found += matrix(np.repeat(np.arange(count), len(popular)), np.tile(popular, count), 1, found.shape)
    if task == "cart":
        return (found - found.multiply(histories[0] > 0)).nonzero()
    return (found + strongest(histories[0], identity(size, np.float32), CANDIDATES)).nonzero()


def features_of(histories, model, case, item):
    links, items = model
    sums = [*histories, *(history @ table for history in histories[:3] for table in links.values())]
    lengths = [np.ravel(history.sum(1))[case] for history in histories]
    columns = [np.ravel(each[case, item]) for each in sums]
    # Beside each of the first sums, its share of the case's best.
    starts, group = np.unique(case, return_index=True, return_inverse=True)[1:]
    firsts = columns[len(histories) : len(histories) + len(links)]
    columns += [each / np.maximum(np.maximum.reduceat(each, starts), 1e-9)[group] for each in firsts] + lengths
    return np.column_stack([*columns, items[item]]).astype(np.float32)


def train(task):
    features, labels, groups = [], [], []
    for start, end in PERIODS[task]:
        with stage("links"):
            model = model_of(task, start)
        with stage("features"):
            history, answers = examples(task, start, end)
            shape = (answers["case"].max() + 1, size)
            histories = weightings(task, history, shape[0])
            case, item = candidates_of(task, histories, model)
            is_right = np.ravel(matrix(answers["case"], answers["item"], 1, shape)[case, item]) > 0
            teaches = np.bincount(case, is_right)[case] > 0
            kept = teaches & (is_right | (random.random(len(case)) < NEGATIVES))
            features.append(features_of(histories, model, case, item)[kept])
            labels.append(is_right[kept])
            groups.append(np.unique(case[kept], return_counts=True)[1])
    with stage("LightGBM"):
        data = lightgbm.Dataset(np.vstack(features), np.concatenate(labels), group=np.concatenate(groups))
        ranker = lightgbm.train({**SETTINGS, "num_threads": job["cores"], "seed": 1}, data, TREES)
    with stage("links"):
        return ranker, model_of(task, 1)


def answer(task, calls, ranker, model):
    if task == "customer":
        numbers = dict(zip(*(text["user"].drop_nulls().unique().sort(), range(len(text)))))
        users = pl.DataFrame({"user": [numbers.get(call["user"]) for call in calls]}, {"user": pl.Int32})
        history = orders_of(users.with_row_index("case"), 1)
    else:
        numbers = {name: number for number, name in enumerate(names)}
        rows = [
            (case, numbers[item], steps, 0)
            for case, call in enumerate(calls)
            for steps, item in enumerate(reversed(items_of(call)))
            if item in numbers
        ]
        history = pl.DataFrame(rows, ["case", "item", "steps", "age"], orient="row")
    histories = weightings(task, history, len(calls))
    case, item = candidates_of(task, histories, model)
    ranked = item[np.lexsort((-ranker.predict(features_of(histories, model, case, item)), case))]
    lists = np.split(ranked, np.searchsorted(case, np.arange(1, len(calls))))
    return {"lists": [[names[item] for item in each[:10]] for each in lists]}


asked = {task: [case["call"] for case in judged(task)] for task in PERIODS}
report(**{task: answer(task, calls, *train(task)) for task, calls in asked.items() if calls})
