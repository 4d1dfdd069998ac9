"""bm25s over one document an item, which holds all of its texts. A query's time includes its tokenizing."""

from collections import defaultdict

import bm25s
import Stemmer
from protocol import calls_a_second, cases, report, texts

stemmer = Stemmer.Stemmer("english")


def tokenize(text, **options):
    return bm25s.tokenize(text, stopwords="en", stemmer=stemmer, show_progress=False, **options)


documents = defaultdict(list)
for _, item, text in texts():
    documents[item].append(text)
names = list(documents)
retriever = bm25s.BM25()
retriever.index(tokenize([" ".join(parts) for parts in documents.values()]), show_progress=False)


def search(query):
    found, _ = retriever.retrieve(tokenize(query, return_ids=False), k=10, show_progress=False)
    return [names[item] for item in found[0]]


queries = [query["text"] for query in cases["requests"]]
report(rate=calls_a_second(search, queries), lists=[search(query) for query in queries])
