"""Choosing among the n-best parses of a problem's sentences, so that like words and phrases are read alike."""

import math
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from ccgpipe.ccg.category import Category
from ccgpipe.result import Parse

READINGS = 4  # the length of the n-best lists
LEAST_ODDS = 0.05  # of a reading against the best; no proof rests on one that is less likely
AGREEMENT = 3.0  # the worth, in log-probability, of a dependency or a word's kind that other sentences share
_MODIFIER, _ADJECTIVE, _PASSIVE = map(Category.parse, ("N/N", "S[adj]\\NP", "S[pss]\\NP"))
_FINITE = ("VBD", "VBP")
# Tags that the tagger confuses. The first wins a tie.
_TAGS = ("NNP", "JJ", "NNS", "NN", "VBG", "VBN", "NNPS", "RB", *_FINITE)
_Link = tuple[str, str, str]


class _Option(NamedTuple):
    reading: Parse
    score: float
    links: set[_Link]


def consistent(parses: Sequence[Parse]) -> list[Parse]:
    """One reading of each sentence, with the same tags for the same words."""
    return _with_shared_plurals(_with_shared_participles(_with_shared_tags(agreeing(parses))))


def agreeing(parses: Sequence[Parse]) -> list[Parse]:
    """Likely readings that agree: first with the last sentence, and then each with all the others."""
    adjectives = predicative_adjectives(parses)

    def scored(reading: Parse) -> _Option:
        words = zip(reading.words, reading.categories, strict=True)
        alike = sum(word.lower() in adjectives and category is _MODIFIER for word, category in words)
        return _Option(reading, _log_probability(reading) + AGREEMENT * alike, _links(reading))

    def worth(option: _Option, links: set[_Link]) -> float:
        return option.score + AGREEMENT * len(option.links & links)

    options = [list(map(scored, _likely(parse))) for parse in parses]
    last = max(
        options[-1], key=lambda one: one.score + sum(max(worth(o, one.links) for o in own) for own in options[:-1])
    )
    chosen = [*(max(own, key=lambda option: worth(option, last.links)) for own in options[:-1]), last]
    for place, own in enumerate(options):
        if len(own) > 1:
            others = set[_Link]().union(*(option.links for option in chosen[:place] + chosen[place + 1 :]))
            chosen[place] = max(own, key=lambda option: worth(option, others))
    return [option.reading for option in chosen]


def predicative_adjectives(parses: Sequence[Parse]) -> set[str]:
    """The words that are adjectives beyond doubt, since they follow a verb: "is kind"."""
    return {
        word.lower()
        for parse in parses
        for word, category, before in zip(parse.words[1:], parse.categories[1:], parse.pos, strict=False)
        if category is _ADJECTIVE and before.startswith(("VB", "RB", "CC"))
    }


def _likely(parse: Parse) -> list[Parse]:
    """The readings that a proof may rest on. Premises make claims, so a clause is preferred to a noun phrase."""
    least = _log_probability(parse) + math.log(LEAST_ODDS)
    likely = [reading for reading in parse.ranked if _log_probability(reading) >= least]
    return [reading for reading in likely if reading.category.target.name == "S"] or likely


def _log_probability(parse: Parse) -> float:
    if parse.probability is None:
        return 0.0
    return math.log(parse.probability) if parse.probability else -math.inf


def _links(parse: Parse) -> set[_Link]:
    words = [(token.word if token.category is _MODIFIER else token.lemma).lower() for token in parse.tokens]
    return {
        (words[link.head], f"{link.category.without_features} {link.slot}", words[link.argument])
        for link in parse.dependencies
    }


def _with_shared_tags(parses: Sequence[Parse]) -> list[Parse]:
    """Give a noun, a noun's modifier, or a verb with one same subject, the tag that it has most often."""
    parses = _with_shared_openers(parses)
    votes: dict[tuple[str, ...], Counter[str]] = defaultdict(Counter)
    uses = [[_use(parse, place) for place in range(len(parse.words))] for parse in parses]
    for parse, own in zip(parses, uses, strict=True):
        for place, (use, tag) in enumerate(zip(own, parse.pos, strict=True)):
            if use:
                votes[use][tag] += 2 if place else 1  # a first word's capital says less
    best = {use: max(tags, key=lambda tag: (tags[tag], -_TAGS.index(tag))) for use, tags in votes.items()}
    retagged = []
    for parse, own in zip(parses, uses, strict=True):
        tags = [best.get(use, tag) for use, tag in zip(own, parse.pos, strict=True)]
        retagged.append(parse if tags == list(parse.pos) else replace(parse, pos=tags))
    return retagged


def _with_shared_participles(parses: Sequence[Parse]) -> list[Parse]:
    """Read the adjective of "is protected" as a participle, if another sentence has that word as a passive."""
    uses = [list(zip(parse.words, parse.categories, parse.pos, strict=True)) for parse in parses]
    passives = {word for own in uses for word, category, _ in own if category is _PASSIVE}
    tags = [["VBN" if word in passives and kind is _ADJECTIVE else tag for word, kind, tag in own] for own in uses]
    return [
        parse if own == list(parse.pos) else replace(parse, pos=own) for parse, own in zip(parses, tags, strict=True)
    ]


def _with_shared_openers(parses: Sequence[Parse]) -> list[Parse]:
    """Tell by the other sentences what a first word is: "Tofu" is "tofu", "Tweety" a name, and "Kind" an adjective."""
    inside = {word: tag for parse in parses for word, tag in zip(parse.words[1:], parse.pos[1:], strict=True)}
    adjectives = predicative_adjectives(parses)
    names = {word for parse in parses for word, tag in zip(parse.words, parse.pos, strict=True) if tag == "NNP"}

    def retagged(parse: Parse) -> Parse:
        word, tag = parse.words[0], parse.pos[0]
        if tag == "NN" and parse.categories[0] is _MODIFIER and word.lower() in adjectives:  # kind people
            return replace(parse, pos=["JJ", *parse.pos[1:]])
        if tag.startswith("NNP") and word not in inside and inside.get(word.lower()) in ("NN", "NNS"):
            tag = inside[word.lower()]
        elif tag == "NN" and word in names and word.lower() not in inside:
            tag = "NNP"
        is_changed = tag != parse.pos[0] and parse.categories[0].is_atom
        return replace(parse, pos=[tag, *parse.pos[1:]]) if is_changed else parse

    return list(map(retagged, parses))


def _use(parse: Parse, place: int) -> tuple[str, ...]:
    """What two tokens must share to deserve one tag."""
    word, tag, category = parse.words[place], parse.pos[place], parse.categories[place]
    word = word.lower() if place == 0 and not tag.startswith("NNP") and word[1:].islower() else word
    if tag not in _TAGS:
        return ()
    if tag in _FINITE:  # "read" and "put" may be past or present
        return ("", word, *parse.words[place - 1 : place])
    if category.name == "N":
        return (word,)
    following = () if word.islower() else parse.words[place + 1 : place + 2]
    is_modifier = category.is_modifier and category.target.name == "N"
    return (word, "", *(other.lower().removesuffix("s") for other in following)) if is_modifier else ()


def _with_shared_plurals(parses: Sequence[Parse]) -> list[Parse]:
    """Read "zorps" as the plural of a "zorp" that is mentioned, whatever the tagger made of it."""
    nouns = [[token for token in parse.tokens if token.category.name == "N"] for parse in parses]
    singulars = {token.word for own in nouns for token in own if token.word.islower() and token.pos != "NNS"}
    plurals = {noun + ending: noun for noun in sorted(singulars) for ending in ("s", "es")}
    retagged = []
    for parse, own in zip(parses, nouns, strict=True):
        misread = {
            token.word: plurals[token.word.lower()]
            for token in own
            if plurals.get(token.word.lower(), token.lemma) != token.lemma
            if token.lemma.lower() not in singulars or token.lemma.lower() == token.word.lower()
            if token.word.islower() or token.word == parse.words[0]
        }
        if misread:
            tags = ["NNS" if word in misread else tag for word, tag in zip(parse.words, parse.pos, strict=True)]
            lemmas = {(word, "NNS"): lemma for word, lemma in misread.items()} | dict(parse.own_lemmas or {})
            parse = replace(parse, pos=tags, own_lemmas=lemmas)
        retagged.append(parse)
    return retagged
