"""Generics: which clauses state a rule about all that fits their subject."""

from collections.abc import Iterator

from ccgpipe.semantics.compose.nodes import Node, Op, frame_of, partner
from ccgpipe.semantics.compose.plurals import counts_parts
from ccgpipe.semantics.compose.syntax import (
    clause_of,
    core_of,
    determiner_of,
    is_definite,
    modifiers_of,
    subject_of,
    verb_chain,
)
from ccgpipe.semantics.compose.tree import Tree

_DUTIES = frozenset(["must", "shall", "should"])
_AMOUNTS = frozenset(["QUANTITY", "SHARE", "one"])
_SUBORDINATING = frozenset(["CONDITION", "HABITUAL", "whether", "WDT", "WRB"])
_TIMING = frozenset(["as", "after", "before", "until", "now that"])
_FOR_NOW = frozenset(["DATE", "now", "today", "currently", "here", "still", "yet", "again", "temporarily", "hereby"])
_PARTICULAR = frozenset(["NAME", "PRP$", "this", "mine", "yours", "ours"])


def read_generic(tree: Tree, verb: Node) -> None:
    """Make a rule of a timeless clause whose subject is a bare noun, or is "a" with a definition or a duty."""
    subject = subject_of(verb) if verb.category.target.feature == "dcl" else None
    if subject is None or is_definite(subject) or _is_subordinate(verb):
        return
    if "''" in tree.keys_at(subject.end) and verb_chain(verb)[-1].keys & {"mean", "refer"}:
        return  # a word that is being defined
    lists = (node for node in verb.ancestors() if node.op is Op.COORDINATE and node.start >= subject.end)
    if "MD" not in verb.keys and any(node.head.end < verb.start for node in lists):
        return  # the first of several verbs decides
    if "PLURAL" not in subject.keys and any("APPOSITION" in word.keys for word in subject.leaves()):
        return
    chain, core, is_law = verb_chain(verb), core_of(subject), _is_law(tree, verb, subject)
    if "MD" in verb.keys and not is_law and not verb.keys & {*_DUTIES, "can", "may"}:
        return
    if not (is_law or _is_timeless(chain, subject)) or (core.link and core.link.keys & {"or", "nor"}):
        return
    for phrase in core.children if core.op is Op.COORDINATE else [subject]:
        determiner = determiner_of(phrase)
        if _is_amount(tree, phrase) or not phrase.keys & {"NOUN", "PLURAL", "INDEFINITE", "VBG"}:
            continue
        if "BARE" in determiner.keys and (is_law or not _tells_of_some(chain, subject)):
            standards = _objects(chain[-1], subject) if "COMPARES" in chain[-1].keys else []  # dearer than any silver
            for bare in (phrase, *(node for node in standards if "BARE" in determiner_of(node).keys)):
                determiner_of(bare).mark("GENERIC" if "PLURAL" in bare.keys else "KIND")
        elif determiner.keys & {"a", "someone", "somebody"} and _is_rule(chain, subject):
            determiner.mark("GENERIC")


def _is_amount(tree: Tree, phrase: Node) -> bool:
    """Whether it says how many, as "several dogs" and "a number of dogs" do, and "a prime number" does not."""
    head = phrase.head
    if head.keys & _AMOUNTS and not ("number" in head.keys and "of" not in tree.keys_at(head.end)):
        return True
    words = (word for word in core_of(phrase).leaves() if word is not head and not word.keys >= {"kind", "JJ"})
    return "NUMERAL" in head.keys or any(word.keys & {"QUANTITY", "NUMERAL", "different"} for word in words)


def _is_law(tree: Tree, verb: Node, subject: Node) -> bool:
    """Whether a plural's cases are divided by "either", or are those "who pay" and so "will" get something."""
    if "PLURAL" not in subject.keys or ("MD" in verb.keys and not verb.keys & {"will", "can"}):
        return False
    if any(word.category.target.feature in ("ng", "pt") for word in verb_chain(verb)):
        return False
    is_divided = any("either" in tree.keys_at(place) for place in (subject.end, subject.end + 1, subject.end + 2))
    words = subject.leaves()
    is_defined = any(word.keys & {"WP", "WDT"} for word in words) and any("VBP" in word.keys for word in words)
    return is_divided or (
        "will" in verb.keys and is_defined and "," not in tree.parse.words[subject.start : verb.start]
    )


def _is_subordinate(verb: Node) -> bool:
    """Whether the verb's clause is a condition, gives a time, or modifies something."""
    clause = clause_of(verb)
    while clause.parent and clause.parent.op is Op.COORDINATE:
        clause = clause_of(clause.parent)
    function = partner(clause)
    is_change = clause.parent is not None and clause.parent.op is Op.CHANGE
    is_timing = function is not None and bool(function.keys & _TIMING) and "be" not in verb.keys
    return is_change or is_timing or bool(function and function.keys & _SUBORDINATING)


def _objects(verb: Node, subject: Node) -> list[Node]:
    return [node for node in frame_of(verb).arguments if node is not subject]


def _is_denied(chain: list[Node]) -> bool:
    return any("NEGATIVE" in node.keys for node in modifiers_of(chain))


def _is_timeless(chain: list[Node], subject: Node) -> bool:
    """Whether the clause holds always, and not now, here or on most occasions."""
    main = chain[-1]
    if "REPORT" in main.keys or any(word.category.target.feature in ("ng", "pt") for word in chain):
        return False
    if "EPISODIC" in main.keys and not _is_denied(chain):
        return False
    if "be" in main.keys and any(node.category.name == "PP" for node in _objects(main, subject)):
        return False
    return not any(keys & _FOR_NOW or "FREQUENCY" in keys for keys in _adverbs(chain))


def _adverbs(chain: list[Node]) -> Iterator[frozenset[str]]:
    """The keys of the words that modify a chain of verbs, even where one has been joined with its adjective."""
    yield from (word.keys for node in modifiers_of(chain) for word in node.leaves())
    yield chain[-1].keys


def _tells_of_some(chain: list[Node], subject: Node) -> bool:
    """Whether a bare noun is still only some: "women own these shops", "air is used for cooling", "critics agree"."""
    main, words = chain[-1], [word for word in subject.leaves() if word.anchor.form]
    if any(word.anchor.form[0].isupper() and word.anchor.tag in ("NN", "NNS") for word in words[1:]):
        return True  # a name that was not known for one
    if main.keys & {"form", "constitute", "make up", "outnumber", "total", "number"}:
        return True
    if any(node.head.anchor.base == "percent" or "SHARE" in node.keys for node in _objects(main, subject)):
        return "contain" not in main.keys  # "farms make up a third of the land" only all together
    if chain[0].keys & {"can", "may"} and "be" in main.keys:
        return True
    if "AT_HAND" in subject.keys and not (chain[0].keys & _DUTIES or _defines(main, subject)):
        return True
    if _is_denied(chain) or chain[0].keys & _DUTIES:
        return "be" in main.keys and any("NAME" in node.keys for node in _objects(main, subject))
    is_defined = any(word.keys & {"WP", "WDT"} for word in words)  # by a relative clause
    if "be" in main.keys and any(determiner_of(node).keys & {"the", "SUPERLATIVE"} for node in _objects(main, subject)):
        return True  # "malaria is the main cause" is said of the kind
    if "can" in chain[0].keys and "RESULTS" in main.keys:
        return True
    if "be" in main.keys or is_defined or ("may" in chain[0].keys and subject.keys & {"PERSON", "PARTY"}):
        return False
    if "may" in chain[0].keys:
        return True  # "storms may close roads"
    others = (*_objects(main, subject), *(node for node in modifiers_of(chain) if "DISCOURSE" not in node.keys))
    beside = [word for node in others for word in node.leaves()]
    if main.category.target.feature == "adj":
        return len(words) == 1 and ("PASSING" in main.keys or _is_particular(beside))
    if main.category.target.feature == "pss":
        return bool(beside) and ("CLASSIFIES" not in main.keys or _is_particular(words))
    is_deed = bool(subject.keys & {"PERSON", "BODY"}) and not main.keys & {"STATIVE", "FACTIVE", "love", "hate"}
    return is_deed or _is_particular(beside)


def _defines(verb: Node, subject: Node) -> bool:
    """Whether the verb is the "be" of "prices are signals"."""
    return "be" in verb.keys and any(determiner_of(node).keys & {"a", "BARE"} for node in _objects(verb, subject))


def _is_particular(words: list[Node]) -> bool:
    return any(word.keys & {"the", "this", "NAME", "PRP"} and "NATIONALITY" not in word.keys for word in words)


def _is_rule(chain: list[Node], subject: Node) -> bool:
    """Whether "a …" is any: in a duty, under a condition, with a relative clause and a modal, or in a definition."""
    verb, main = chain[0], chain[-1]
    if verb.keys & _DUTIES or any("CONDITION" in node.anchor.keys for node in clause_of(verb).descendants()):
        return True
    if "MD" in verb.keys and any(word.anchor.tag in ("VBZ", "VBP") for word in subject.leaves()):
        return True
    if "PERSON" not in subject.keys and not _is_particular(subject.leaves()[1:3]):
        is_narrowed = subject.head.end < subject.end
        if "have" in main.keys and not is_narrowed and any(map(counts_parts, _objects(main, subject))):
            return True
        is_passive = main.category.target.feature == "pss"
        if is_passive and ("NAMES" in main.keys or ("may" in verb.keys and is_narrowed)):
            return True
    kinds = [node for node in _objects(main, subject) if determiner_of(node).keys & {"a", "any", "BARE"}]
    if "be" not in main.keys or not kinds:
        return False
    # Neither "a friend of Ann is a poet" nor "a student is a spy" defines anything.
    if any(word.keys & _PARTICULAR for word in subject.leaves() if word.start > subject.head.start):
        return False
    are_roles = all("PERSON" in node.keys and "PLAIN_PERSON" not in node.keys for node in (subject, kinds[0]))
    return not (are_roles and len(subject.leaves()) == len(kinds[0].leaves()) == 2)
