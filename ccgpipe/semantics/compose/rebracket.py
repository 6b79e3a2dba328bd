"""From CCGbank's attachments to those that the meaning needs. Each repair is set off by a word's keys."""

from collections.abc import Callable
from functools import lru_cache

from ccgpipe.semantics.compose import (
    apposition,
    attachment,
    clauses,
    comparison,
    complements,
    coordination,
    gapping,
    generics,
    interruptions,
    limits,
    modifiers,
    plurals,
    predicates,
    quantifiers,
    sharing,
)
from ccgpipe.semantics.compose.brackets import drop_brackets
from ccgpipe.semantics.compose.changes import read_change
from ccgpipe.semantics.compose.ellipsis import drop_tag_question, read_ellipsis
from ccgpipe.semantics.compose.figures import join_figures
from ccgpipe.semantics.compose.names import join_names
from ccgpipe.semantics.compose.nodes import Node
from ccgpipe.semantics.compose.noun_phrases import build_noun_phrases
from ccgpipe.semantics.compose.set_phrases import join_set_phrases
from ccgpipe.semantics.compose.titles import join_titles, read_first_word
from ccgpipe.semantics.compose.tree import Tree
from ccgpipe.semantics.compose.verb_lists import restore_verbs

Repair = Callable[[Tree, Node], None]
# In the order in which they are made, with the keys that set each off.
_REPAIRS: list[tuple[Repair, str]] = [
    (gapping.drop_gapped, "and"),
    (interruptions.read_report, "REPORT"),
    (interruptions.read_source, "say says said"),
    (interruptions.read_claim, "REPORT BELIEF"),
    (clauses.read_reporter, "VIEWS"),
    (attachment.raise_conjunct, "and or"),
    (attachment.raise_from_name, "IN TO"),
    (attachment.raise_to_verb, "with to into from as include"),
    (attachment.lower_time, "and but"),
    (attachment.read_relative, "WP WDT"),
    (attachment.lower_relative, "every each any that"),
    (comparison.read_comparison, "than as"),
    (comparison.read_order, "before after"),
    (predicates.read_dating, "in on at before after"),
    (predicates.deny_preposition, "not"),
    (comparison.read_extent, "MEASURE"),
    (predicates.join_particle, "RP PARTICLE"),
    (complements.read_gerund, "from of for into without"),
    (complements.read_habit, "quit give stop start begin keep resume avoid"),
    (complements.control_gerund, "TAKES_GERUND"),
    (coordination.share_object, "in into on onto to up"),
    (predicates.join_seeking, "SEEKS"),
    (predicates.join_graded, "JJ JJR VBN"),
    (predicates.read_frequency, "FREQUENCY"),
    (complements.read_aspect, "ASPECTUAL STOPS see hear watch"),
    (complements.read_creation, "CREATES"),
    (predicates.join_rank, "JJS"),
    (modifiers.join_kinds, "and"),
    (modifiers.extend_choice, "or"),
    (modifiers.read_rank, "RANKING JJS"),
    (modifiers.read_share, "of"),
    (modifiers.read_relational, "JJ"),
    (modifiers.read_gerundive, "VBG"),
    (quantifiers.read_only, "only"),
    (quantifiers.read_which, "which"),
    (quantifiers.read_shop, "POS"),
    (quantifiers.read_alone, "all each none neither"),
    (predicates.join_complement, "JJ JJR JJS"),
    (predicates.join_time, "TIME DATE"),
    (complements.read_truth, "true false possible impossible FACTIVE"),
    (complements.read_noun_clause, "that"),
    (complements.read_clefted_noun, "that"),
    (complements.read_specification, "SPECIFIED"),
    (complements.read_weekday, "WEEKDAY"),
    (complements.read_value, "NUMERAL"),
    (coordination.read_instead, "INSTEAD_OF"),
    (apposition.read_brackets, "MARK"),
    (limits.drop_if_not, "if"),
    (limits.read_denied_adjunct, "not never"),
    (limits.read_comment, "NEGATIVE"),
    (clauses.lift_aside, "BACKGROUND"),
    (complements.read_existential, "EX"),
    (complements.read_by, "by"),
    (complements.read_means, "by for in through as whether"),
    (quantifiers.read_partitive, "of"),
    (quantifiers.read_exception, "EXCEPT but"),
    (sharing.share_bound, "AT_MOST LESS_THAN EXACTLY"),
    (sharing.read_not_both, "both"),
    (plurals.read_count, "WHOLE"),
    (plurals.read_joint, "NUMERAL"),
    (quantifiers.read_unrealised, "of for with against as on from like"),
    (complements.read_role, "on in with at from"),
    (quantifiers.read_bare_denial, "NEGATIVE_QUANTIFIER UNIVERSAL"),
    (quantifiers.read_object, "INTENSIONAL AVERTS SEEKS give about JJ DEPICTS"),
    (coordination.pair_up, "respectively"),
    (clauses.read_viewpoint, "in as for to without upon per under by from on"),
    (clauses.read_sequel, "after while"),
    (clauses.lift_condition, "CONDITION SUPPOSES HABITUAL SOURCE EXCEPT PROVISO"),
    (limits.read_ever, "AT_ANY_TIME"),
    (limits.read_denied_modal, "shall should must would"),
    (limits.read_inability, "can could"),
    (quantifiers.read_floating, "all each"),
    (generics.read_generic, "VBP VBZ MD"),
    (complements.read_prohibition, "MD"),
    (quantifiers.read_proviso, "APPROVAL"),
    (quantifiers.read_such, "such"),
    (quantifiers.read_near, "almost nearly half"),
    (quantifiers.read_either, "either"),
    (quantifiers.link_inversely, "every each all"),
    (quantifiers.read_some, "some someone somebody something"),
    (quantifiers.read_existence, "exist"),
    (quantifiers.read_any, "any anyone anybody anything"),
    (limits.read_aside, "EXEMPLIFIES WP WDT WP$ whether"),
    (plurals.read_proportion, "SHARE MEASURE PROPORTION"),
]
_ANY_KEY = frozenset(key for _, keys in _REPAIRS for key in keys.split())
_SET_OFF_BY = {key: [order for order, (_, keys) in enumerate(_REPAIRS) if key in keys.split()] for key in _ANY_KEY}
_ELIDING = frozenset(["be", "do", "have", "MD", "TO"])


def rebracket(tree: Tree, earlier: Tree | None = None) -> Tree:
    """Repair the tree in place. `earlier` is the sentence before, where an elided verb phrase may be found."""
    if "?" in tree.parse.words[-2:]:
        drop_tag_question(tree)
    if "even" in tree.parse.words:
        predicates.read_even(tree)
    join_set_phrases(tree)
    join_figures(tree)
    drop_brackets(tree)
    read_first_word(tree)
    join_titles(tree)
    join_names(tree)
    coordination.pair_conjunctions(tree)
    build_noun_phrases(tree)
    restore_verbs(tree)
    coordination.read_lists(tree)
    for change in tree.changes:
        read_change(tree, change)
    words = [word for word in dict.fromkeys(tree.at) if word]
    wanted = [(order, place) for place, word in enumerate(words) for order in _repairs(word.anchor.keys)]
    for order, place in sorted(wanted):
        if tree.holds(words[place]):
            _REPAIRS[order][0](tree, words[place])
    for word in words:
        if not _ELIDING.isdisjoint(word.anchor.keys) and word.category.arity < 3 and not word.term and tree.holds(word):
            read_ellipsis(tree, word, earlier)
    return tree


@lru_cache(maxsize=1 << 16)
def _repairs(keys: frozenset[str]) -> tuple[int, ...]:
    """The places in _REPAIRS of those that a word sets off."""
    return tuple({order for key in keys & _ANY_KEY for order in _SET_OFF_BY[key]})
