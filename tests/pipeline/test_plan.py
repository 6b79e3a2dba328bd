import random
from dataclasses import replace

import pytest

import ccgpipe
from ccgpipe.ccg.category import atom
from ccgpipe.ccg.dependencies import Dependency
from ccgpipe.formats.shared.quotes import without_quotes
from ccgpipe.pipeline.pieces import PieceParser
from ccgpipe.pipeline.plan import SentencePlan
from ccgpipe.result.positions import Selection
from tests.pipeline.test_pipeline import assert_valid

CLAUSE = ["``", "We", "won", "the", "match", ",", "''", "she", "said", "."]


@pytest.mark.parametrize("length", [1, 2, 30, 251, 700])
@pytest.mark.parametrize("drops_quotes", [False, True])
def test_every_word_is_in_one_piece_or_is_a_quotation_mark(length, drops_quotes):
    forms = random.Random(length).choices(CLAUSE, k=length)
    plan = SentencePlan(forms, drops_quotes)
    positions = [position for piece in plan.pieces for position in piece.positions]
    assert positions == [at for at, form in enumerate(forms) if not (drops_quotes and form in ("``", "''"))]
    assert all(0 < len(piece.positions) <= 250 for piece in plan.pieces)
    assert plan._pos([piece.take(forms) for piece in plan.pieces]) == forms


def test_dependencies_go_in_and_come_back():
    words = Selection([1, 4, 5])
    inside, crossing = Dependency(4, atom("N"), 1, 1, "U", 0.5), Dependency(4, atom("N"), 2, 3)
    assert words.dependencies_in([inside, crossing]) == [Dependency(1, atom("N"), 1, 0, "U", 0.5)]
    assert words.dependencies_back(words.dependencies_in([inside])) == [inside]


@pytest.mark.parametrize("repeats", [1, 4])
def test_a_model_that_knows_no_quotation_marks_parses_the_words_between_them(monkeypatch, repeats):
    monkeypatch.setattr(PieceParser, "_drops_quotes", True)
    monkeypatch.setattr("ccgpipe.pipeline.plan.MAX_WORDS", 20)  # so that four clauses are cut into pieces
    monkeypatch.setattr("ccgpipe.pipeline.plan._PIECE_WORDS", 16)
    pipeline = ccgpipe.load(nbest=2, probabilities=True)
    quoted = pipeline.parse(CLAUSE * repeats)
    bare = pipeline.parse([word for word in CLAUSE if word not in ("``", "''")] * repeats)
    assert (quoted.status == "ok") == (repeats == 1)
    assert_valid(replace(quoted, known_dependencies=None))
    assert (quoted.pos[0], quoted.categories[6].text) == ("``", "RQU")
    assert [(each.dependencies, each.probability) for each in without_quotes(quoted).ranked] == [
        (each.dependencies, each.probability) for each in bare.ranked
    ]
    assert pipeline.parse(["``", "''"]).pos == ["``", "''"]
