"""The category that a phrase has as an argument or a root, and the category of a modifier."""

from collections.abc import Iterator

from ccgpipe.ccg.category import BACKWARD, Category, atom, functor
from ccgpipe.treebank.labels import (
    ADJECTIVES,
    ADVERBS,
    CLAUSES,
    FINITE_VERBS,
    PREPOSITIONS,
    VERBS,
    WH_PHRASES,
    first_word,
    verbs_of,
)
from ccgpipe.treebank.trees import Role, Tree

N, NP, PP, S = map(atom, ("N", "NP", "PP", "S"))
VERB_PHRASE = Category("S\\NP")
ADJECTIVE = Category("S[adj]\\NP")
_FORMS = {"VB": "b", "VBG": "ng", "VBN": "pss", "TO": "to", **dict.fromkeys(FINITE_VERBS, "dcl")}
_COMPLEMENTISED = {"that": "S[em]", "whether": "S[qem]", "if": "S[qem]", "for": "S[for]"}
_BY_LABEL = {
    "N": N,
    **dict.fromkeys(["PP", "WHPP"], PP),
    **dict.fromkeys(ADJECTIVES | ADVERBS | PREPOSITIONS | {"ADJP", "ADVP", "PRT", "RP"}, ADJECTIVE),
    **dict.fromkeys(["INTJ", "UH", "CC", "CONJP"], Category("S[intj]")),
    **dict.fromkeys(["SBARQ", "WHADVP", "WHADJP"], Category("S[wq]")),
}


def verb_phrase_category(form: str) -> Category:
    return VERB_PHRASE.with_target(atom("S", form))


def verb_form(phrase: Tree) -> str:
    """The feature of a verb phrase or clause, by its first verb's tag."""
    verbs = verbs_of(phrase)
    if verbs:
        verb = verbs[0]
        if verb.label == "VBN" and "PASSIVE" not in verb.functions:
            return "pt" if verb.lower in ("been", "got") else "pss"
        return _FORMS[verb.label]
    word = first_word(phrase).lower
    return "ng" if word.endswith("ing") else "pss" if word.endswith("ed") else "dcl"


def own_category(node: Tree) -> Category:
    """The phrase's category, with every gap inside it filled."""
    if node.category:
        return node.category
    if node.null:
        return own_category(node.filler) if node.filler else _gap_category(node)
    if node.is_coordination:
        return own_category(node.children[0])
    head = node.with_role(Role.HEAD)
    if node.label == "VP" or node.label in VERBS:
        return own_category(head) if head and head.label == "VP" else verb_phrase_category(verb_form(node))
    if head is None or node.label in ("NP", "N"):
        return _BY_LABEL.get(node.label, NP)
    if head.label == node.label and not node.with_role(Role.ARGUMENT):
        return own_category(head)
    if node.label in ("S", "SQ", "SINV"):
        return _clause_category(node, head)
    if node.label == "SBAR":
        return _subordinate_category(node, head)
    if node.label in ("FRAG", "UCP", "RRC", "REF") or (node.label == "SBARQ" and head.label in CLAUSES):
        return own_category(head)
    return _BY_LABEL.get(node.label, NP)


def _gap_category(gap: Tree) -> Category:
    if gap.label in CLAUSES or gap.label == "SBAR":
        return atom("S", "dcl")
    return verb_phrase_category("b") if gap.label == "VP" else _BY_LABEL.get(gap.label, NP)


def _clause_category(node: Tree, head: Tree) -> Category:
    if node.label == "SQ" and head.label in VERBS:
        return atom("S", "q")
    if node.label == "SINV":
        return atom("S", "inv" if "INV" in node.functions else "dcl")
    return atom("S", "dcl") if node.with_role(Role.ARGUMENT) else own_category(head)


def _subordinate_category(node: Tree, head: Tree) -> Category:
    if head.label in WH_PHRASES:
        return NP if "NOM" in node.functions else atom("S", "qem")
    if head.word or head.label in PREPOSITIONS:
        return Category(_COMPLEMENTISED.get(first_word(head).lower, "PP"))
    return own_category(head)


def takes_modifier_category(node: Tree) -> bool:
    """Whether a phrase's head word can simply be a modifier. Clauses and predicates change type instead."""
    if node.word:
        return True
    if node.is_coordination:
        return any(takes_modifier_category(c) for c in node.children if c.role is Role.CONJUNCT)
    head = node.with_role(Role.HEAD)
    if head and node.label == "SBAR" and (head.word or head.label in WH_PHRASES | PREPOSITIONS):
        return True
    if head and node.label in ("SBAR", "FRAG", "UCP", "RRC", "REF"):
        return takes_modifier_category(head)
    if node.label == "NP":
        return not node.functions.isdisjoint(("ADV", "TMP", "LOC", "MNR", "EXT", "DIR"))
    if node.label == "S" and head and not node.with_role(Role.ARGUMENT):
        return head.label in ("PP", "ADVP")
    return node.label not in CLAUSES and node.label not in ("VP", "ADJP")


def modifier_bases(category: Category) -> Iterator[Category]:
    """What a modifier of this category may modify, the plainest first: composition does the rest."""
    base = category
    while not (base.is_atom or base.is_modifier or _is_predicate(base) or base.target.name != "S"):
        base = base.result
    yield _without_verbal_features(base)
    if base.is_modifier or base.is_atom:
        yield _without_verbal_features(category)
    else:
        yield S
        yield _without_verbal_features(category)


def _is_predicate(category: Category) -> bool:
    return category.slash == BACKWARD and category.result.name == "S" and category.argument.name == "NP"


def _without_verbal_features(category: Category) -> Category:
    if category.is_atom:
        return category if category.feature == "adj" else atom(category.name)
    parts = map(_without_verbal_features, (category.result, category.argument))
    return functor(next(parts), category.slash, next(parts))
