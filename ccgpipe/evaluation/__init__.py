"""Scoring parsers by their dependencies, and taggers by their tags and spans."""

from ccgpipe.evaluation.matches import Matches
from ccgpipe.evaluation.parses import Counts, Scores, score_parses
from ccgpipe.evaluation.significance import Significance, paired_test
from ccgpipe.evaluation.systems import evaluate
from ccgpipe.evaluation.tags import TagScores, score_tags

__all__ = [
    "Counts",
    "Matches",
    "Scores",
    "Significance",
    "TagScores",
    "evaluate",
    "paired_test",
    "score_parses",
    "score_tags",
]
