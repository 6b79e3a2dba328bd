"""Phrases that modify with no word to join them: participles, infinitives, reports and inverted conditions.

The parser changes their type. What that means depends on the words around, so each may get a silent word.
"""

from ccgpipe.ccg.category import FORWARD, functor
from ccgpipe.semantics.compose.attachment import host_above
from ccgpipe.semantics.compose.clauses import lift
from ccgpipe.semantics.compose.nodes import (
    ADVERB,
    NP,
    POSTMODIFIER,
    VERB_PHRASE,
    Node,
    Op,
    applied,
    changed,
    frame_of,
    partner,
    silent,
)
from ccgpipe.semantics.compose.syntax import (
    determiner_of,
    is_definite,
    predicate_of,
    subject_of,
    verb_chain,
    whole_phrase,
    without_gap,
)
from ccgpipe.semantics.compose.tree import Tree
from ccgpipe.semantics.lexicon.types import is_verb_phrase

_PROVISOS = ("provided", "assuming", "supposing")


def read_change(tree: Tree, node: Node) -> None:
    """Mend a change of type that makes a modifier."""
    if node.category.is_modifier and tree.holds(node):
        (_read_adverbial if node.category.target.name == "S" else _read_adnominal)(tree, node, node.children[0])


def _read_adverbial(tree: Tree, node: Node, child: Node) -> None:
    feature = child.category.target.feature
    if _takes(child, "S") and child.children[0].keys & {"HABITUAL", "CONDITION"} and child.category.is_atom:
        word, clause = child.children  # "once" was taken for an adverb
        tree.replace(node, applied(word.retype(functor(node.category, FORWARD, clause.category)), clause))
    elif child.category.name == "NP" and determiner_of(child).keys & {"NEGATIVE"} and tree.can_detach(node):
        tree.detach(node)  # "No thanks, …" denies nothing that follows
    elif "permitting" in child.keys and child.end - child.start > 1:
        _spoken(tree, node, child, "PROVISO")
    elif feature == "dcl":
        _read_aside(tree, node, child)
    elif "SUPPOSES" in child.keys and _takes(child, "S"):
        word, clause = child.children
        word.retype(functor(node.category, FORWARD, clause.category)).mark("CONDITION")
        tree.replace(node, applied(word, clause))
    elif is_verb_phrase(child.category) and child.head.anchor.form.lower() in _PROVISOS and _is_set_off(tree, node):
        lift(tree, _spoken(tree, node, child, "CONDITION"))  # misparsed, but a condition all the same
    elif child.head.anchor.form.lower() in ("barring", "failing", "pending") and _takes(child, "NP"):
        word, phrase = child.children
        word.retype(functor(node.category, FORWARD, phrase.category)).mark("PROVISO")
        tree.replace(node, applied(word, phrase))
    elif is_verb_phrase(child.category) and node.category.result.is_atom:
        _lower_participle(tree, node, child)
    elif node.category is ADVERB and feature == "to":
        _read_infinitive(tree, node, child)
    elif node.category is ADVERB and feature in ("ng", "pss", "adj"):
        _read_participle(tree, node, child)


def _is_set_off(tree: Tree, node: Node) -> bool:
    return node.start == 0 or "MARK" in tree.keys_at(node.start - 1) or "that" in tree.keys_at(node.start + 1)


def _read_infinitive(tree: Tree, node: Node, child: Node) -> None:
    """An infinitive after a verb phrase, which is the subject's purpose unless the words say otherwise."""
    if noun := _controlling_noun(tree, node):
        word = silent(functor(POSTMODIFIER, FORWARD, child.category), child.head.anchor, "CONTROLLED")
        tree.detach(node)
        tree.modify(whole_phrase(noun), applied(word, child))
    elif host := partner(node):
        verb = verb_chain(host)[-1]
        objects = [
            other for other in frame_of(verb).arguments if other.category.name == "NP" and other.start > verb.start
        ]
        if verb.keys & {"be", "become"} and objects and _is_ranked(objects[0]) and tree.can_detach(node):
            tree.move(host, objects[0], tree.detach(node).retype(POSTMODIFIER))  # became the first state to vote
            return
        appeals = "APPEALS" in verb.keys and tree.keys_at(verb.end) & {"IN", "TO"}  # called on Ann to resign
        if (
            appeals
            or "be" in verb.keys
            or _may_be_the_objects(tree, node, child)
            or (_is_passive(host) and "DIRECTS" not in verb.keys)
        ):
            _spoken(tree, node, child, "IN_ORDER_TO")  # its subject is someone else


def _may_be_the_objects(tree: Tree, node: Node, infinitive: Node) -> bool:
    """Whether the noun before may be the infinitive's subject: "found a lawyer to help", "picked Ann to be chair"."""
    noun = tree.at[node.start - 1] if node.start else None
    if noun is None or not noun.keys & {"NOUN", "NAME", "PRP"} or noun.keys & {"DATE", "TIME"}:
        return False
    is_role = "be" in tree.keys_at(infinitive.start + 1)
    return is_role or (noun.keys >= {"PERSON", "NOUN"} and not is_definite(whole_phrase(noun)))


def _read_participle(tree: Tree, node: Node, child: Node) -> None:
    """A participle after a verb phrase. In "…, leading to losses" its subject is the event."""
    if child.category.target.feature == "ng" and child.op is not Op.COORDINATE and _is_result(child, partner(node)):
        lift(tree, _spoken(tree, node, child, "OF_THE_EVENT"), above_subject=False)
    elif "," in tree.keys_at(node.start - 1):
        is_doubtful = child.category.target.feature != "ng" and _follows_indefinite(tree, node)
        lift(tree, _spoken(tree, node, child, "OF_SOMETHING") if is_doubtful else node, above_subject=False)


def _follows_indefinite(tree: Tree, participle: Node) -> bool:
    """Whether it may describe the object, as in "faces a deficit next year, caused by a strike"."""
    host = partner(participle)
    phrases = [node for node in host.descendants() if node.category.name == "NP"] if host else []
    last = max(phrases, key=lambda node: (node.end, node.start), default=None)
    return last is not None and not last.keys & {"TIME", "DATE"} and bool(determiner_of(last).keys & {"a", "any"})


def _is_result(participle: Node, host: Node | None) -> bool:
    is_causative = participle.keys & {"make", "leave"} and len(frame_of(participle.head).arguments) > 1
    is_means = "use" in participle.keys and _is_passive(host)
    return host is not None and bool("RESULTS" in participle.keys or is_causative or is_means)


def _read_adnominal(tree: Tree, node: Node, child: Node) -> None:
    source, host = child.category, partner(node)
    if host is None or node.category.target.name not in ("N", "NP"):
        return
    if _takes(child, "NP") and "REPORT" in child.keys and source.target.feature == "dcl":
        read_inverted_report(tree, node, child)
    elif source.target.feature == "ng" and _is_of_the_clause(tree, node, host):
        _raise_participle(tree, node, child)
    elif source.target.feature == "to" and source.argument is NP and source.slash == FORWARD and _is_right(host):
        _spoken(tree, node, without_gap(child), "CONTROLLED")  # a right to inspect is not inspected
    elif source.target.feature == "to" and is_verb_phrase(source) and not _is_own_subject(host, child):
        _spoken(tree, node, child, "CONTROLLED")
    elif source.name == "S" and "CONTENT" in host.keys:
        _spoken(tree, node, child, "CONTENT_OF")


def _is_of_the_clause(tree: Tree, participle: Node, noun: Node) -> bool:
    """Whether a last ", meaning that …" or ", saying that …" follows a noun that does no such thing."""
    if "," not in tree.keys_at(participle.start - 1) or "." not in tree.keys_at(participle.end):
        return False
    takes_clause = any(node.category.name == "S" for node in frame_of(participle.head).arguments)
    if participle.keys & {"REPORT", "mean"}:
        return takes_clause and not noun.keys & {"PERSON", "NAME", "CONTENT", "BODY", "letter", "message"}
    return bool(participle.keys & {"result", "lead", "cause", "prompt", "force", "spark", "trigger"})


def _raise_participle(tree: Tree, node: Node, participle: Node) -> None:
    predicate = next((above for above in node.ancestors() if is_verb_phrase(above.category)), None)
    host = partner(node)
    if host and predicate and predicate.category.target.feature != "adj" and tree.can_detach(node):
        tree.move(host, predicate, tree.detach(node).retype(ADVERB))
        _read_participle(tree, node, participle)


def read_inverted_report(tree: Tree, node: Node, report: Node) -> None:
    """Read the "say engineers" of "the leak, say engineers, did harm" as the source of its clause."""
    (verb, speaker), predicate = report.children, predicate_of(whole_phrase(node.parent or node))
    if predicate and tree.can_detach(node) and "," in tree.keys_at(node.start - 1):
        tree.detach(node)
        verb.retype(functor(ADVERB, FORWARD, NP)).mark("SOURCE")
        tree.modify(predicate, modifier := applied(verb, speaker))
        lift(tree, modifier)


def _is_right(noun: Node) -> bool:
    return "CONTROLS" in noun.keys and not noun.keys & {"offer", "promise", "plan", "decision", "time", "agreement"}


def _controlling_noun(tree: Tree, infinitive: Node) -> Node | None:
    """The "freedom" of "protects the freedom to copy", where the infinitive was taken for the verb's purpose."""
    noun = tree.at[infinitive.start - 1] if infinitive.start else None
    if noun and "NAME" in noun.keys and (above := host_above(whole_phrase(noun))):  # the request of Ann to leave
        noun = above.head
    if noun is None or "CONTROLS" not in noun.keys:
        noun = _granted_right(tree, infinitive) or noun
    if noun is None or "CONTROLS" not in noun.keys or noun.keys & {"way", "time"} or not tree.can_detach(infinitive):
        return None
    return noun if noun.category.name == "N" and tree.holds(noun) and whole_phrase(noun).category.name == "NP" else None


def _granted_right(tree: Tree, infinitive: Node) -> Node | None:
    """The noun in "grants a licence, free of charge, to use it" or "permission is granted to anyone to use it"."""
    for verb in filter(None, tree.at[: infinitive.start]):
        for phrase in (subject_of(verb), *frame_of(verb).arguments) if verb.keys & {"grant", "give"} else ():
            if phrase and "PERMISSION" in phrase.keys and "TO" not in tree.keys_at(phrase.head.end):
                return phrase.head
    return None


def _is_passive(phrase: Node | None) -> bool:
    return phrase is not None and verb_chain(phrase)[-1].category.target.feature == "pss"


def _takes(node: Node, atom: str) -> bool:
    return node.op is Op.APPLY and node.children[0].op is Op.WORD and node.children[1].category.name == atom


def _spoken(tree: Tree, change: Node, child: Node, key: str) -> Node:
    """Put a silent word in the place of a change of type, so that a template may choose it by its key."""
    word = silent(functor(change.category, FORWARD, child.category), child.head.anchor, key)
    return tree.replace(change, Node(Op.APPLY, change.category, [word, child]))


def _read_aside(tree: Tree, node: Node, clause: Node) -> None:
    """A clause that modifies another: "police say", or "should the pump fail"."""
    first = tree.words[clause.start]
    if clause.category.is_atom and first.form.lower() in ("should", "had", "were") and tree.at[clause.start]:
        (tree.at[clause.start] or clause).mark("INVERTED")
        lift(tree, _spoken(tree, node, clause, "CONDITION"))
    elif clause.category.is_atom and verb_chain(clause)[-1].anchor.keys & {"REPORT", "BELIEF"}:
        lift(tree, _spoken(tree, node, clause, "REPORTS"))
    elif not clause.category.is_atom and clause.category.argument.name == "S":
        lift(tree, node)


def _lower_participle(tree: Tree, node: Node, participle: Node) -> None:
    """Attach "Having sold the farm, …" to the verb phrase, whose subject it shares."""
    clause = partner(node)
    while clause and clause.op is Op.COORDINATE:
        clause = clause.children[0]
    subject = clause and subject_of(clause.head)
    predicate = subject and partner(subject)
    if (
        subject is None
        or predicate is None
        or predicate in node.ancestors()
        or subject.keys & {"EX"}
        or subject.category.feature == "expl"
    ):
        return
    is_dangling = "FRAMES" in participle.keys or ("use" in participle.keys and _is_passive(predicate))
    is_dangling = is_dangling and participle.category.target.feature == "ng"  # "Starting in May, …"
    is_dangling |= "TO" in participle.keys and _is_passive(predicate)  # "To save time, the vote was dropped"
    if not is_dangling and not participle.keys & {"CONDITION", "SOURCE"} and tree.can_detach(node):
        tree.detach(node)
        tree.modify(predicate, changed(functor(VERB_PHRASE, FORWARD, VERB_PHRASE), participle))


def _is_own_subject(noun: Node, infinitive: Node) -> bool:
    """Whether the noun does what its infinitive says, as in "the first ship to arrive" or "work to be done"."""
    if "CONTROLS" in noun.keys:
        return False
    return _is_ranked(noun) or "PERSON" in noun.keys or _is_passive(infinitive)


def _is_ranked(noun: Node) -> bool:
    return any(word.anchor.keys & {"SUPERLATIVE", "JJS", "RANKING"} for word in noun.leaves())
