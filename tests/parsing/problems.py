"""Small ambiguous sentences, and models with random weights."""

import numpy as np

from ccgpipe.ccg.category import Category
from ccgpipe.result.building import build_parse
from ccgpipe.scores.batch import batch_from_probabilities
from ccgpipe.text.sentence import Sentence

NOUN_PREPOSITION, VERB_PREPOSITION = r"(NP\NP)/NP", r"((S\NP)\(S\NP))/NP"
PREPOSITION = f"{NOUN_PREPOSITION}+{VERB_PREPOSITION}+PP/NP"
VERB = r"(S[dcl]\NP)/NP+((S[dcl]\NP)/PP)/NP"
SENTENCES = [
    f"we|NP saw|{VERB} men|N with|{PREPOSITION} hats|N in|{PREPOSITION} May|N",
    f"we|NP saw|{VERB} old|N/N+N men|N and|conj dogs|N .|.",
    r"maps|N that|(NP\NP)/(S[dcl]/NP)+NP we|NP will|(S[dcl]\NP)/(S[b]\NP) sell|(S[b]\NP)/NP+S[b]\NP fell|S[dcl]\NP+N",
    rf"``|LQU Mia|N ,|, Tom|N ,|, sang|S[dcl]\NP+{VERB} ''|RQU songs|N",
    r"we|NP promised|((S[dcl]\NP)/(S[to]\NP))/NP men|N to|(S[to]\NP)/(S[b]\NP) be|(S[b]\NP)/(S[ng]\NP)"
    rf" selling|(S[ng]\NP)/NP hats|N in|{PREPOSITION} May|N",
]


def scored_words(sentence, seed=0):
    rng = np.random.default_rng(seed)
    words, options = zip(*(token.split("|") for token in sentence.split()), strict=True)
    scores = [{Category(text): rng.uniform(0.2, 1) for text in each.split("+")} for each in options]
    pos = [
        "VB" if "S[" in each[:4] else "NN" if each[0] == "N" else word
        for word, each in zip(words, options, strict=True)
    ]
    return words, pos, scores


def with_structure(scored, seed=0):
    """With random scores for heads and spans."""
    rng = np.random.default_rng(seed)
    heads, spans = (
        [-rng.uniform(0, 2, (len(words), len(words))).astype(np.float32) for words in scored.words] for _ in range(2)
    )
    return scored._replace(heads=heads, spans=spans)


def batch_with_alternatives(parses):
    """Each word has its gold category, and a preposition also has the other attachment."""
    rivals = [Category(NOUN_PREPOSITION), Category(VERB_PREPOSITION), Category("PP/NP")]
    scores = [
        [{**dict.fromkeys(rivals if category in rivals else (), 0.4), category: 0.3} for category in parse.categories]
        for parse in parses
    ]
    return batch_from_probabilities([parse.words for parse in parses], [parse.pos for parse in parses], scores)


def parses_of(parser, scored, search, widens=True):
    outputs = zip((parser.parse if widens else parser.decode)(scored, search), scored.words, strict=True)
    return [build_parse(Sentence.from_words(words), output, parser.model.grammar) for output, words in outputs]
