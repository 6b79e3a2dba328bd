"""Subordinate clauses: conditions and reports take scope over their clause, and participles find their subjects."""

from itertools import takewhile

from ccgpipe.ccg.category import FORWARD, Category, functor
from ccgpipe.semantics.compose.syntax import (
    clause_of,
    fuse,
    is_definite,
    prepositional_phrase,
    subject_of,
    take_first,
    verb_chain,
    without_argument,
)
from ccgpipe.semantics.compose.tree import (
    ADVERB,
    NP,
    POSTMODIFIER,
    VERB_PHRASE,
    Node,
    Op,
    Tree,
    applied,
    changed,
    frame_of,
    is_clause,
    leaf,
    partner,
    silent,
)
from ccgpipe.semantics.drs.symbols import symbol
from ccgpipe.semantics.lexicon.types import is_verb_phrase

_DECLARATIVE = Category.parse("S[dcl]")
_NOUN_CLAUSE = functor(POSTMODIFIER, FORWARD, _DECLARATIVE)


def join_subordinator(tree: Tree, start: int, end: int) -> None:
    """Make one word of "as long as" or "it is not true that", which takes the clause after it."""
    clauses = [node for node in _following(tree, end) if node.category.target.feature in ("dcl", "em")]
    if clauses and _has_subject(clauses[-1]):
        _join_functor(tree, start, end, clauses[-1])


def join_preposition(tree: Tree, start: int, end: int) -> None:
    """Make one word of "according to" or "instead of", which takes the phrase after it."""
    objects = [node for node in _following(tree, end) if node.category.name == "NP" or is_clause(node.category)]
    if objects:
        _join_functor(tree, start, end, objects[-1])


def _following(tree: Tree, end: int) -> list[Node]:
    """The nodes that begin with the first word from this token on, smallest first."""
    first = next((word for word in tree.at[end:] if word), None)
    return [node for node in (first, *first.ancestors()) if node.start >= end] if first else []


def _join_functor(tree: Tree, start: int, end: int, complement: Node) -> None:
    """Make the tokens one word that takes the complement, if together they are a constituent."""
    opening = tree.at[start]
    whole = next((node for node in complement.ancestors() if opening and node in opening.ancestors()), None)
    if whole is None or whole.parent is None or (whole.start, whole.end) != (start, complement.end):
        return
    if not (whole.category.is_modifier or whole.category.name in ("S", "PP")):
        return
    complement = _closed(complement) if complement.category.slash == FORWARD else complement
    anchor = tree.reader.phrase(tree.words[start:end], "IN")
    word = leaf(functor(whole.category, FORWARD, complement.category), anchor._replace(symbol=symbol(anchor.form)))
    tree.at[start:end] = [word] * (end - start)
    tree.replace(whole, Node(Op.APPLY, whole.category, [word, complement]))


def _has_subject(clause: Node) -> bool:
    return clause.category.is_atom or (clause.category.slash == FORWARD and clause.category.result.is_atom)


def _closed(clause: Node) -> Node:
    """A clause that was taken for a relative one, without its gap: its last verb was intransitive after all."""
    if clause.category.is_atom:
        return clause
    last = clause.leaves()[-1]
    path = [last, *takewhile(lambda node: node is not clause.parent, last.ancestors())]
    is_open = all(
        node.category.slash == FORWARD and node.category.argument is clause.category.argument for node in path
    )
    if is_open and "VERB" in last.anchor.keys and not last.term and all(node.op is Op.APPLY for node in path[1:]):
        for node in path:
            node.retype(node.category.result)
        return clause
    return applied(clause, silent(clause.category.argument, clause.head.anchor, "GAP"))


def lift_condition(tree: Tree, word: Node) -> None:
    """Lift a condition or a source over its clause. CCGbank attaches it to the verb, under any negation."""
    parts = prepositional_phrase(word)
    if parts is None:
        return
    modifier, complement = parts
    if "SUPPOSES" in word.anchor.keys:
        if not modifier.category.is_modifier:
            return
        word.mark("CONDITION")
    elif "HABITUAL" in word.anchor.keys:
        if complement.head.anchor.tag not in ("VBZ", "VBP") and "MD" not in complement.keys:
            return
        if modifier.parent and clause_of(modifier.parent).head.anchor.tag == "VBD":
            return
        word.mark("CONDITION")
    if modifier.category.name == "S":
        modifier = _as_adjunct(tree, word, modifier) or modifier
    if modifier.category.is_modifier and modifier.category.target.name == "S":
        _lift(tree, modifier)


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
    modifier = applied(word.retype(functor(ADVERB, FORWARD, _DECLARATIVE)), complement.children[1])
    tree.modify(function, modifier)
    return modifier


def _lift(tree: Tree, modifier: Node, above_subject: bool = True) -> None:
    host = partner(modifier)
    if host is None or not is_verb_phrase(modifier.category.result) or modifier.parent is None:
        return
    clause = clause_of(modifier.parent)
    subject = subject_of(modifier.parent)
    # A pronoun in the condition may be bound by a quantified subject.
    if subject and (not above_subject or (not is_definite(subject) and _has_pronoun(modifier))):
        clause = partner(subject) or clause
    if not is_clause(clause.category) or clause is modifier.parent or not tree.can_detach(modifier):
        return
    tree.detach(modifier)
    parent = clause.parent
    lifted = Node(Op.UNDER, clause.category, [modifier, clause], 1)
    tree.replace(clause, lifted if clause.category.is_atom else applied(modifier, clause), parent)


def _has_pronoun(phrase: Node) -> bool:
    return any("PRONOUN" in word.anchor.keys for word in phrase.leaves())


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
    elif result.target.name == "S" and result.result.is_atom and is_verb_phrase(source):
        _lower_participle(tree, node, child)
    elif source.target.feature == "to" and result is ADVERB and _is_passive(partner(node)):
        _spoken(tree, node, child, "IN_ORDER_TO")  # its subject is the unspoken agent
    elif result is ADVERB and source.target.feature in ("ng", "pss", "adj") and "," in tree.keys_at(node.start - 1):
        _lift(tree, node, above_subject=False)
    elif result.target.name in ("N", "NP") and (host := partner(node)):
        if source.target.feature == "to" and is_verb_phrase(source) and not _is_own_subject(host, child):
            _spoken(tree, node, child, "CONTROLLED")
        elif source.name == "S" and "CONTENT" in host.keys:
            _spoken(tree, node, child, "CONTENT_OF")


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
    if subject is None or predicate is None or subject.keys & {"EX"} or subject.category.feature == "expl":
        return
    if not participle.keys & {"CONDITION", "SOURCE"} and tree.can_detach(node):
        tree.detach(node)
        tree.modify(predicate, changed(functor(VERB_PHRASE, FORWARD, VERB_PHRASE), participle))


def _is_own_subject(noun: Node, infinitive: Node) -> bool:
    """Whether the noun does what its infinitive says, as in "the first ship to arrive" or "work to be done"."""
    if "CONTROLS" in noun.keys:
        return False
    is_ranked = any(word.anchor.keys & {"SUPERLATIVE", "JJS", "RANKING"} for word in noun.leaves())
    return is_ranked or "PERSON" in noun.keys or _is_passive(infinitive)


def read_noun_clause(tree: Tree, word: Node) -> None:
    """Read "the rumour that …" as the noun's content, even where it was taken for a relative clause with a gap."""
    parts = prepositional_phrase(word)
    host = parts and parts[0].category is POSTMODIFIER and partner(parts[0])
    if not parts or not host or "CONTENT" not in host.keys or not _has_subject(parts[1]):
        return
    if parts[1].category.target.name == "S" and (parts[1].category.is_atom or parts[1].category.argument is NP):
        word.retype(_NOUN_CLAUSE).mark("CONTENT_OF", *host.keys & {"fact"})
        tree.replace(parts[0], applied(word, _closed(parts[1])))


def read_gerund(tree: Tree, preposition: Node) -> None:
    """Give the gerund of "prevent Ann from leaving" or "accuse Ann of lying" the verb's object as its subject."""
    parts = prepositional_phrase(preposition)
    if parts is None:
        return
    phrase, gerund = parts
    if gerund.op is Op.CHANGE and is_verb_phrase(gerund.children[0].category):
        gerund = gerund.children[0]
    elif (
        gerund.category.name == "NP"
        and (word := gerund.head).anchor.form.endswith("ing")
        and word.start == preposition.end
    ):
        if word.end != gerund.end or not preposition.anchor.keys & {"from", "without"}:
            return
        word.anchor = tree.reader.retagged(word.anchor, "VBG")
        gerund = word.retype(Category.parse("S[ng]\\NP"))
    if not is_verb_phrase(gerund.category):
        return
    phrase.children[1], gerund.parent = gerund, phrase
    preposition.retype(functor(phrase.category, FORWARD, gerund.category))
    verbs = (word for word in reversed(tree.at[: preposition.start]) if word and "VERB" in word.anchor.keys)
    verb = next(verbs, None)
    if verb is None or not verb.anchor.keys & {"PREVENTS", "FORBIDS", "ACCUSES"} or verb.term:
        return
    if not preposition.anchor.keys & {"from", "of", "for", "into"} or clause_of(verb) not in phrase.ancestors():
        return
    if not is_verb_phrase(verb.category) and verb.category.argument.name not in ("NP", "PP"):
        return
    if tree.can_detach(phrase):
        tree.detach(phrase)
    elif not without_argument(verb, phrase):
        return
    fuse(tree, verb, preposition, "BY_OBJECT")
    take_first(tree, verb, gerund)


def read_by(tree: Tree, word: Node) -> None:
    """Mark the "by" of a passive's agent, which is no time, measure, place or means."""
    parts = prepositional_phrase(word)
    host = parts and partner(parts[0])
    if not parts or not host or parts[1].category.name != "NP" or "PASSIVE" not in tree.before(word.start):
        return
    verb, keys = verb_chain(host)[-1], parts[1].keys
    if verb.category.target.feature != "pss" and verb.anchor.tag != "VBN":
        return
    is_means = "MEANS" in keys and parts[1].end - parts[1].start == 1 and "PLURAL" not in keys
    is_time = bool(keys & {"TIME", "DATE"}) or bool(keys & {"end", "start", "middle"})
    is_place = bool(keys & {"LANDMARK"}) and not verb.anchor.keys & {"ENCLOSES"}
    if not (is_means or is_time or is_place or keys & {"MEASURE", "VBG", "half"} or _is_number(parts[1])):
        word.mark("AGENT")


def _is_number(phrase: Node) -> bool:
    return "NUMERAL" in phrase.keys and phrase.end == phrase.head.end


def read_existential(tree: Tree, there: Node) -> None:
    """Say the place in "there is a dog in the garden" of the dog, as "a dog is in the garden" does."""
    function = partner(there)
    verb = verb_chain(function)[-1] if function and is_verb_phrase(function.category) else None
    if verb is None or "be" not in verb.anchor.keys:
        return
    verb.mark("EXISTS")
    frame = frame_of(verb)
    things = [node for node in frame.arguments if node.category.name == "NP" and node is not there]
    for modifier in frame.modifiers if things else ():
        parts = prepositional_phrase(modifier.head)
        if not parts or parts[0] is not modifier or parts[1].category.name != "NP" or modifier.start < things[0].end:
            continue
        if not parts[1].keys & {"TIME", "DATE"} and tree.can_detach(modifier):
            word = tree.detach(modifier).head.retype(functor(POSTMODIFIER, FORWARD, NP))
            things[0] = tree.modify(things[0], applied(word, parts[1]))
