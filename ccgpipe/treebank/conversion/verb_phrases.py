"""Verbs and their complements, small clauses and argument clusters."""

from ccgpipe.ccg.category import Category
from ccgpipe.treebank.conversion.categories import verb_form, verb_phrase_category
from ccgpipe.treebank.conversion.coordination import coordinate
from ccgpipe.treebank.conversion.marks import introducer, mark_before
from ccgpipe.treebank.labels import (
    ASIDES,
    VERBS,
    ConversionError,
    first_word,
    is_verb_complement,
    verbs_of,
)
from ccgpipe.treebank.trees import Role, Tree

_HAVE = frozenset(["have", "has", "had", "having", "'ve", "'d"])
_DO = frozenset(["do", "does", "did"])
_BE = frozenset(["be", "is", "are", "am", "was", "were", "been", "being", "'re", "'m", "get", "got", "gets"])


def verb_phrase(node: Tree) -> None:
    verb = node.child(*VERBS, "TO") or node.child("VP")
    if verb is None:  # a verb with the wrong tag
        verb = next((c for c in node.children if c.word and c.label not in ASIDES), None)
    if verb is None:
        if any(child.correlate for child in node.children):
            raise ConversionError("gapping")
        node.label = "FRAG"
        return
    verb.role = Role.HEAD
    if verb.label != "VP":
        take_complements(node, verb)


def take_complements(node: Tree, verb: Tree) -> None:
    for child in node.children[node.children.index(verb) + 1 :]:
        if child.role is None and (child.null or is_verb_complement(child)) and not _is_particle(child):
            is_aside = child.label == "NP" and _follows_complement(child, node)
            child.role = None if is_aside else Role.ARGUMENT
            if child.label == "VP" and not child.null:
                child.category = _form_after_auxiliary(verb, child)
    split_small_clauses(node)


def _is_particle(child: Tree) -> bool:
    return child.label == "PRT" and "PRD" not in child.functions


def _follows_complement(child: Tree, node: Tree) -> bool:
    """Whether a noun phrase is an afterthought, which a comma or a dash sets off from an earlier complement."""
    has_complement = any(
        other.role is Role.ARGUMENT and "SBJ" not in other.functions
        for other in node.children[: node.children.index(child)]
    )
    return has_complement and not child.null and bool(mark_before(child, ",") or introducer(child))


def _form_after_auxiliary(auxiliary: Tree, phrase: Tree) -> Category | None:
    """A verb phrase's form, by its auxiliary. The auxiliary is better evidence than the verb's tag."""
    word = first_word(auxiliary).lower
    tags = [verb.label for verb in verbs_of(phrase)][:1]
    if tags == ["TO"]:
        return None
    if auxiliary.label in ("MD", "TO") or word in _DO:
        return verb_phrase_category("b")
    if word in _HAVE and tags != ["VBG"]:
        return verb_phrase_category("pt")
    if word in _BE and tags in (["VBD"], ["VBN"], []):
        return verb_phrase_category("pss")
    if word == "'s" and tags in (["VBD"], ["VBN"]):
        return verb_phrase_category("pss" if "PASSIVE" in verbs_of(phrase)[0].functions else "pt")
    return None


def predicative(node: Tree) -> Tree | None:
    return next((c for c in node.children if "PRD" in c.functions and c.role is None and not c.null), None)


def split_small_clauses(node: Tree) -> None:
    """Split small clauses.

    `made [it clear]`, `for [her to go]`: the head takes the subject and the predicate one after the other.
    """
    for child in list(node.children):
        subject = child.with_function("SBJ") if child.label == "S" and child.role is Role.ARGUMENT else None
        predicate = child.child("VP") or predicative(child)
        if subject is None or predicate is None or "TPC" in child.functions or "SEZ" in child.functions:
            continue
        if predicate.label == "VP" and verb_form(predicate) == "dcl":
            continue
        if node.label == "SBAR" and predicate.label == "VP" and verb_form(predicate) == "b":
            continue  # a subjunctive
        subject.role = predicate.role = Role.ARGUMENT
        subject.functions -= {"SBJ"}
        predicate.binds = predicate.binds or child.binds
        if "EXPL" in subject.functions:
            subject.category = Category("NP[expl]")
            for extraposed in child.children[child.children.index(predicate) + 1 :]:
                extraposed.role = Role.ARGUMENT if extraposed.label in ("S", "SBAR") else extraposed.role
        node.replace(child, child.children)


def argument_clusters(node: Tree) -> bool:
    """Bracket argument clusters.

    `gave [her tea] and [him coffee]`: the verb of the first conjunct is lifted out of it.
    """
    conjuncts = [child for child in node.children if child.label == "VP"]
    if len(conjuncts) < 2 or node.child(*VERBS, "TO") or not conjuncts[0].children:
        return False
    first, *others = conjuncts
    if any(other.null or verbs_of(other) or not any(c.correlate for c in other.children) for other in others):
        return False
    verb = first.child(*VERBS, "TO")
    if verb is None:
        raise ConversionError("gapping")
    start, stop = node.children.index(first), node.children.index(conjuncts[-1]) + 1
    shared = first.children[: max(len(first.children) - len(others[0].children), first.children.index(verb) + 1)]
    if first.child("VP"):  # an auxiliary: look for the clusters one level down
        inner = first.children[-1]
        first.children[-1] = Tree("VP", [inner, *node.children[start + 1 : stop]])
        del node.children[start + 1 : stop]
        return False
    first.children = first.children[len(shared) :]
    if not first.children:
        raise ConversionError("gapping")
    for conjunct in conjuncts:
        conjunct.label = "CLUSTER"
        for child in conjunct.children:
            child.role = Role.ARGUMENT if is_verb_complement(child) else Role.ADJUNCT
    clusters = coordinate(node, start, stop, conjuncts, "CLUSTERS")
    clusters.role = Role.CLUSTERS
    node.replace(clusters, [*shared, clusters])
    verb_phrase(node)
    return True
