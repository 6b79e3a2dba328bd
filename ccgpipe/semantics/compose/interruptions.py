"""Reports that interrupt their clause: "…, Ann said, and …", which the parser takes for a plain list."""

from ccgpipe.ccg.category import BACKWARD, FORWARD, functor
from ccgpipe.semantics.compose.changes import read_inverted_report
from ccgpipe.semantics.compose.clauses import lift
from ccgpipe.semantics.compose.nodes import ADVERB, POSTMODIFIER, RELATION, Node, Op, S, applied, leaf, partner, silent
from ccgpipe.semantics.compose.syntax import predicate_of, prepositional_phrase, subject_of, whole_phrase
from ccgpipe.semantics.compose.tree import Tree
from ccgpipe.semantics.lexicon.types import is_verb_phrase


def read_source(tree: Tree, verb: Node) -> None:
    """Read the "say engineers" of "the leak, say engineers, did harm", where the verb was taken for a preposition."""
    parts = prepositional_phrase(verb) if verb.category is RELATION and "," in tree.keys_at(verb.start - 1) else None
    if parts and verb.anchor.form in ("say", "says", "said"):
        read_inverted_report(tree, parts[0], parts[0])


def read_claim(tree: Tree, verb: Node) -> None:
    """Read the "the police claim" of "Ann, the police claim, lied", which was taken for a description of Ann."""
    is_after_plural = tree.keys_at(verb.start - 1) & {"PLURAL", "PEOPLE"} and "NN" in verb.keys
    phrase = whole_phrase(verb) if is_after_plural and "," in tree.keys_at(verb.end) else None
    aside = phrase and "," in tree.keys_at(phrase.start - 1) and phrase.parent
    if not phrase or not aside or not aside.parent or aside.category is not POSTMODIFIER:
        return
    if (predicate := predicate_of(whole_phrase(aside.parent))) and tree.can_detach(aside):
        tree.detach(aside)
        hedge = leaf(ADVERB, tree.reader.phrase(tree.words[phrase.start : phrase.end], "RB", ["HEDGE"]))
        tree.modify(predicate, hedge)
        lift(tree, hedge)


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
