"""The meaning of a rebracketed tree, by one fold from its words."""

from collections.abc import Callable
from functools import lru_cache, partial, reduce

from ccgpipe.ccg.category import FORWARD, Category
from ccgpipe.ccg.coindexation import coindex, coindex_change
from ccgpipe.ccg.grammar import Grammar
from ccgpipe.result import OK
from ccgpipe.semantics.compose.nodes import APPLY, CHANGE, NOUN_MODIFIER, WORD, Node, Op
from ccgpipe.semantics.compose.syntax import determiner_of
from ccgpipe.semantics.compose.tree import Tree
from ccgpipe.semantics.drs.structure import FRAGMENTS, NO_ANCHOR, Box, Referent, Sort, Term, Trigger
from ccgpipe.semantics.lexicon.defaults import SILENT, closing_term
from ccgpipe.semantics.lexicon.drafts import Draft, Meaning, abstract, anything, boxed, feed, individual
from ccgpipe.semantics.lexicon.primitives import PAST, PRESENT, Builder
from ccgpipe.semantics.lexicon.templates import default
from ccgpipe.semantics.lexicon.terms import Compiled, compile_term
from ccgpipe.semantics.lexicon.types import T, arity, is_verb_phrase, type_of

_SILENT, _NO_OPTIONS = frozenset([SILENT]), frozenset[str]()
_TENSES = {"VBD": PAST, "VBN": PAST, "VBZ": PRESENT, "VBP": PRESENT, "VB": PRESENT}
_DISJOINING = frozenset(["or", "nor", "INSTEAD", "DENIES", "FIXED"])


def _and(left: Draft) -> Meaning:
    return lambda right: left + right


class Fold:
    """Folds one sentence. If `meanings` is a dict, it keeps each node's meaning."""

    def __init__(self, tree: Tree, meanings: dict[Node, Meaning] | None = None) -> None:
        self.tree, self.templates, self.meanings = tree, tree.templates, meanings
        self.builder = Builder()
        self._sentence = tree.words[0].sentence
        self._traces: dict[Node, Term] = {}  # the referent of each raised noun phrase
        self._selected = 0  # which conjuncts "respectively" is pairing

    def box(self) -> Box:
        """The sentence's unresolved DRS. Fragments assert nothing, since what they hang from is unknown."""
        root = self.tree.root
        if root.op is not Op.FRAGMENTS and self.tree.parse.status == OK:
            return boxed(self._closed(root))
        draft: Draft = (FRAGMENTS,)
        for piece in root.children if root.op is Op.FRAGMENTS else [root]:
            if content := self._closed(piece):
                draft += self.builder.may(piece.head.anchor, "Fragment", content)
        return boxed(draft)

    def _closed(self, node: Node) -> Draft:
        category, anchor = node.category, node.head.anchor
        draft = (self.templates.change(category, None) or _closing(category))(self.builder, anchor)(self.meaning(node))
        is_cry = self.tree.parse.words[-1] == "!" and "BARE" in determiner_of(node).keys  # "Good heavens!"
        if category.name == "NP" and (is_cry or determiner_of(node).keys & {"NEGATIVE", "UNIVERSAL"}):  # "No problem."
            return self.builder.may(anchor, "Fragment", draft)
        return draft

    def meaning(self, node: Node) -> Meaning:
        op, children = node.op, node.children
        if op is WORD:
            meaning = self._word(node)
        elif op is APPLY:
            function, argument = children
            outer, first, second = function.category, self.meaning(function), self.meaning(argument)
            if _is_plain_application(outer, node.category):
                meaning = first(second)
            else:
                meaning = self._composed(outer, first, argument.category, second, node.category)
        elif op is CHANGE:
            meaning = self._changed(children[0], node.category)
        else:
            meaning = _OTHERS[op](self, node)
        if self.meanings is not None:
            self.meanings[node] = meaning
        return meaning

    def _word(self, node: Node) -> Meaning:
        category, anchor, builder = node.category, node.anchor, self.builder
        before = self.tree.before if anchor.sentence == self._sentence else _no_context  # it is an elided word
        template = node.term or self.templates.for_word(category, anchor.keys, node.start, before)
        if template is not None and not isinstance(template.body, frozenset):
            meaning = template.body(builder, anchor)
        else:
            options, grammar = template.body if template else _NO_OPTIONS, self.tree.parse.grammar
            term = (
                default(node.signature, options)
                if node.signature
                else _default(grammar, category, anchor.form, options)
            )
            meaning = term(builder, anchor)
        target = category.target
        if target.name == "N" and anchor.form and not _modifies(category):
            if category.is_atom:
                return builder.noun(anchor, meaning)
            return _at_result(category.arity, meaning, partial(builder.noun, anchor))
        is_finite = target.feature in ("dcl", "q", "inv") and anchor.tag in _TENSES and anchor.form != "be"
        if is_finite and not (template and template.is_tensed):
            return _at_result(category.arity, meaning, partial(builder.finite, anchor, _TENSES[anchor.tag]))
        return meaning

    def _apply(self, category: Category, function: Meaning, argument: Meaning) -> Meaning:
        """Application. A verb phrase takes an entity, so its subject takes scope over it."""
        if not is_verb_phrase(category):
            return function(argument)

        def predicated(about: Meaning, subject: Term) -> Draft:
            self.builder.subjects.add(subject)
            return function(subject)(about)

        return lambda about: argument(anything)(partial(predicated, about))

    def _composed(self, outer: Category, first: Meaning, inner: Category, second: Meaning, result: Category) -> Meaning:
        """Composition of any degree: application, under the arguments that are passed on."""
        if result.arity == outer.arity - 1:
            return self._apply(outer, first, second)

        def composed(argument: Meaning) -> Meaning:
            taken = second(individual(argument) if is_verb_phrase(result) > is_verb_phrase(inner) else argument)
            return self._composed(outer, first, inner.result, taken, result.result)

        if is_verb_phrase(inner) > is_verb_phrase(result):
            return lambda phrase: _quantify(phrase, result.result, composed)
        return composed

    def _substituted(self, node: Node) -> Meaning:
        """Substitution: both functions get one argument, and share the referent if that is a noun phrase."""
        outer, inner, result = node.children[0].category, node.children[1].category, node.category
        first, second = map(self.meaning, node.children)

        def shared(argument: Meaning) -> Meaning:
            return self._apply(outer.result, self._apply(outer, first, argument), self._apply(inner, second, argument))

        if is_verb_phrase(result):
            return lambda entity: shared(individual(entity))
        if result.argument.name == "NP":
            return lambda phrase: _quantify(phrase, result.result, lambda entity: shared(individual(entity)))
        return shared

    def _changed(self, child: Node, result: Category) -> Meaning:
        """Type-raising, or a change of type, which acts as a silent word."""
        source, meaning = child.category, self.meaning(child)
        if source.without_features is result.without_features:
            return meaning
        if result.is_raised and result.argument.argument.without_features is source.without_features:
            return lambda function: self._apply(result.argument, function, meaning)
        term = self.templates.change(source, result) or _silent_word(source, result)
        return term(self.builder, child.head.anchor._replace(form="", keys=frozenset()))(meaning)

    def _coordinated(self, node: Node) -> Meaning:
        category, link = node.category, node.link
        conjuncts = [self.meaning(child) for child in node.children]
        is_conjunction = link is None or link.anchor.keys.isdisjoint(_DISJOINING) or "ADDS" in link.anchor.keys
        if category.is_modifier and is_conjunction and node.children[0].keys.isdisjoint(("IN", "TO", "CONDITION")):
            return lambda modified: reduce(lambda inner, modifier: modifier(inner), reversed(conjuncts), modified)
        if category.name == "NP" and is_conjunction:
            return self._gathered(node, conjuncts, Trigger.SUM)
        if category is NOUN_MODIFIER:  # the noun is outside the connective
            either = self._listed(link, category.result, [conjunct(anything) for conjunct in conjuncts])
            return lambda noun: lambda entity: noun(entity) + either(entity)
        listed = self._listed(link, category, conjuncts)
        if category.name == "N" and not is_conjunction:
            return self.builder.either_noun([child.head.anchor for child in node.children], listed)
        return listed

    def _listed(self, link: Node | None, category: Category, conjuncts: list[Meaning]) -> Meaning:
        """Join a list. "Neither … nor" denies the disjunction of them all."""
        outer = self.meaning(link) if link else _and
        inner = outer
        if link and "NEITHER" in link.anchor.keys and len(conjuncts) > 2:
            inner = compile_term("\\p q.(p | q)", type_of(link.category))(self.builder, link.anchor)
        rest = reduce(lambda right, left: self._conjoined(inner, category, left, right), reversed(conjuncts[1:]))
        return self._conjoined(outer, category, conjuncts[0], rest)

    def _conjoined(self, connective: Meaning, category: Category, left: Meaning, right: Meaning) -> Meaning:
        """Partee and Rooth's generalised conjunction. Verbs share the referent of an object."""
        if category.target.name == "S" and category.slash == FORWARD and category.argument.name == "NP":

            def shared(entity: Meaning) -> Meaning:
                phrase = individual(entity)
                return self._conjoined(connective, category.result, left(phrase), right(phrase))

            return lambda phrase: _quantify(phrase, category.result, shared)

        def both(arguments: tuple[Meaning, ...]) -> Draft:
            self.builder.grow()
            return connective(feed(left, arguments))(feed(right, arguments))

        return abstract(arity(category), both)

    def _grouped(self, node: Node) -> Meaning:
        return self._gathered(node, [self.meaning(child) for child in node.children], Trigger.GROUP)

    def _gathered(self, node: Node, conjuncts: list[Meaning], trigger: Trigger) -> Meaning:
        """Conjoined noun phrases. The predicate is said of their GROUP, or else of each, and their SUM is noted."""
        anchor = (node.link or node.children[-1]).head.anchor._replace(keys=frozenset(["PLURAL"]))

        def gathered(restriction: Meaning, scope: Meaning) -> Draft:
            members: list[Term] = []
            group = self.builder.referent(Sort.ENTITY, anchor)

            def member(entity: Term) -> Draft:
                members.append(entity)
                return scope(entity) if trigger is Trigger.SUM else ()

            own = restriction if trigger is Trigger.SUM else anything
            draft = tuple(item for conjunct in conjuncts for item in conjunct(own)(member))
            return draft + self.builder.group(anchor, trigger, group, members, draft, restriction, scope)

        return lambda restriction: lambda scope: gathered(restriction, scope)

    def _selection(self, node: Node) -> Meaning:
        conjuncts = [self.meaning(child) for child in node.children]
        return abstract(
            arity(node.category), lambda arguments: feed(conjuncts[self._selected % len(conjuncts)], arguments)
        )

    def _paired(self, node: Node) -> Meaning:
        clause = self.meaning(node.children[0])

        def each_pair(arguments: tuple[Meaning, ...]) -> Draft:
            draft: Draft = ()
            for self._selected in range(len(node.link.children) if node.link else 1):
                draft += feed(clause, arguments)
            return draft

        return abstract(arity(node.category), each_pair)

    def _under(self, node: Node) -> Meaning:
        adverb, clause = map(self.meaning, node.children)
        nobody = Referent(Sort.ENTITY, NO_ANCHOR)  # the subject that the modifier expects
        declared = (nobody,) if any(is_verb_phrase(part.category) for part in node.children[0].children) else ()
        return lambda about: declared + adverb(lambda _: clause)(nobody)(about)

    def _raised(self, node: Node) -> Meaning:
        phrase, clause = map(self.meaning, node.children)

        def bound(entity: Term) -> Meaning:
            self._traces[node.children[0]] = entity
            return clause

        return _quantify(phrase, node.category, bound)

    def _trace(self, node: Node) -> Meaning:
        """The referent of a raised noun phrase, or the meaning of an elided verb phrase."""
        source = node.link
        assert source
        if node.category.name != "NP":
            return self.meaning(source)
        # Where its clause is copied without it, the noun phrase is read in place.
        return lambda restriction: (
            lambda scope: (individual(self._traces[source]) if source in self._traces else self.meaning(source))(
                restriction
            )(scope)
        )


_OTHERS: dict[Op, Callable[[Fold, Node], Meaning]] = {
    Op.SUBSTITUTE: Fold._substituted,
    Op.COORDINATE: Fold._coordinated,
    Op.GROUP: Fold._grouped,
    Op.SELECT: Fold._selection,
    Op.PAIR: Fold._paired,
    Op.UNDER: Fold._under,
    Op.RAISE: Fold._raised,
    Op.TRACE: Fold._trace,
    Op.CONJUNCT: lambda fold, node: fold.meaning(node.children[1]),
}


@lru_cache(maxsize=1 << 14)
def _is_plain_application(function: Category, result: Category) -> bool:
    return result.arity == function.arity - 1 and not is_verb_phrase(function)


def _no_context(_: int) -> frozenset[str]:
    return frozenset()


def _at_result(depth: int, meaning: Meaning, change: Callable[[Meaning], Meaning]) -> Meaning:
    """Change what a meaning gives once it has taken this many arguments."""
    return (lambda argument: _at_result(depth - 1, meaning(argument), change)) if depth else change(meaning)


def _quantify(phrase: Meaning, category: Category, body: Callable[[Meaning], Meaning]) -> Meaning:
    """Let a noun phrase take scope over a meaning of any category."""
    return abstract(arity(category), lambda arguments: phrase(anything)(lambda entity: feed(body(entity), arguments)))


@lru_cache(maxsize=1 << 16)
def _default(grammar: Grammar, category: Category, form: str, options: frozenset[str]) -> Compiled:
    return default(grammar.coindexation(category, form), options)


@lru_cache(maxsize=1 << 12)
def _modifies(category: Category) -> bool:
    return any(part.is_modifier for part in category.spine())


@lru_cache(maxsize=1 << 14)
def _silent_word(source: Category, result: Category) -> Compiled:
    return default(coindex_change(source, result), _SILENT)


@lru_cache(maxsize=1 << 14)
def _closing(category: Category) -> Compiled:
    return compile_term(closing_term(coindex(category)), (type_of(category), T))
