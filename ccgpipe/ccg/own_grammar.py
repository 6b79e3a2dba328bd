"""Grammars that a user shapes: a model's with other rules or roots, and one that is nothing but a lexicon and rules."""

from collections.abc import Collection, Iterator, Mapping
from itertools import chain

from ccgpipe.ccg.category import BACKWARD, FORWARD, Category, atom, functor
from ccgpipe.ccg.combinators import combinations, combine, passed_on, substitutions, unifies
from ccgpipe.ccg.constraints import fits
from ccgpipe.ccg.grammar import Grammar
from ccgpipe.ccg.own_lexicon import OwnLexicon
from ccgpipe.ccg.rules import COMBINATORS, CROSSED, SUBSTITUTION, Rule, Step

_NO_COMPOSITION, _NO_CROSSING, _ANY_MODE = ",", ".", "_"
_OPPOSITE = {FORWARD: BACKWARD, BACKWARD: FORWARD}


class ChosenGrammar(Grammar):
    """A grammar with just the chosen rules, and with the sentences of a lexicon among its roots."""

    def __init__(self, texts: Mapping[str, str], rules: Collection[Rule], lexicon: OwnLexicon | None) -> None:
        super().__init__(texts)
        self._rules, self._substitutes = rules, not SUBSTITUTION.isdisjoint(rules)
        self.roots = tuple(dict.fromkeys([*self.roots, *(_sentences(lexicon) if lexicon else ())]))

    def joins_any(self, category: Category) -> bool:
        return super().joins_any(category) or (self._substitutes and category.arity > 1)

    def _derive(self, children: tuple[Category, ...]) -> Iterator[Step]:
        return (step for step in self._candidates(children) if step.rule in self._rules)

    def _candidates(self, children: tuple[Category, ...]) -> Iterator[Step]:
        yield from super()._derive(children)
        if len(children) == 2:
            yield from substitutions(*children)


class LexiconGrammar(ChosenGrammar):
    """A textbook's CCG: the combinators have no restriction to English, and obey the modes of the lexicon's slashes.

    Type-raising and the roots come from the lexicon too.
    """

    def __init__(self, texts: Mapping[str, str], rules: Collection[Rule], lexicon: OwnLexicon) -> None:
        super().__init__(texts, rules, None)
        self._lexicon, self.roots = lexicon, tuple(_sentences(lexicon))
        self._accepts = _subsumes if lexicon.is_nltk else unifies
        self._combine = self._combine_as_nltk if lexicon.is_nltk else combine
        parts, functions = lexicon.parts, list(dict.fromkeys(self._raised_over()))
        self._raisings = {
            part: [self._raised(part, function) for function in functions if self._accepts(function.argument, part)]
            for part in parts
            if part.is_atom
        }
        self._only_raised = set(chain.from_iterable(self._raisings.values())).difference(parts)

    def _raised_over(self) -> Iterator[Category]:
        """The functions to raise over: all of a verb's and, as in NLTK, the last of any category with several."""
        for category in chain.from_iterable(self._lexicon.entries.values()):
            spine = list(category.spine())
            if category.target.name == self._lexicon.start.name and not category.is_modifier:
                yield from spine
            elif len(spine) > 1:
                yield spine[-1]

    def _raised(self, category: Category, function: Category) -> Category:
        result = function.result
        if not self._lexicon.is_nltk and result.target.name == "S":  # it takes the feature from its argument
            result = result.with_target(atom("S"))
        modes = function.modes.replace(_ANY_MODE, "")
        return functor(result, _OPPOSITE[function.slash], functor(result, function.slash, category, modes), modes)

    def _candidates(self, children: tuple[Category, ...]) -> Iterator[Step]:
        if len(children) == 1:
            yield from (Step(Rule.TR, raised, children) for raised in self._raisings.get(children[0], ()))
        else:
            left, right = children
            joined = chain(combinations(left, right, self._combine), substitutions(left, right, self._combine))
            yield from filter(self._is_licensed, joined)
            for step in self._join(left, right):
                if step.rule is not Rule.COORD or not self._lexicon.is_nltk:
                    yield step
            if self._lexicon.is_nltk and right.conj and not left.conj and _subsumes(right.without_conj, left):
                yield Step(Rule.COORD, right.without_conj, children)
        yield from (step for step in self._listed_steps(children) if step.rule is not Rule.TR)

    def _is_licensed(self, step: Step) -> bool:
        if step.rule in (Rule.FA, Rule.BA):
            return True
        primary, secondary = step.children[step.primary], step.children[1 - step.primary]
        slashes = [primary, *passed_on(secondary, step.degree)] if step.rule in COMBINATORS else [primary, secondary]
        modes = "".join(part.modes for part in slashes)
        return _NO_COMPOSITION not in modes and not (_NO_CROSSING in modes and step.rule in CROSSED)

    def _combine_as_nltk(self, primary: Category, secondary: Category, degree: int) -> Category | None:
        """The result of NLTK's composition: no feature is passed on, and an argument needs every feature wanted."""
        outer = passed_on(secondary, degree)
        wanted, offered = primary.argument, outer[-1].result if outer else secondary
        if primary in self._only_raised and wanted.slash == offered.slash:  # the function makes the demands
            is_met = _subsumes(wanted.result, offered.result) and _subsumes(offered.argument, wanted.argument)
        else:
            is_met = _subsumes(wanted, offered)
        if len(outer) < degree or not is_met:
            return None
        result = primary.result
        if result.modes == wanted.modes == _ANY_MODE:
            result = functor(result.result, result.slash, result.argument, offered.modes)
        for passed in reversed(outer):
            result = functor(result, passed.slash, passed.argument, passed.modes)
        return result


def _subsumes(wanted: Category, offered: Category) -> bool:
    if wanted.conj or offered.conj or wanted.without_features is not offered.without_features:
        return False
    if wanted.is_atom:
        return not wanted.feature or set(wanted.feature.split(",")) <= set((offered.feature or "").split(","))
    is_same_mode = wanted.modes == offered.modes or _ANY_MODE in (wanted.modes, offered.modes)
    return is_same_mode and _subsumes(wanted.result, offered.result) and _subsumes(wanted.argument, offered.argument)


def _sentences(lexicon: OwnLexicon) -> list[Category]:
    return [part for part in lexicon.parts if fits(part, lexicon.start)]
