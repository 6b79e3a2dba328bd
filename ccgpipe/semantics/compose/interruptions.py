"""Clauses with a piece missing or put in, which the parser takes for plain lists: gapping, and "…, Ann said, and …"."""

from ccgpipe.ccg.category import BACKWARD, FORWARD, functor
from ccgpipe.semantics.compose.syntax import determiner_of, prepositional_phrase, subject_of
from ccgpipe.semantics.compose.tree import ADVERB, Node, Op, S, Tree, applied, is_clause, partner, silent
from ccgpipe.semantics.lexicon.types import is_verb_phrase


def read_report(tree: Tree, verb: Node) -> None:
    """Make the clause before "…, Ann said" what she said. A verb phrase after it belongs to that clause."""
    if not is_verb_phrase(verb.category) or verb.category.target.feature != "dcl" or not verb.parent:
        return
    later = verb.parent if verb.parent.op is Op.COORDINATE and verb.parent.children[0] is verb else None
    report = (later or verb).parent
    whole = report and report.parent
    if not report or not whole or report.category.name != "S" or "," not in tree.keys_at(report.start - 1):
        return
    if len(whole.children) != 2 or whole.children[1] is not report or whole.link or not whole.parent:
        return
    first = whole.children[0]
    said = first.children[0] if first.op is Op.CHANGE else first if whole.op is Op.COORDINATE else None
    subject = said and said.category.name == "S" and subject_of(said.head)
    predicate = subject and partner(subject)
    if not said or not predicate or not tree.keys_at(verb.end) & {",", "."}:
        return
    if later:
        tree.replace(later, verb)
        parent, later.children[0] = predicate.parent, predicate
        predicate.parent = later
        tree.replace(predicate, later, parent)
    source = silent(functor(functor(S, BACKWARD, S), FORWARD, report.category), verb.anchor, "REPORTS")
    tree.replace(whole, applied(applied(source, report), said))


def drop_gapped(tree: Tree, conjunction: Node) -> None:
    """Leave out the "and Bob to York" of "Ann moved to Leeds and Bob to York", where Bob would be a place."""
    pair = conjunction.parent
    clause = pair and next((node for node in pair.ancestors() if is_clause(node.category)), None)
    subject = clause and subject_of(clause)
    if not pair or not clause or not subject or pair.op is not Op.COORDINATE or len(pair.children) != 2:
        return
    first, last = pair.children
    if subject.end > pair.start or "NAME" not in last.keys | (tree.at[last.start] or last).keys:
        return
    if pair.category.name != "NP":  # two clusters of arguments, which "be" does not take
        is_gapped = "be" in clause.keys and last.op is Op.APPLY and any(n.category.is_raised for n in last.children)
    elif "NAME" not in subject.keys or ("PLACE" in last.keys) != ("PLACE" in subject.keys):
        return
    elif echo := _echo(tree, pair):
        is_gapped = tree.can_detach(echo) and bool(tree.detach(echo))
    else:  # "bought a car and Bob a bike"
        is_gapped = "a" in tree.keys_at(last.head.end) & determiner_of(first).keys and last.end > last.head.end
    if is_gapped:
        tree.detach(last)


def _echo(tree: Tree, pair: Node) -> Node | None:
    """The phrase just after a pair that repeats the preposition before it, with an object like the pair's first."""
    word = tree.at[pair.end] if pair.end < len(tree.at) else None
    parts = word and word.anchor.lemma in tree.keys_at(pair.start - 1) and prepositional_phrase(word)
    if not parts or parts[0].category is not ADVERB:
        return None
    kinds = [node.keys & {"NAME", "DATE", "PERSON"} for node in (pair.children[0], parts[1])]
    return parts[0] if kinds[0] == kinds[1] else None
