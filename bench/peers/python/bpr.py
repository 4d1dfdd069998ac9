"""Trains Cornac's BPR with 64 factors, and saves it for Cornac's server."""

from cornac.data import Dataset
from cornac.models import BPR
from protocol import job, judged, ratings, report

MOST_CASES = 1000

training = Dataset.from_uir(ratings())
model = BPR(k=64, max_iter=50, learning_rate=0.05, lambda_reg=0.01).fit(training)
report(
    model=model.save(job["scratch"], save_trainset=True),
    lists=[
        model.recommend(case["call"]["user"], k=10, remove_seen=True, train_set=training)
        for case in judged("top10", MOST_CASES)
    ],
)
