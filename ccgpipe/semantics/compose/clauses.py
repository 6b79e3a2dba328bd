"""Subordinate clauses: conditions, exceptions and sources take scope over their clause."""

from ccgpipe.ccg.category import FORWARD, functor
from ccgpipe.semantics.compose.nodes import ADVERB, POSTMODIFIER, Node, Op, applied, is_clause, leaf, partner, silent
from ccgpipe.semantics.compose.syntax import (
    clause_of,
    determiner_of,
    has_pronoun,
    is_definite,
    modifiers_of,
    prepositional_phrase,
    subject_of,
    verb_chain,
    without_argument,
)
from ccgpipe.semantics.compose.tree import Tree
from ccgpipe.semantics.lexicon.types import is_verb_phrase

_OPINING = frozenset(["REPORT", "BELIEF"])


def lift_condition(tree: Tree, word: Node) -> None:
    """Lift a condition or a source over its clause. CCGbank attaches it to the verb, under any negation."""
    parts = prepositional_phrase(word)
    if parts is None:
        return
    modifier, complement = parts
    if word.keys & {"EXCEPT", "PROVISO"}:
        if modifier.category is ADVERB:
            lift(tree, modifier)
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
    if modifier.category is ADVERB and "CONDITION" in word.keys and not word.keys & {"UNLESS", "IFF", "BUT_NOT"}:
        _read_only(modifier, word)
    is_reduced = is_verb_phrase(complement.category)
    if is_reduced and (complement.keys & {"UNSAID_SUBJECT"} or "SUBORDINATOR" in word.keys):
        word.mark("ANYONES")  # "if necessary" is not said of the subject
    if (alternatives := modifier.parent) and alternatives.op is Op.COORDINATE and modifier.category.is_modifier:
        _read_alternatives(tree, alternatives)
    elif modifier.category.is_modifier and modifier.category.target.name == "S":
        lift(tree, modifier, above_subject=not is_reduced or "ANYONES" in word.keys)


def _read_alternatives(tree: Tree, conditions: Node) -> None:
    """Read "if A, or if B" as two conditionals that both hold, once all of the list are known for conditions."""
    if all("CONDITION" in node.keys and not node.keys & {"UNLESS", "ONLY_IF", "IFF"} for node in conditions.children):
        if (link := conditions.link) and "or" in link.keys:
            link.anchor = link.anchor._replace(keys=link.keys - {"or"} | {"and"})
        if conditions.category.target.name == "S":
            lift(tree, conditions)


def _read_only(condition: Node, word: Node) -> None:
    """Read "only pays if" as "pays only if"."""
    adverbs = modifiers_of(verb_chain(clause_of(condition.parent))) if condition.parent else []
    for adverb in adverbs:
        if adverb.op is Op.WORD and "only" in adverb.keys and adverb.start < condition.start:
            adverb.mark("SILENT")
            word.mark("ONLY_IF")


def read_viewpoint(tree: Tree, word: Node) -> None:
    """Read "in Ann's opinion", an opening "in the film" and "as Ann tells it" as the sources of their clauses."""
    parts = prepositional_phrase(word)
    if parts is None or parts[0].category.target.name != "S" or not parts[0].category.is_modifier:
        return
    modifier, complement = parts
    is_opening = modifier.category.slash == FORWARD
    if _is_set_off(tree, modifier) and _names_viewpoint(tree, word, complement):
        word.mark("SOURCE")
        return
    if word.keys & {"by", "from", "on"}:
        return
    if word.keys & {"per", "under"}:
        is_source = is_opening and ("per" in word.keys or "PROPOSAL" in complement.keys)
        word.mark(*["SOURCE"] * is_source)
        return
    if "upon" in word.keys:  # "upon request" may never come
        is_pending = modifier.parent and clause_of(modifier.parent).head.anchor.tag in ("MD", "VBZ", "VBP")
        word.mark(*["CONDITION"] * bool(is_pending and (is_opening or "FORMALITY" in complement.keys)))
        if "CONDITION" in word.keys:
            lift(tree, modifier)
        return
    if "without" in word.keys:
        if is_opening and modifier.parent and clause_of(modifier.parent).head.anchor.tag not in ("VBD", "VBN"):
            word.mark("LACKING")  # "without water, plants die"
        return
    if word.keys & {"for", "to"}:
        is_person = bool(complement.keys & {"PERSON", "PRP"}) and "PLURAL" not in complement.keys
        is_person = is_person and not any("TO" in other.keys for other in complement.leaves())  # "for Ann to win"
        if not (is_opening and is_person and modifier.parent and "be" in modifier.parent.keys):
            return
        word.mark("SOURCE")
    elif "as" in word.keys:
        if complement.category.name != "S" or not is_opening or "REPORT" not in verb_chain(complement)[-1].keys:
            return
        word.mark("REPORTS")
    elif complement.category.name == "NP" and (
        ("OPINION" in complement.keys and (is_opening or complement.end - complement.start > 1))
        or (is_opening and "FICTION" in complement.keys)
    ):
        word.mark("SOURCE")
    else:
        return
    lift(tree, modifier)


def _is_set_off(tree: Tree, modifier: Node) -> bool:
    return modifier.category.slash == FORWARD or "," in tree.keys_at(modifier.start - 1)


def _names_viewpoint(tree: Tree, preposition: Node, noun: Node) -> bool:
    """Whether the two are like "by Ann's account", and not like "on account of"."""
    words = [word.lemma for word in tree.words[noun.head.start : noun.head.start + 3]]
    names = (" ".join([preposition.anchor.lemma, *words[:size]]) for size in (1, 3))
    return noun.head.start > noun.start and any("VIEWPOINT" in tree.reader.keys(name, "") for name in names)


def read_reporter(tree: Tree, verb: Node) -> None:
    """Read "as Ann sees it", "the way Ann tells it" and "as far as Ann knows" as the sources of their clauses."""
    clause = clause_of(verb)
    has_dummy = bool(tree.keys_at(verb.end) & {"it", "thing", "matter"})
    for modifier in clause.ancestors():
        is_adverbial = modifier.category.is_modifier and modifier.category.target.name == "S"
        if not is_adverbial or modifier.category.arity > 2 or not _is_set_off(tree, modifier):
            continue
        opener = " ".join(word.lemma for word in tree.words[modifier.start : clause.start])
        if has_dummy and opener.startswith("to hear "):  # "to hear Ann tell it"
            hedge = tree.reader.phrase(tree.words[modifier.start : modifier.end], "RB", ["HEDGE"])
            lift(tree, tree.replace(modifier, leaf(modifier.category, hedge)))
            return
        is_report = opener in ("as far as", "so far as") or (has_dummy and opener in ("as", "the way"))
        if is_report and clause.category.name == "S":
            if has_dummy and (dummy := tree.at[verb.end]):
                dummy.mark("GAP")  # its "it" has no antecedent
                verb.mark("BELIEF")
            source = silent(functor(modifier.category, FORWARD, clause.category), verb.anchor, "REPORTS")
            lift(tree, tree.replace(modifier, applied(source, clause)))
            return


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
    if not parts or parts[0].category is not ADVERB or "," not in tree.keys_at(word.start - 1):
        return
    modifier, clause = parts
    if word.keys & {"while", "whereas", "although", "though"} and verb_chain(clause)[-1].keys & _OPINING:
        # "Some say that it is old, while others say …" is outside the first report.
        reports = (node for node in modifier.ancestors() if is_verb_phrase(node.category) and node.keys & _OPINING)
        host, report = partner(modifier), next(reports, None)
        if host and report and report is not modifier.parent and tree.can_detach(modifier):
            tree.move(host, report, tree.detach(modifier))
    if is_clause(clause.category):
        lift(tree, modifier, above_subject=False)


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


def lift(tree: Tree, modifier: Node, above_subject: bool = True) -> None:
    """Put a verb phrase's modifier over its auxiliaries and its negation, and perhaps over its subject."""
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
