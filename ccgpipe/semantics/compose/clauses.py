"""Subordinate clauses: conditions and reports take scope over their clause, and participles find their subjects."""

from ccgpipe.ccg.category import FORWARD, functor
from ccgpipe.semantics.compose.syntax import (
    clause_of,
    determiner_of,
    has_pronoun,
    is_definite,
    prepositional_phrase,
    subject_of,
    verb_chain,
    whole_phrase,
    without_argument,
)
from ccgpipe.semantics.compose.tree import (
    ADVERB,
    POSTMODIFIER,
    VERB_PHRASE,
    Node,
    Op,
    Tree,
    applied,
    changed,
    is_clause,
    partner,
    silent,
)
from ccgpipe.semantics.lexicon.types import is_verb_phrase

_PROVISOS = ("provided", "assuming", "supposing")


def lift_condition(tree: Tree, word: Node) -> None:
    """Lift a condition or a source over its clause. CCGbank attaches it to the verb, under any negation."""
    parts = prepositional_phrase(word)
    if parts is None:
        return
    modifier, complement = parts
    if word.keys & {"EXCEPT", "PROVISO"}:
        if modifier.category is ADVERB:
            _lift(tree, modifier)
        return
    if modifier.category.name == "S" and ("HABITUAL" in word.anchor.keys or complement.category.name != "S"):
        return  # a question, as in "show me where he is"
    if "SUPPOSES" in word.anchor.keys:
        if not modifier.category.is_modifier:
            return
        word.mark("CONDITION")
    elif "HABITUAL" in word.anchor.keys:
        is_reduced = complement.category.target.feature in ("adj", "pss", "ng")  # "where necessary"
        if complement.head.anchor.tag not in ("VBZ", "VBP") and "MD" not in complement.keys and not is_reduced:
            return
        if modifier.parent and clause_of(modifier.parent).head.anchor.tag == "VBD":
            return
        word.mark("CONDITION")
    if modifier.category.name in ("S", "PP") and "SOURCE" not in word.keys:
        modifier = _as_adjunct(tree, word, modifier) or modifier
    elif modifier.category is POSTMODIFIER and "SUBORDINATOR" in word.keys:
        modifier = _as_adverbial(tree, word, modifier) or modifier
    is_reduced = is_verb_phrase(complement.category)
    if is_reduced and (complement.keys & {"UNSAID_SUBJECT"} or "SUBORDINATOR" in word.keys):
        word.mark("ANYONES")  # "if necessary" is not said of the subject
    if modifier.category.is_modifier and modifier.category.target.name == "S":
        _lift(tree, modifier, above_subject=not is_reduced or "ANYONES" in word.keys)


def read_viewpoint(tree: Tree, word: Node) -> None:
    """Read "in Ann's opinion", an opening "in the film" and "as Ann tells it" as the sources of their clauses."""
    parts = prepositional_phrase(word)
    if parts is None or parts[0].category.target.name != "S" or not parts[0].category.is_modifier:
        return
    modifier, complement = parts
    is_opening = modifier.category.slash == FORWARD
    if "without" in word.keys:
        if is_opening and modifier.parent and clause_of(modifier.parent).head.anchor.tag not in ("VBD", "VBN"):
            word.mark("LACKING")  # "without water, plants die"
        return
    if word.keys & {"for", "to"}:
        is_person = complement.keys & {"PERSON", "PRP"} and complement.category.name == "NP"
        if not (is_opening and is_person and modifier.parent and "be" in modifier.parent.keys):
            return
        word.mark("SOURCE")
    elif "as" in word.keys:
        if complement.category.name != "S" or not is_opening or "REPORT" not in verb_chain(complement)[-1].keys:
            return
        word.mark("REPORTS")
    elif complement.category.name == "NP" and (
        "OPINION" in complement.keys or (is_opening and "FICTION" in complement.keys)
    ):
        word.mark("SOURCE")
    else:
        return
    _lift(tree, modifier)


def read_sequel(_: Tree, word: Node) -> None:
    """Take nothing for granted in "after Ann arrives", which may not have happened yet."""
    parts = prepositional_phrase(word)
    host = parts and parts[0].parent
    if parts and host and parts[1].category.name == "S" and parts[1].head.anchor.tag in ("VBZ", "VBP"):
        main = clause_of(host).head
        if "after" in word.keys or "MD" in main.keys or main.category.target.feature == "b":
            word.mark("PENDING")


def lift_aside(tree: Tree, word: Node) -> None:
    """Lift a clause that a comma sets off, such as "…, although it rained", out of any negation or modal."""
    parts = prepositional_phrase(word)
    if parts and parts[0].category is ADVERB and is_clause(parts[1].category) and "," in tree.keys_at(word.start - 1):
        _lift(tree, parts[0], above_subject=False)


def _as_adjunct(tree: Tree, word: Node, complement: Node) -> Node | None:
    """Mend "pays if he can", where the verb was thought to ask a question."""
    function = partner(complement)
    if function is None or function.category.is_modifier or function.keys & {"ASKS", "be"}:
        return None
    if not without_argument(function.head, complement) or not is_verb_phrase(function.category):
        return None
    clause = complement.children[1]
    modifier = applied(word.retype(functor(ADVERB, FORWARD, clause.category)), clause)
    tree.modify(function, modifier)
    return modifier


def _as_adverbial(tree: Tree, word: Node, modifier: Node) -> Node | None:
    """Mend "gives no warranty to the extent that …", where the condition was given to a noun."""
    host = next((node for node in modifier.ancestors() if is_clause(node.category)), None)
    if host is None or not is_verb_phrase(host.category) or not tree.can_detach(modifier):
        return None
    clause = tree.detach(modifier).children[1]
    adverbial = applied(word.retype(functor(ADVERB, FORWARD, clause.category)), clause)
    tree.modify(host, adverbial)
    return adverbial


def _lift(tree: Tree, modifier: Node, above_subject: bool = True) -> None:
    host = partner(modifier)
    if host is None or not is_verb_phrase(modifier.category.result) or modifier.parent is None:
        return
    clause = clause_of(modifier.parent)
    subject = subject_of(modifier.parent)
    # A pronoun in the condition may be bound by a quantified subject.
    if subject and (not above_subject or (not is_definite(subject) and has_pronoun(modifier))):
        clause = partner(subject) or clause
        if above_subject and "NEGATIVE" in determiner_of(subject).anchor.keys:
            modifier.head.mark("RESTRICTS")  # "no claim is valid unless it is signed" speaks of unsigned claims
    if not is_clause(clause.category) or clause is modifier.parent or not tree.can_detach(modifier):
        return
    tree.detach(modifier)
    parent = clause.parent
    lifted = Node(Op.UNDER, clause.category, [modifier, clause], 1)
    tree.replace(clause, lifted if clause.category.is_atom else applied(modifier, clause), parent)


def read_change(tree: Tree, node: Node) -> None:
    """Mend a change of type whose silent word depends on the words around it."""
    child, result = node.children[0], node.category
    if not result.is_modifier or not tree.holds(node):
        return
    source = child.category
    if result.target.name == "S" and source.target.name == "S" and source.target.feature == "dcl":
        _read_aside(tree, node, child)
    elif result.target.name == "S" and "SUPPOSES" in child.keys and _is_verb_and_clause(child):
        word, clause = child.children
        word.retype(functor(result, FORWARD, clause.category)).mark("CONDITION")
        tree.replace(node, applied(word, clause))
    elif result.target.name == "S" and is_verb_phrase(source) and child.head.anchor.form.lower() in _PROVISOS:
        _lift(tree, _spoken(tree, node, child, "CONDITION"))  # misparsed, but a condition all the same
    elif result.target.name == "S" and result.result.is_atom and is_verb_phrase(source):
        _lower_participle(tree, node, child)
    elif source.target.feature == "to" and result is ADVERB and (noun := _controlling_noun(tree, node)):
        word = silent(functor(POSTMODIFIER, FORWARD, source), child.head.anchor, "CONTROLLED")
        tree.detach(node)
        tree.modify(whole_phrase(noun), applied(word, child))
    elif source.target.feature == "to" and result is ADVERB and _is_passive(partner(node)):
        _spoken(tree, node, child, "IN_ORDER_TO")  # its subject is the unspoken agent
    elif result is ADVERB and source.target.feature == "ng" and "RESULTS" in child.keys:
        _lift(tree, _spoken(tree, node, child, "OF_THE_EVENT"), above_subject=False)  # "…, leading to losses"
    elif result is ADVERB and source.target.feature in ("ng", "pss", "adj") and "," in tree.keys_at(node.start - 1):
        _lift(tree, node, above_subject=False)
    elif result.target.name in ("N", "NP") and (host := partner(node)):
        if source.target.feature == "to" and is_verb_phrase(source) and not _is_own_subject(host, child):
            _spoken(tree, node, child, "CONTROLLED")
        elif source.name == "S" and "CONTENT" in host.keys:
            _spoken(tree, node, child, "CONTENT_OF")


def _controlling_noun(tree: Tree, infinitive: Node) -> Node | None:
    """The "freedom" of "protects the freedom to copy", where the infinitive was taken for the verb's purpose."""
    noun = tree.at[infinitive.start - 1] if infinitive.start else None
    if noun is None or "CONTROLS" not in noun.keys or noun.keys & {"way", "time"} or not tree.can_detach(infinitive):
        return None
    return noun if noun.category.name == "N" and tree.holds(noun) and whole_phrase(noun).category.name == "NP" else None


def _is_passive(phrase: Node | None) -> bool:
    return phrase is not None and verb_chain(phrase)[-1].category.target.feature == "pss"


def _is_verb_and_clause(node: Node) -> bool:
    return node.op is Op.APPLY and node.children[0].op is Op.WORD and node.children[1].category.name == "S"


def _spoken(tree: Tree, change: Node, child: Node, key: str) -> Node:
    """Put a silent word in the place of a change of type, so that a template may choose it by its key."""
    word = silent(functor(change.category, FORWARD, child.category), child.head.anchor, key)
    return tree.replace(change, Node(Op.APPLY, change.category, [word, child]))


def _read_aside(tree: Tree, node: Node, clause: Node) -> None:
    """A clause that modifies another: "police say", or "should the pump fail"."""
    first = tree.words[clause.start]
    if clause.category.is_atom and first.form.lower() in ("should", "had", "were") and tree.at[clause.start]:
        (tree.at[clause.start] or clause).mark("INVERTED")
        _lift(tree, _spoken(tree, node, clause, "CONDITION"))
    elif clause.category.is_atom and verb_chain(clause)[-1].anchor.keys & {"REPORT", "BELIEF"}:
        _lift(tree, _spoken(tree, node, clause, "REPORTS"))
    elif not clause.category.is_atom and clause.category.argument.name == "S":
        _lift(tree, node)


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
    is_dangling = "DANGLES" in participle.keys and participle.category.target.feature == "ng"  # "Starting in May, …"
    if not is_dangling and not participle.keys & {"CONDITION", "SOURCE"} and tree.can_detach(node):
        tree.detach(node)
        tree.modify(predicate, changed(functor(VERB_PHRASE, FORWARD, VERB_PHRASE), participle))


def _is_own_subject(noun: Node, infinitive: Node) -> bool:
    """Whether the noun does what its infinitive says, as in "the first ship to arrive" or "work to be done"."""
    if "CONTROLS" in noun.keys:
        return False
    is_ranked = any(word.anchor.keys & {"SUPERLATIVE", "JJS", "RANKING"} for word in noun.leaves())
    return is_ranked or "PERSON" in noun.keys or _is_passive(infinitive)
