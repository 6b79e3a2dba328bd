"""The derivation of a tree with roles: categories go down from the root, and rules come back up."""

from ccgpipe.ccg.category import BACKWARD, FORWARD, Category, atom, functor
from ccgpipe.ccg.combinators import unifies
from ccgpipe.ccg.derivation import Derivation
from ccgpipe.ccg.grammar import CONJUNCTION, Grammar
from ccgpipe.ccg.rules import BACKWARD_RULES, FORWARD_RULES, Rule
from ccgpipe.treebank.conversion.categories import (
    NP,
    VERB_PHRASE,
    N,
    S,
    modifier_bases,
    own_category,
    takes_modifier_category,
)
from ccgpipe.treebank.conversion.combining import (
    DerivedPhrase,
    change,
    join,
    modifier_of,
    raised,
    take_argument,
    try_change,
    try_join,
    word,
)
from ccgpipe.treebank.conversion.marks import category_name, introducer, mark_after, mark_before
from ccgpipe.treebank.labels import CONJUNCTIONS, ConversionError
from ccgpipe.treebank.trees import Role, Tree

_DETERMINED = atom("NP", "nb")
_TOPIC = Category("S/(S/NP)")
_RAISED_NOUN_PHRASE = Category("NP/(NP\\NP)")
_SENTENCE_OPENERS = CONJUNCTIONS | {"INTJ", "UH", "SBAR", "PP", "NP", "S", "LST"}


class Deriver:
    """Derives one tree. `used_marks` are the punctuation marks that took part in a rule or a category."""

    def __init__(self, grammar: Grammar) -> None:
        self.grammar = grammar
        self.used_marks: set[Tree] = set()

    def root(self, tree: Tree) -> Derivation:
        phrase = self.complete(tree)
        if phrase.gaps:
            raise ConversionError("unbound trace", str(phrase.category))
        if not self.grammar.is_root(phrase.category):
            raise ConversionError("root not allowed", str(phrase.category))
        return phrase.tree

    def complete(self, node: Tree) -> DerivedPhrase:
        """The phrase with its own category. Gaps that it binds become a plain part of that category."""
        phrase = self.derive(node, own_category(node))
        if node.binds is None:
            return phrase
        return DerivedPhrase(phrase.tree, tuple(gap for gap in phrase.gaps if gap.index != node.binds))

    def derive(self, node: Tree, category: Category) -> DerivedPhrase:
        if node.null:
            raise ConversionError("trace as a head", node.label)
        if category.name == "NP" and node.label in ("N", "S", "VP") and own_category(node).name != "NP":
            return change(self.grammar, self.complete(node), NP)
        if node.word:
            is_noun = category is NP and node.label.startswith(("NN", "CD", "FW", "SYM"))
            return change(self.grammar, word(node, N), NP) if is_noun else word(node, category)
        if category is NP and node.label in ("NML", "QP", "NAC"):
            return change(self.grammar, self.derive(node, N), NP)
        if node.is_coordination:
            return self.coordination(node, category)
        return self.headed(node, category)

    def headed(self, node: Tree, category: Category) -> DerivedPhrase:
        head = node.with_role(Role.HEAD)
        assert head
        place = node.children.index(head)
        before, after = node.children[:place], node.children[place + 1 :]
        arguments = {c: self.complete(c) for c in before + after if c.role is Role.ARGUMENT and not c.null}
        after = self.order_gaps(after, arguments, category)
        for child in [*before, *reversed(after)]:
            if child.role is Role.ARGUMENT:
                sought = _sought(child, arguments.get(child))
                is_determiner = category is NP and sought is N and node.label == "NP"
                result = _DETERMINED if is_determiner else category
                category = functor(result, FORWARD if child in after else BACKWARD, sought)
            elif child.role is Role.CLUSTERS:
                for member in reversed(child.children[0].children):
                    if member.role is Role.ARGUMENT:
                        category = functor(category, FORWARD, own_category(member))
        phrase = self.derive(head, category)
        fillers = [child for child in after if child.role is Role.FILLER]
        for child in [*(c for c in after if c not in fillers), *reversed(before), *fillers]:
            phrase = self.attach(node, child, phrase, arguments.get(child), child in before)
        return phrase

    def order_gaps(self, after: list[Tree], arguments: dict[Tree, DerivedPhrase], category: Category) -> list[Tree]:
        """Order a head's arguments and gaps.

        A gap keeps its place if the one argument after it can be raised. Otherwise it is taken last.
        """
        gap = next((child for child in after if child.null), None)
        later = [arguments[child] for child in after[after.index(gap) :] if child in arguments] if gap else []
        if gap is None or not later:
            return after
        taker = functor(category, FORWARD, later[0].category)
        if len(later) == 1 and not later[0].gaps and raised(self.grammar, later[0], BACKWARD, taker):
            return after
        return [*(child for child in after if child is not gap), gap]

    def attach(
        self, parent: Tree, child: Tree, head: DerivedPhrase, argument: DerivedPhrase | None, is_before: bool
    ) -> DerivedPhrase:
        if argument:
            return take_argument(self.grammar, head, argument, BACKWARD if is_before else FORWARD)
        if child.null:
            if is_before or head.gaps:
                raise ConversionError("two gaps, or a gap on the left")
            return DerivedPhrase(head.tree, (child,))
        if child.role is Role.CLUSTERS:
            return join(self.grammar, head, self.clusters(child, head.category), [Rule.BA], "unlike clusters")
        if child.role in (Role.FILLER, Role.TOPIC):
            return self.fill_gap(child, head)
        return self.modify(parent, child, head, is_before)

    def fill_gap(self, filler: Tree, head: DerivedPhrase) -> DerivedPhrase:
        """Fill a gap, in right node raising and topicalisation."""
        if not head.gaps:
            raise ConversionError("no gap for a displaced phrase", str(head.category))
        closed, phrase = DerivedPhrase(head.tree, head.gaps[:-1]), self.complete(filler)
        if filler.role is Role.TOPIC:
            return join(self.grammar, change(self.grammar, phrase, _TOPIC), closed, [Rule.FA])
        return join(self.grammar, closed, phrase, [Rule.FA])

    def modify(self, parent: Tree, adjunct: Tree, head: DerivedPhrase, is_before: bool) -> DerivedPhrase:
        is_noun_phrase = not takes_modifier_category(adjunct) and own_category(adjunct) is NP
        if is_noun_phrase and head.category is NP and not is_before and not introducer(adjunct):
            other, comma = self.complete(adjunct), self.link(None, adjunct)
            return self.conjoin([head, other], [comma])
        bases = list(modifier_bases(head.category))
        is_imperative = parent.label == "S" and head.category.target.feature in ("b", "dcl")
        is_opener = adjunct.label in _SENTENCE_OPENERS or mark_after(adjunct, ",")
        if is_before and is_imperative and is_opener and head.category.arity == 1:
            earlier = parent.children[: parent.children.index(adjunct)]
            if not parent.with_role(Role.ARGUMENT) and not any(child.role is Role.HEAD for child in earlier):
                bases.insert(0, S)
        rules = FORWARD_RULES if is_before else BACKWARD_RULES
        for base in bases:
            modifier = modifier_of(base, is_before)
            pair = (modifier, head.category) if is_before else (head.category, modifier)
            if any(step.rule in rules and unifies(step.category, head.category) for step in self.grammar.binary(*pair)):
                break
        else:
            raise ConversionError("no modifier category", str(head.category))
        phrase = self.as_modifier(adjunct, modifier)
        if phrase.gaps and not is_before and head.category is NP:  # `a picture of _`
            return join(self.grammar, change(self.grammar, head, _RAISED_NOUN_PHRASE), phrase, FORWARD_RULES)
        if phrase.gaps:
            raise ConversionError("extraction from a modifier", str(modifier))
        return join(self.grammar, *((phrase, head) if is_before else (head, phrase)), rules)

    def as_modifier(self, node: Tree, modifier: Category) -> DerivedPhrase:
        is_prenominal = modifier.slash == FORWARD and modifier.target is N and "PRN" not in node.functions
        if takes_modifier_category(node) or is_prenominal:
            return self.derive(node, modifier)
        used_before = set(self.used_marks)
        mark = introducer(node)
        if mark and (modifier.slash == BACKWARD or "PRN" in node.functions) and self.use(mark):
            phrase = self.complete(node)
            return join(self.grammar, word(mark, functor(modifier, FORWARD, phrase.category)), phrase, [Rule.FA])
        phrase = self.complete(node)
        if changed := try_change(self.grammar, phrase, modifier) or self.change_at_comma(node, phrase, modifier):
            return changed
        if phrase.category.target.feature in (None, "adj"):
            self.used_marks = used_before
            return self.derive(node, modifier)
        return change(self.grammar, phrase, modifier)

    def change_at_comma(self, node: Tree, phrase: DerivedPhrase, modifier: Category) -> DerivedPhrase | None:
        for comma, rule in ((mark_before(node, ","), Rule.LTC), (mark_after(node, ","), Rule.RTC)):
            if comma and comma not in self.used_marks:
                mark = word(comma, atom(","))
                pair = (mark, phrase) if rule is Rule.LTC else (phrase, mark)
                if changed := try_join(self.grammar, *pair, [rule], modifier):
                    self.use(comma)
                    return changed
        return None

    def use(self, mark: Tree) -> bool:
        is_free = mark not in self.used_marks
        self.used_marks.add(mark)
        return is_free

    def coordination(self, node: Tree, category: Category) -> DerivedPhrase:
        links: list[DerivedPhrase | None] = []
        conjuncts = [child for child in node.children if child.role is Role.CONJUNCT]
        for conjunct in conjuncts[1:]:
            links.append(self.link(node.children[node.children.index(conjunct) - 1], conjunct))
        while category.is_modifier and None in links:  # side by side, they make one compound modifier
            place = links.index(None)
            pair = conjuncts[place : place + 2]
            pair[0].role, pair[1].role = Role.ADJUNCT, Role.HEAD
            conjuncts[place : place + 2] = [Tree("ADVP", pair)]
            del links[place]
        phrases = [self.conjunct(child, category, child is conjuncts[0]) for child in conjuncts]
        return self.conjoin(phrases, links)

    def link(self, previous: Tree | None, conjunct: Tree) -> DerivedPhrase | None:
        """The conjunction before a conjunct, or the comma that stands for one."""
        if previous and previous.role is Role.CONJUNCTION:
            return self.derive(previous, CONJUNCTION)
        mark = mark_before(conjunct, ",", ";", ":")
        return word(mark, atom(category_name(mark))) if mark and self.use(mark) else None

    def conjunct(self, node: Tree, category: Category, is_first: bool) -> DerivedPhrase:
        if category.is_modifier:
            return self.as_modifier(node, category)
        natural = own_category(node)
        forms = {natural.target.feature, category.target.feature}
        is_same_kind = node.label == "VP" and category.target.name == "S" and not forms <= {"ng", "pss", "adj"}
        is_imposed = category.arity > 1 or category.slash == FORWARD or category.name == "N"
        if is_first or is_same_kind or is_imposed or node.word or unifies(natural, category):
            return self.derive(node, category)
        return self.derive(node, NP if category is NP and natural.target.feature == "ng" else natural)

    def conjoin(self, phrases: list[DerivedPhrase], links: list[DerivedPhrase | None]) -> DerivedPhrase:
        right = phrases[-1]
        for left, link in zip(phrases[-2::-1], links[::-1], strict=True):
            if len(left.gaps) != len(right.gaps):
                raise ConversionError("extraction from one conjunct")
            right = DerivedPhrase(right.tree)
            if link is None:
                right = join(self.grammar, left, right, [Rule.APPO], "phrases side by side")
                continue
            if unifies(left.category, right.category):
                marked = join(self.grammar, link, right, [Rule.CONJ])
            elif unlike := try_join(self.grammar, link, right, [Rule.UCP], left.category.with_conj):
                marked = unlike
            else:
                raise ConversionError("unlike conjuncts", f"{left.category} {link.category} {right.category}")
            right = join(self.grammar, left, marked, [Rule.COORD])
        return right

    def clusters(self, node: Tree, verb: Category) -> DerivedPhrase:
        """Derive an argument cluster.

        Each member of a cluster is a function over the verb, and they compose backward.
        """
        conjuncts = [child for child in node.children if child.role is Role.CONJUNCT]
        links = [self.link(node.children[node.children.index(c) - 1], c) for c in conjuncts[1:]]
        phrases = []
        for conjunct in conjuncts:
            if conjunct.label != "CLUSTER" or conjunct.with_role(Role.HEAD):
                raise ConversionError("unlike clusters")
            cluster, taker = None, verb
            for member in conjunct.children:
                if member.role is Role.ADJUNCT:
                    part: DerivedPhrase | None = self.as_modifier(member, modifier_of(VERB_PHRASE, False))
                else:
                    part = None if member.null else raised(self.grammar, self.complete(member), BACKWARD, taker)
                if part is None:
                    raise ConversionError("unlike clusters")
                taker = taker if member.role is Role.ADJUNCT else taker.result
                cluster = join(self.grammar, cluster, part, [Rule.BC], "unlike clusters") if cluster else part
            assert cluster
            phrases.append(cluster)
        return self.conjoin(phrases, links)


def _sought(node: Tree, phrase: DerivedPhrase | None) -> Category:
    """The category that a head asks of this argument."""
    if "RAISED" in node.functions:
        return NP
    if phrase is None:
        return own_category(node)
    category = phrase.category
    for _ in phrase.gaps:
        if category.is_atom:
            raise ConversionError("extraction from a phrase that changed type")
        category = category.result
    return category
