"""A model's response is all that is fetched of it."""

from benchledger.evidence.inferencex.parse import Point, parse_response
from benchledger.reading.reader import Reader
from benchledger.reading.tree import Tree

READER = Reader([Point], tree=Tree(summaries={"benchmarks.json": parse_response}))
