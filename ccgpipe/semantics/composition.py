"""The meaning of each rule, and so of a derivation."""

from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache

from ccgpipe.ccg.category import BACKWARD, FORWARD, Category, atom, functor
from ccgpipe.ccg.coindexation import coindex, coindex_change
from ccgpipe.ccg.derivation import Derivation
from ccgpipe.ccg.rules import COMBINATORS, SUBSTITUTION, Rule
from ccgpipe.result import Parse
from ccgpipe.semantics.defaults import SILENT, closing_term
from ccgpipe.semantics.formulas import AND, ATOM, IMPLIES, Formula, Variable, symbol
from ccgpipe.semantics.numbers import numeral
from ccgpipe.semantics.primitives import Builder, Meaning, abstract, anything, conjoin, feed, individual
from ccgpipe.semantics.templates import START, Template, Templates, default
from ccgpipe.semantics.terms import Compiled, compile_term
from ccgpipe.semantics.types import T, argument_types, is_verb_phrase, type_of
from ccgpipe.semantics.words import TemplateWord, read_words

_N, _NP, _CONJUNCTION = atom("N"), atom("NP"), atom("conj")
_DETERMINER = functor(_NP, FORWARD, _N)
_APPOSITIVE = functor(_NP, BACKWARD, _NP)
_PREDETERMINER = functor(_NP, FORWARD, _NP)
_ADVERB = Category.parse("(S\\NP)\\(S\\NP)")
_AUXILIARIES = frozenset(["be", "do", "have", "MD"])
_LONGEST_PHRASE = 6  # words that one template may match
_SILENT = frozenset([SILENT])
_ABSORPTION = (Rule.LP, Rule.RP)
_P, _Q = (ATOM, "p", ()), (ATOM, "q", ())


def _and(left: Formula) -> Meaning:
    return lambda right: conjoin(left, right)


class Composition:
    """`meanings` keeps each node's meaning, with the category whose type it has.

    It works from the top down, because CCGbank's bare noun phrases hide names and determiners under N.
    """

    def __init__(self, parse: Parse, templates: Templates) -> None:
        self.parse, self.templates = parse, templates
        # Not `parse.tree`, which is kept: a batch of trees gives the garbage collector much to walk through.
        self.tree = Derivation.from_steps(parse.steps)
        self.builder = Builder()
        self.meanings: dict[Derivation, tuple[Category, Meaning]] = {}
        self.words = read_words(parse)
        self.before = list(_contexts(self.words, parse.categories))
        self.subordinators = {at for at, each in enumerate(parse.categories) if _is_subordinator(each)}
        self.lifted: set[Derivation] = set()  # verb phrases whose condition is applied higher up

    def formulas(self) -> list[Formula]:
        """One for each fragment."""
        return [self.close(piece.category, self.meaning(piece)) for piece in _fragments(self.tree)]

    def close(self, category: Category, meaning: Meaning) -> Formula:
        category = category.without_conj
        return (self.templates.change(category, None) or _closing(category))(self.builder, "", "", "")(meaning)

    def meaning(self, node: Derivation) -> Meaning:
        if not node.children:
            signature = node.step.coindexation or self.parse.grammar.coindexation(
                node.category, self.parse.words[node.start]
            )
            template = self.template(node, node.category)
            meaning = self.spoken(node, template.compiled(signature) if template else default(signature))
        else:
            conditions = list(self.conditions(node)) if self.subordinators else ()
            if node in self.lifted:
                meaning = self.meaning(node.children[0])
            else:
                meaning = self.listed(node, node.category) or self.combine(node)
            for condition in reversed(conditions):
                meaning = condition(meaning) if node.category.slash else _under(condition, meaning)
        self.meanings[node] = node.category, meaning
        return meaning

    def conditions(self, node: Derivation) -> Iterator[Meaning]:
        """Lift the conditions that end a clause over its subject, auxiliaries and negation.

        CCGbank attaches them to the verb, where "does not sing if Bob smokes" would assert that Bob smokes.
        """
        if node.category.conj or node.category.is_modifier or not _is_clausal(node.category):
            return
        while (node := _unpunctuated(node)).rule in (Rule.FA, Rule.BA):
            left, right = node.children
            if right.category is _ADVERB:
                if node not in self.lifted and (condition := self.condition(right)):
                    self.lifted.add(node)
                    yield condition
                node = left
            elif is_verb_phrase(right.category) and (
                node.category.is_atom or left.category.is_modifier or _AUXILIARIES & self.words[left.head].keys
            ):
                node = right
            else:
                break

    def condition(self, adverb: Derivation) -> Meaning | None:
        """The meaning of an adverbial clause, if that is an implication."""
        if adverb.head not in self.subordinators:
            return None
        size, meaning = self.builder.size, self.known(adverb)
        is_implication = _under(meaning, lambda _: _P)(anything)[0] == IMPLIES
        self.builder.size = size
        return meaning if is_implication else None

    def known(self, node: Derivation) -> Meaning:
        """The node's meaning, which is not built again."""
        category, meaning = self.meanings.get(node, (None, None))
        return meaning if category is node.category else self.meaning(node)

    def template(self, node: Derivation, category: Category) -> Template | None:
        if node.end - node.start > _LONGEST_PHRASE or category.conj:
            return None
        return self.templates.find(category, self.words[node.start : node.end], self.before[node.start])

    def listed(self, node: Derivation, category: Category) -> Meaning | None:
        """What a template gives the node's words, as a whole and with this category. A default is for one word."""
        template = self.template(node, category)
        if template is None or isinstance(template.body, frozenset):
            return None
        meaning = self.spoken(node, template.body)
        self.meanings[node] = category, meaning
        return meaning

    def spoken(self, node: Derivation, term: Compiled) -> Meaning:
        return term(self.builder, *_symbols(tuple(self.words[node.start : node.end])))

    def combine(self, node: Derivation) -> Meaning:
        rule, step, result = node.rule, node.step, node.category.without_conj
        if rule in COMBINATORS:
            primary, secondary = node.children[step.primary], node.children[1 - step.primary]
            if secondary.category.name == "N" and primary.category.is_determiner:
                return self.noun_phrase(secondary, self.meaning(primary))
            return _compose(primary.category, self.known(primary), secondary.category, self.meaning(secondary), result)
        if rule in SUBSTITUTION:
            primary, secondary = node.children[step.primary], node.children[1 - step.primary]
            return _substitute(
                primary.category, self.meaning(primary), secondary.category, self.meaning(secondary), result
            )
        if rule is Rule.COORD:
            return self.coordinate(node, result, *map(self.meaning, node.children))
        head = node.children[step.head]
        if rule is Rule.LEX and head.category.name == "N" and result.name == "NP":
            return self.noun_phrase(head, None)
        meaning = self.change(head.category, result, self.meaning(head))
        if rule not in (Rule.APPO, Rule.OTHER, Rule.GLUE):
            return meaning
        other = node.children[1 - step.head]
        if rule is Rule.APPO and result.name != "NP":
            return self.conjoined(_and, result, meaning, self.meaning(other))
        return self.change(other.category, functor(result, BACKWARD, result), self.meaning(other))(meaning)

    def change(self, source: Category, result: Category, meaning: Meaning) -> Meaning:
        """Type-raising, or a change of type, which acts as a silent word."""
        source = source.without_conj
        if source.without_features is result.without_features:
            return meaning
        if result.is_raised and result.argument.argument.without_features is source.without_features:
            return lambda function: _apply(result.argument, function, meaning)
        term = self.templates.change(source, result) or _silent_word(source, result)
        return term(self.builder, "", "", "")(meaning)

    def noun_phrase(self, node: Derivation, determiner: Meaning | None, modifiers: tuple[Meaning, ...] = ()) -> Meaning:
        """An N as a noun phrase. Its determiner and modifiers distribute over a conjunction of nouns."""
        phrase = self.listed(node, _NP) if determiner is None else None
        if phrase:
            return (lambda restriction: phrase(_modified(modifiers, restriction))) if modifiers else phrase
        rule, children = node.rule, node.children
        if rule in (*_ABSORPTION, Rule.CONJ):
            phrase = self.noun_phrase(children[node.step.head], determiner, modifiers)
        elif rule is Rule.COORD and (determiner is None or _is_conjunction(self.connective(node))):
            phrase = self.coordinate(node, _NP, *(self.noun_phrase(each, determiner, modifiers) for each in children))
        elif rule is Rule.FA and children[0].category.is_modifier and not self.template(node, node.category):
            is_name = determiner is None and self.template(children[1], _NP)
            if is_name and (outer := self.listed(children[0], _PREDETERMINER)):  # only Ann
                phrase = outer(self.noun_phrase(children[1], None, modifiers))
            else:
                quantifier = self.listed(children[0], _DETERMINER) if determiner is None else None
                inner = modifiers if quantifier else (*modifiers, self.meaning(children[0]))
                phrase = self.noun_phrase(children[1], quantifier or determiner, inner)
        else:
            noun = _modified(modifiers, self.meaning(node))
            return determiner(noun) if determiner else self.change(_N, _NP, noun)
        if determiner is None and not modifiers:
            self.meanings[node] = _NP, phrase
        return phrase

    def connective(self, node: Derivation) -> Meaning | None:
        """Of a coordination. A comma takes the one that ends its list; None if the list has only commas."""
        while node.rule is Rule.COORD:
            conjunct = _unpunctuated(node.children[1])
            if len(conjunct.children) < 2:
                break
            if conjunct.children[0].category is _CONJUNCTION:
                return self.meaning(conjunct.children[0])
            node = _unpunctuated(conjunct.children[1])
            if node.rule is Rule.LEX:
                node = _unpunctuated(node.children[0])
        return None

    def coordinate(self, node: Derivation, category: Category, left: Meaning, right: Meaning) -> Meaning:
        connective = self.connective(node)
        if connective is None and category.name == "NP":
            return self.change(_NP, _APPOSITIVE, right)(left)
        if category.is_modifier and _is_conjunction(connective):  # both modify the one thing
            return lambda modified: left(right(modified))
        return self.conjoined(connective or _and, category, left, right)

    def conjoined(self, connective: Meaning, category: Category, left: Meaning, right: Meaning) -> Meaning:
        """Partee and Rooth's generalised conjunction. Verbs share the referent of an object."""
        if category.target.name == "S" and category.slash == FORWARD and category.argument.name == "NP":

            def shared(entity: Meaning) -> Meaning:
                phrase = individual(entity)
                return self.conjoined(connective, category.result, left(phrase), right(phrase))

            return lambda phrase: _quantify(phrase, category.result, shared)

        def both(arguments: tuple[Meaning, ...]) -> Formula:
            self.builder.grow()
            return connective(feed(left, arguments))(feed(right, arguments))

        return abstract(_arity(category), both)


def _apply(category: Category, function: Meaning, argument: Meaning) -> Meaning:
    """Application. A verb phrase takes an entity, so its subject takes scope over it."""
    if is_verb_phrase(category):
        return lambda event: argument(anything)(lambda entity: function(entity)(event))
    return function(argument)


def _compose(outer: Category, first: Meaning, inner: Category, second: Meaning, result: Category) -> Meaning:
    """Composition of any degree: application, under the arguments that are passed on."""
    if result.arity == outer.result.arity:
        return _apply(outer, first, second)

    def composed(argument: Meaning) -> Meaning:
        taken = second(individual(argument) if is_verb_phrase(result) > is_verb_phrase(inner) else argument)
        return _compose(outer, first, inner.result, taken, result.result)

    if is_verb_phrase(inner) > is_verb_phrase(result):
        return lambda phrase: _quantify(phrase, result.result, composed)
    return composed


def _substitute(outer: Category, first: Meaning, inner: Category, second: Meaning, result: Category) -> Meaning:
    """Substitution: both functions get one argument. A noun phrase is quantified once, so they share its referent."""

    def shared(argument: Meaning) -> Meaning:
        return _apply(outer.result, _apply(outer, first, argument), _apply(inner, second, argument))

    if is_verb_phrase(result):
        return lambda entity: shared(individual(entity))
    if result.argument.name == "NP":
        return lambda phrase: _quantify(phrase, result.result, lambda entity: shared(individual(entity)))
    return shared


def _quantify(phrase: Meaning, category: Category, body: Callable[[Meaning], Meaning]) -> Meaning:
    """A noun phrase takes scope over a meaning of any category."""
    return abstract(_arity(category), lambda arguments: phrase(anything)(lambda entity: feed(body(entity), arguments)))


def _under(adverb: Meaning, clause: Meaning) -> Meaning:
    """A verb phrase's modifier, applied to a whole clause."""
    return adverb(lambda _: clause)(Variable("x"))


def _is_clausal(category: Category) -> bool:
    return category.name == "S" or is_verb_phrase(category)


def _is_subordinator(category: Category) -> bool:
    return category.slash == FORWARD and category.result is _ADVERB and category.argument.name == "S"


def _modified(modifiers: Sequence[Meaning], noun: Meaning) -> Meaning:
    for modifier in reversed(modifiers):
        noun = modifier(noun)
    return noun


def _is_conjunction(connective: Meaning | None) -> bool:
    return connective is None or connective(_P)(_Q) == (AND, _P, _Q)


def _unpunctuated(node: Derivation) -> Derivation:
    while node.rule in _ABSORPTION:
        node = node.children[node.step.head]
    return node


def _fragments(node: Derivation) -> list[Derivation]:
    node = _unpunctuated(node) if _unpunctuated(node).rule is Rule.GLUE else node
    return [piece for child in node.children for piece in _fragments(child)] if node.rule is Rule.GLUE else [node]


@lru_cache(maxsize=1 << 14)
def _arity(category: Category) -> int:
    return len(argument_types(type_of(category)))


@lru_cache(maxsize=1 << 14)
def _silent_word(source: Category, result: Category) -> Compiled:
    return default(coindex_change(source, result), _SILENT)


@lru_cache(maxsize=1 << 14)
def _closing(category: Category) -> Compiled:
    return compile_term(closing_term(coindex(category)), (type_of(category), T))


@lru_cache(maxsize=1 << 16)
def _symbols(words: tuple[TemplateWord, ...]) -> tuple[str, str, str]:
    """What WORD, FORM and NUMBER stand for."""
    lemmas, forms = " ".join(word.lemma for word in words), " ".join(word.form for word in words)
    numerals = [word.lemma for word in words if "CD" in word.keys]
    return symbol(lemmas), symbol(forms), symbol(numeral(numerals) if numerals else lemmas)


def _contexts(words: Sequence[TemplateWord], categories: Sequence[Category]) -> Iterator[frozenset[str]]:
    """For each word, what a template may ask of the words before it."""
    keys, is_passive = frozenset([START]), False
    for word, category in zip(words, categories, strict=True):
        yield keys | {"PASSIVE"} if is_passive else keys
        keys = word.keys
        if category.target.feature in ("dcl", "b", "ng", "pt", "pss"):
            is_passive = category.target.feature == "pss"
        elif category.target.feature == "adj" and "VBN" in keys:
            is_passive = True
