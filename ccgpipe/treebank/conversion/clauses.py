"""Subjects and predicates, in their usual order and inverted."""

from ccgpipe.ccg.category import Category
from ccgpipe.treebank.conversion.categories import verb_form
from ccgpipe.treebank.conversion.verb_phrases import predicative, take_complements
from ccgpipe.treebank.labels import (
    ADVERBIAL,
    CLAUSES,
    FINITE_VERBS,
    VERBS,
    WH_PHRASES,
    ConversionError,
    first_word,
    is_plain,
    verbs_of,
)
from ccgpipe.treebank.trees import Role, Tree


def clause(node: Tree) -> None:
    if node.child(*VERBS):
        _inversion(node)
        return
    if node.child(*WH_PHRASES) and node.child(*CLAUSES):
        node.label = "SBARQ"
        return
    predicate = next((c for c in node.children if c.label == "VP" and not c.role), None) or predicative(node)
    if predicate and predicate.label == "ADJP" and node.label == "SINV" and not node.child("NP"):
        node.label = "ADJP"  # make [sure that …]
        node.children = [c for child in node.children for c in (child.children if child is predicate else [child])]
        return
    if predicate is None:
        if node.with_function("SBJ") and any(child.correlate for child in node.children):
            raise ConversionError("gapping")
        node.label = "FRAG"
        return
    subject = subject_of(node, predicate)
    is_finite = predicate.label == "VP" and verb_form(predicate) in ("dcl", "b")
    if subject and not is_finite and not node.with_role(Role.ARGUMENT):
        _verbless_clause(node, subject)
        return
    predicate.role = Role.HEAD
    if node.label == "SQ" or (node.label == "SINV" and not subject):
        node.label = "S"
    if subject:
        _take_subject(node, subject, predicate)
    for child in node.children:
        if child.role is None and "PRD" in child.functions and child.label != "VP":
            child.role = Role.ARGUMENT


def subject_of(node: Tree, predicate: Tree) -> Tree | None:
    marked = [child for child in node.children if "SBJ" in child.functions and child is not predicate]
    if marked:
        return marked[-1]
    earlier = node.children[: node.children.index(predicate)]
    phrases = [child for child in earlier if child.label == "NP" and is_plain(child) and not child.role]
    is_finite = any(verb.label in FINITE_VERBS for verb in verbs_of(predicate))
    return phrases[-1] if phrases and is_finite else None


def _take_subject(node: Tree, subject: Tree, predicate: Tree | None) -> Tree:
    subject.role = Role.ARGUMENT
    is_main_verb = not (predicate or node).child("VP")
    if first_word(subject).label == "EX":
        subject.category = Category("NP[thr]")
    elif "EXPL" in subject.functions or ("CLF" in node.functions and first_word(subject).lower == "it"):
        subject.category = Category("NP[expl]")
    elif subject.label == "S" and not subject.with_function("SBJ") and verb_form(subject) == "ng":
        subject.role = Role.HEAD
        place = node.children.index(subject)
        subject = node.group(place, place + 1, "NP", Role.ARGUMENT)
    if subject.category and not is_main_verb:
        subject.add_function("RAISED")  # an auxiliary takes any subject
    if "CLF" in node.functions and predicate:
        _cleft(predicate)
    return subject


def _cleft(phrase: Tree) -> None:
    """Give roles to a cleft. `It was Ann who left`: the verb takes the relative clause."""
    while inner := phrase.child("VP"):
        phrase = inner
    relative = phrase.child("SBAR")
    if relative and relative.child("WHNP") and not relative.children[0].null:
        relative.role, relative.category = Role.ARGUMENT, Category("NP\\NP")


def _verbless_clause(node: Tree, subject: Tree) -> None:
    """Give roles to a clause with no verb.

    A small clause that nothing governs, as in a headline, is a noun phrase with a modifier.
    """
    node.label = "NP" if subject.label == "NP" else "FRAG"
    node.functions -= ADVERBIAL
    subject.role = Role.HEAD


def _inversion(node: Tree) -> None:
    """Give roles to an inverted clause. The verb comes first, and takes its subject and then the rest."""
    verb = node.child(*VERBS)
    assert verb
    verb.role = Role.HEAD
    later = node.children[node.children.index(verb) + 1 :]
    subject = node.with_function("SBJ")
    is_inverted = subject in later
    if not is_inverted and node.label != "SINV":
        node.label = "S"  # a subject question, or a flat clause
        stop = len(node.children)
        verb.role = None
        node.group(stop - len(later) - 1, stop, "VP")
        return
    if subject:
        subject = _take_subject(node, subject, None)
    take_complements(node, verb)
    if node.label == "S":
        node.label = "SQ"
    # In `did she really go`, the adverb belongs to the verb phrase.
    phrase = node.child("VP")
    if subject and is_inverted and phrase and phrase in later:
        start, stop = node.children.index(subject) + 1, node.children.index(phrase) + 1
        if stop - start > 1 and all(child.role is None for child in node.children[start : stop - 1]):
            phrase.role = Role.HEAD
            node.group(start, stop, "VP", Role.ARGUMENT)
