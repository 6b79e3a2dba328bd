"""Data augmentation for the supertagger: orders, headlines, lists and labels, rewritten from real derivations."""

from collections.abc import Callable, Iterator, Sequence
from random import Random
from typing import NamedTuple

from ccgpipe.ccg.category import Category, atom
from ccgpipe.ccg.derivation import Derivation, fold
from ccgpipe.ccg.rules import Rule, Step
from ccgpipe.parsing.training.gold import canonical_steps
from ccgpipe.result import Parse
from ccgpipe.result.parse import OK
from ccgpipe.text.lemmas import lemmatise

_CLAUSE, _FINITE, _ORDER, _NP = map(Category.parse, ("S[dcl]", r"S[dcl]\NP", r"S[b]\NP", "NP"))
_VERB_PHRASES = {_FINITE, _ORDER, Category.parse(r"S[pt]\NP"), Category.parse(r"S[ng]\NP")}
_ARTICLES = ("a", "an", "the")
_NEED_ARTICLE = {"few", "lot", "little", "bit", "couple", "number", "same", "other", "one", "most", "way", "rest"}
_AUXILIARIES = {"be", "have", "do"}
_NEVER_ORDERED = {"seem", "appear", "want", "need", "say", "mean", "become", "include", "tend", "happen", "know"}
_NOUNS = ("NN", "NNS", "NNP", "NNPS")
_LONGEST_PHRASE = 14
_LONGEST_CONJUNCT = 5
_LONGEST_SENTENCE = 25
_LONGEST_MINOR_WORD = 3


class _Phrase(NamedTuple):
    """Words with their POS tags, and their derivation's steps, whose features need not be exact."""

    words: list[str]
    pos: list[str]
    steps: list[Step]


class _Source(NamedTuple):
    """A constituent of a parse."""

    parse: Parse
    node: Derivation


_Forms = dict[int, tuple[str, str, Category]]  # the new word, POS tag and category at some positions


def rewritten(parses: Sequence[Parse], seed: int = 0) -> list[Parse]:
    """New sentences of kinds that edited prose lacks, each a different one with a lawful derivation, in random order.

    They are orders, headlines, sentences with no articles, clauses in the present tense, lists of verb phrases, and
    bare noun phrases. The last keep a model from taking every short line for an order.
    """
    rng = Random(seed)
    rewriter = _Rewriter([parse for parse in parses if parse.status == OK], rng)
    copies: dict[tuple[str, ...], Parse] = {}
    for kind, rewrite in rewriter.kinds().items():
        for number, (source, phrase) in enumerate(rewrite(), 1):
            grammar = source.grammar
            if steps := canonical_steps(phrase.steps, grammar):
                copy = Parse(phrase.words, phrase.pos, steps, id=f"{kind}.{number}", grammar=grammar)
                if grammar.is_root(copy.category) and _rules(steps) == _rules(phrase.steps):
                    copies.setdefault(tuple(phrase.words), copy)
    return rng.sample(list(copies.values()), len(copies))


_Rewrites = Iterator[tuple[Parse, _Phrase]]


class _Rewriter:
    """The constituents of some parses, and the sentences that can be made of them."""

    def __init__(self, parses: Sequence[Parse], rng: Random) -> None:
        self._parses, self._rng = parses, rng
        self._constituents = [source for parse in parses for source in _plain_constituents(parse)]
        self._clauses = [source for source in self._constituents if _has_noun_subject(source)]
        tagged = (pair for parse in parses for pair in zip(parse.words, parse.pos, strict=True))
        # A verb's form in -s is also its noun's plural.
        self._with_s = {
            lemmatise(word, pos): word for word, pos in tagged if pos in ("VBZ", "NNS") and _is_s_form(word)
        }

    def kinds(self) -> dict[str, Callable[[], _Rewrites]]:
        return {
            "order": self._orders,
            "headline": self._headlines,
            "clipped": self._clipped_sentences,
            "list": self._lists,
            "label": self._labels,
        }

    def _happens(self, probability: float) -> bool:
        return self._rng.random() < probability

    def _orders(self) -> _Rewrites:
        """Verb phrases as imperatives: "sent the forms to us" gives "Send forms to us." """
        for parse, node in self._constituents:
            verbs = _main_verbs(parse, node) if node.category in _VERB_PHRASES else []
            if not verbs or verbs[0].start != node.start or node.end - node.start < 2:
                continue
            lemmas = [lemmatise(parse.words[verb.start].lower(), parse.pos[verb.start]) for verb in verbs]
            has_reflexive = any(word.endswith(("self", "selves")) for word in parse.words[node.start : node.end])
            if has_reflexive or _NEVER_ORDERED.intersection(lemmas):
                continue
            forms = {
                verb.start: (lemma, "VB", verb.category.with_target(atom("S", "b")))
                for verb, lemma in zip(verbs, lemmas, strict=True)
            }
            phrase = _copy(parse, node, forms, drops_articles=self._happens(0.6))
            has_bare_object = phrase.pos[1].startswith(("NN", "JJ"))
            is_unstopped = not has_bare_object and self._happens(0.2)  # or it could be a title
            if has_bare_object or self._happens(0.25):  # the others are easy
                yield parse, _capitalised(phrase if is_unstopped else _stopped(phrase))

    def _headlines(self) -> _Rewrites:
        """Clauses in the present tense, as headlines or as plain sentences."""
        for parse, node in self._clauses:
            if not (forms := self._present_tense(parse, node)):
                continue
            headline = _capitalised(_copy(parse, node, forms, drops_articles=True))
            yield parse, _in_title_case(headline, self._rng) if self._happens(0.5) else headline
            if self._happens(0.5):
                yield parse, _capitalised(_stopped(_copy(parse, node, forms)))

    def _present_tense(self, parse: Parse, clause: Derivation) -> _Forms:
        subject, predicate = clause.children
        is_plural = parse.pos[subject.head].endswith("S") or "and" in parse.words[subject.start : subject.end]
        forms: _Forms = {}
        for verb in _main_verbs(parse, predicate):
            word, pos = parse.words[verb.start], parse.pos[verb.start]
            if pos == "VBD":
                lemma = lemmatise(word.lower(), pos)
                word, pos = (lemma, "VBP") if is_plural else (self._with_s.get(lemma, ""), "VBZ")
            if not word:
                return {}
            forms[verb.start] = word, pos, verb.category
        return forms

    def _clipped_sentences(self) -> _Rewrites:
        """Whole sentences with no articles: every order that has one, and a few others."""
        for parse in self._parses:
            if len(parse.words) <= _LONGEST_SENTENCE and (parse.category is _ORDER or self._happens(0.08)):
                phrase = _copy(parse, parse.tree, drops_articles=True)
                if len(phrase.words) < len(parse.words):
                    yield parse, _capitalised(phrase)

    def _lists(self) -> _Rewrites:
        """A subject with three past-tense verb phrases, each from another sentence."""
        conjuncts = [
            phrase
            for parse, node in self._constituents
            if node.category is _FINITE and parse.pos[node.start] == "VBD" and len(_main_verbs(parse, node)) == 1
            if 1 < len((phrase := _copy(parse, node, drops_articles=True)).words) <= _LONGEST_CONJUNCT
            if phrase.pos[1].startswith(("NN", "JJ")) and phrase.pos[-1] in ("NN", "NNS") and phrase.words[0].islower()
        ]
        count = min(len(conjuncts), len(self._clauses)) if len(conjuncts) >= 3 else 0
        for parse, clause in self._rng.sample(self._clauses, count):
            first, second, third = self._rng.sample(conjuncts, 3)
            predicate = _coordinated(
                first, _word(",", ",", ","), _coordinated(second, _word("and", "CC", "conj"), third)
            )
            yield parse, _capitalised(_stopped(_joined(Rule.BA, _CLAUSE, _copy(parse, clause.children[0]), predicate)))

    def _labels(self) -> _Rewrites:
        """Noun phrases that begin with a compound, alone on a line."""
        for parse, node in self._constituents:
            if node.category.without_features is _NP and not node.category.conj and self._happens(0.6):
                phrase = _copy(parse, node, drops_articles=True)
                if phrase.pos[:2] in (["NN", "NN"], ["NN", "NNS"]) and "".join(phrase.words[:2]).isalpha():
                    yield parse, _in_title_case(phrase, self._rng) if self._happens(0.2) else _capitalised(phrase)


def _plain_constituents(parse: Parse) -> Iterator[_Source]:
    """The short constituents that have only words, numbers and inner commas, and no larger one of the same head."""
    waiting: list[tuple[Derivation, Derivation | None]] = [(parse.tree, None)]
    while waiting:
        node, taken = waiting.pop()
        words = parse.words[node.start : node.end]
        is_plain = len(words) <= _LONGEST_PHRASE and all(word[-1].isalnum() or word == "," for word in words)
        is_part = (
            taken and taken.head == node.head and taken.category.without_features is node.category.without_features
        )
        if is_plain and not is_part and "," not in (words[0], words[-1]):
            yield _Source(parse, taken := node)
        waiting += [(child, taken) for child in node.children]


def _has_noun_subject(source: _Source) -> bool:
    parse, node = source
    if node.category is not _CLAUSE or node.rule is not Rule.BA or node.children[1].category is not _FINITE:
        return False
    return parse.pos[node.children[0].head] in _NOUNS and node.children[0].end - node.start <= _LONGEST_CONJUNCT


def _main_verbs(parse: Parse, phrase: Derivation) -> list[Derivation]:
    """The verb that heads each conjunct of a verb phrase. There are none if one is an auxiliary, or no verb."""
    heads, waiting = [], [phrase]
    while waiting:
        node = waiting.pop()
        if node.is_leaf:
            heads.append(node)
        else:
            waiting += reversed(node.children) if node.rule is Rule.COORD else [node.children[node.step.head]]

    def is_main(verb: Derivation) -> bool:
        word, pos = parse.words[verb.start].lower(), parse.pos[verb.start]
        is_verb = pos.startswith("VB") and word.isalpha() and verb.category.target is phrase.category.target
        return is_verb and lemmatise(word, pos) not in _AUXILIARIES

    return heads if all(map(is_main, heads)) else []


def _copy(parse: Parse, node: Derivation, forms: _Forms | None = None, drops_articles: bool = False) -> _Phrase:
    """A constituent, with other forms for some words, and perhaps without its articles."""

    def leaf(step: Step, place: int) -> _Phrase:
        at = node.start + place
        word, pos, category = (forms or {}).get(at) or (parse.words[at], parse.pos[at], step.category)
        return _Phrase([word], [pos], [Step(Rule.WORD, category)])

    def branch(step: Step, children: list[_Phrase]) -> _Phrase:
        if drops_articles and step.rule is Rule.FA and step.children[0].is_determiner and _can_go(*children):
            return _joined(Rule.LEX, _NP, children[1])
        return _joined(step.rule, step.category, *children)

    return fold(node.steps(), leaf, branch)


def _can_go(determiner: _Phrase, noun: _Phrase) -> bool:
    is_article = len(determiner.words) == 1 and determiner.words[0].lower() in _ARTICLES
    return is_article and noun.pos[-1] in _NOUNS and noun.words[0].lower() not in _NEED_ARTICLE


def _is_s_form(word: str) -> bool:
    return word.islower() and word.endswith("s") and not word.endswith("ves")


def _rules(steps: Sequence[Step]) -> list[Rule]:
    """The rules of a derivation, but for those of punctuation, whose place may change."""
    return [step.rule for step in steps if step.rule not in (Rule.WORD, Rule.LP, Rule.RP)]


def _word(word: str, pos: str, category: str) -> _Phrase:
    return _Phrase([word], [pos], [Step(Rule.WORD, Category.parse(category))])


def _joined(rule: Rule, category: Category, *parts: _Phrase) -> _Phrase:
    step = Step(rule, category, tuple(part.steps[-1].category for part in parts))
    return _Phrase(
        [word for part in parts for word in part.words],
        [pos for part in parts for pos in part.pos],
        [*(earlier for part in parts for earlier in part.steps), step],
    )


def _coordinated(left: _Phrase, conjunction: _Phrase, right: _Phrase) -> _Phrase:
    category = left.steps[-1].category
    return _joined(Rule.COORD, category, left, _joined(Rule.CONJ, category.with_conj, conjunction, right))


def _stopped(phrase: _Phrase) -> _Phrase:
    return _joined(Rule.RP, phrase.steps[-1].category, phrase, _word(".", ".", "."))


def _with_capital(word: str) -> str:
    return word[:1].upper() + word[1:]


def _capitalised(phrase: _Phrase) -> _Phrase:
    return phrase._replace(words=[_with_capital(phrase.words[0]), *phrase.words[1:]])


def _in_title_case(phrase: _Phrase, rng: Random) -> _Phrase:
    """The phrase with a capital on every word, or on all but the short prepositions and their like."""
    minor_tags = rng.choice([(), ("IN", "TO", "DT", "CC"), ("IN", "TO", "DT", "CC")])
    words = [
        word if word == "n't" or (pos in minor_tags and len(word) <= _LONGEST_MINOR_WORD) else _with_capital(word)
        for word, pos in zip(phrase.words, phrase.pos, strict=True)
    ]
    return _capitalised(phrase._replace(words=words))
