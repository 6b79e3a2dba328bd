"""What limits a claim and what only seems to: "but not when", a negation over a modal, and asides on a quantifier."""

from ccgpipe.ccg.category import FORWARD, functor
from ccgpipe.semantics.compose.clauses import lift
from ccgpipe.semantics.compose.nodes import (
    ADVERB,
    POSTMODIFIER,
    Node,
    Op,
    applied,
    frame_of,
    is_clause,
    partner,
    silent,
)
from ccgpipe.semantics.compose.syntax import (
    clause_of,
    core_of,
    determiner_of,
    modifiers_of,
    prepositional_phrase,
    subject_of,
    verb_chain,
)
from ccgpipe.semantics.compose.tree import Tree
from ccgpipe.semantics.lexicon.types import is_verb_phrase

_AUXILIARIES = frozenset(["be", "do", "have", "MD"])
_SETS_OFF = frozenset([",", "-LRB-", ":"])


def read_denied_adjunct(tree: Tree, negation: Node) -> None:
    """Read the "not" of "but not when it rains" or "not on Sundays", which denies the adjunct and not the clause."""
    if not negation.category.is_modifier or negation.term or tree.keys_at(negation.start - 1) & _AUXILIARIES:
        return
    negation.mark("DENIES_ADJUNCT")
    word = tree.at[negation.end] if negation.end < len(tree.at) else None
    parts = word and prepositional_phrase(word)
    if not word or not parts:
        return
    above = (node for node in parts[0].ancestors() if node.category is ADVERB and node.start <= negation.start)
    phrase, complement = next(above, None), parts[1]
    if phrase is None or phrase.op is not Op.APPLY or phrase.start < negation.start - 1 or "SILENT" in negation.keys:
        return
    adjunct = applied(word.retype(functor(ADVERB, FORWARD, complement.category)), complement)
    word.mark(*["PENDING"] * ("because" in word.keys))  # a reason that is denied need not be true
    phrase = tree.replace(phrase, applied(negation.retype(functor(ADVERB, FORWARD, ADVERB)), adjunct))
    is_timeless = complement.head.anchor.tag in ("VBZ", "VBP")
    is_condition = "CONDITION" in word.keys or ("HABITUAL" in word.keys and is_timeless)
    host = next((node for node in phrase.ancestors() if is_verb_phrase(node.category)), None)
    if host is None or not tree.can_detach(phrase):
        return
    if is_condition and complement.category.name == "S":
        core = core_of(host)
        tree.detach(phrase)
        tree.modify(core, adjunct)
        word.mark("CONDITION", "BUT_NOT")
    elif phrase.parent is host and (rival := _rival(phrase, word)):
        tree.detach(phrase)
        parent = rival.parent
        tree.replace(rival, Node(Op.COORDINATE, ADVERB, [rival, phrase]), parent)


def _rival(phrase: Node, word: Node) -> Node | None:
    """The adjunct that a denied one contrasts with, as in "because she was tired, not because …"."""
    host = partner(phrase)
    nearby = [*(host.children[:1] if host else ()), *(node for node in phrase.ancestors() if node.end == phrase.end)]
    adjuncts = (node for node in nearby if node.category is ADVERB and node.op is Op.APPLY)
    return next((node for node in adjuncts if node.head.anchor.lemma == word.anchor.lemma), None)


def read_comment(tree: Tree, negation: Node) -> None:
    """Keep a reason, a concession or a comment outside the denial: "because it rained, Ann did not go"."""
    above = next((node for node in negation.ancestors() if is_clause(node.category)), None)
    if above is None or negation.keys & {"SILENT", "DENIES_ADJUNCT", "without"}:
        return
    top = clause_of(above)
    for modifier in modifiers_of(verb_chain(top)):
        is_before = modifier.end <= negation.start
        if (is_before or "," in tree.keys_at(modifier.start - 1)) and _is_comment(tree, modifier):
            category = functor(modifier.category, FORWARD, modifier.category)
            wrapper = silent(category, modifier.head.anchor, "ON_THE_FACT")
            parent = modifier.parent
            wrapped = tree.replace(modifier, Node(Op.APPLY, modifier.category, [wrapper, modifier]), parent)
            if not is_before:
                lift(tree, wrapped)


def _is_comment(tree: Tree, modifier: Node) -> bool:
    keys, lemma = modifier.keys, modifier.head.anchor.lemma
    if modifier.category.arity > 2 or not modifier.parent or modifier.parent.op is not Op.APPLY:
        return False
    if modifier.op is Op.WORD:
        return lemma.endswith("ly") and not keys & {"FREQUENCY", "HEDGE", "DISCOURSE", "DATES", "only", "currently"}
    takes_clause = modifier.op is Op.APPLY and modifier.children[1].category.name == "S"
    is_reason = "for" in keys and "reason" in tree.keys_at(modifier.end - 1)
    return bool(keys & {"GRANTED", "COMMENTS"} or (takes_clause and keys & {"since", "as", "while"}) or is_reason)


def read_ever(_: Tree, adverb: Node) -> None:
    """Mark the tense of "never won" or "nobody ever won", which covers the whole past."""
    host = partner(frame_of(adverb).top)
    if host and adverb.category.is_modifier:
        clause_of(host).head.mark("EVER")


def read_denied_modal(_: Tree, modal: Node) -> None:
    """Mark the modal of "no tenant shall" or "in no event shall", which forbids, and does not merely not require."""
    frame = frame_of(modal)
    subject = subject_of(modal)
    above = [node for node in frame.modifiers if "NEGATIVE" in node.keys and "no" not in node.keys]
    opener = subject and (core_of(subject).link or determiner_of(subject))
    is_denied = bool(opener and opener.keys & {"NEGATIVE_QUANTIFIER", "NEITHER"})
    if not modal.term and len(above) + is_denied == 1:
        modal.mark("DENIED")


def read_inability(_: Tree, modal: Node) -> None:
    """Mark the "can" of "can make no promise", which the object's negation outscopes."""
    objects = frame_of(verb_chain(modal)[-1]).arguments if "MD" in modal.keys and not modal.term else []
    phrases = [node for node in objects if node.category.name == "NP" and node.start > modal.start]
    modal.mark(*["DENIED_BELOW"] * any("NEGATIVE_QUANTIFIER" in determiner_of(node).keys for node in phrases))


def read_aside(tree: Tree, word: Node) -> None:
    """Keep "…, including managers" or "…, who are adults" from narrowing the quantifier before it."""
    modifier = frame_of(word).top
    host = partner(modifier) if modifier.category is POSTMODIFIER else None
    if host is None or word.category.is_modifier or not tree.keys_at(word.start - 1) & _SETS_OFF:
        return
    keys = host.children[0].keys if host.op is Op.APPLY and host.children[0].start < host.head.start else frozenset()
    keys |= determiner_of(host).keys
    is_universal = bool(keys & {"UNIVERSAL", "GENERIC", "KIND", "FREE", "both", "most"})
    if "EXEMPLIFIES" in word.keys and (is_universal or "NEGATIVE_QUANTIFIER" in keys):
        word.mark("AMONG_ALL" if is_universal else "AMONG_NONE", *["SOME_ONLY"] * ("most" in keys))
    elif is_universal and word.keys & {"WP", "WDT", "WP$", "whether"}:
        parent = modifier.parent
        aside = silent(functor(POSTMODIFIER, FORWARD, POSTMODIFIER), word.anchor, "NOT_NARROWING")
        tree.replace(modifier, applied(aside, modifier), parent)


def drop_if_not(tree: Tree, word: Node) -> None:
    """Leave out the "if not great" of "good, if not great", which is neither a condition nor a denial."""
    if "not" not in tree.keys_at(word.end) or "MARK" in tree.keys_at(word.end + 1) or not word.start:
        return
    phrase = next((node for node in word.ancestors() if node.end > word.end + 1), None)
    if phrase and phrase.op is Op.COORDINATE and phrase.start < word.start:
        tree.detach(phrase.children[-1])
    elif phrase and phrase.start == word.start and tree.keys_at(word.start - 1) & _SETS_OFF:
        is_clause_of_its_own = any(node.category.target.feature in ("pss", "dcl") for node in phrase.descendants())
        if not is_clause_of_its_own and tree.can_detach(phrase):
            tree.detach(phrase)
