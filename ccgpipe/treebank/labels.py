"""Classes of Penn labels and function tags, and the tests that several steps share."""

from ccgpipe.treebank.trees import Tree

VERBS = frozenset(["VB", "VBD", "VBG", "VBN", "VBP", "VBZ", "MD"])
FINITE_VERBS = frozenset(["VBD", "VBP", "VBZ", "MD"])
NOUNS = frozenset(["NN", "NNS", "NNP", "NNPS"])
ADJECTIVES = frozenset(["JJ", "JJR", "JJS"])
ADVERBS = frozenset(["RB", "RBR", "RBS"])
PREPOSITIONS = frozenset(["IN", "TO"])
DETERMINERS = frozenset(["DT", "PRP$", "WP$", "WDT"])
WH_WORDS = frozenset(["WDT", "WP", "WP$", "WRB"])
CONJUNCTIONS = frozenset(["CC", "CONJP"])
ASIDES = ADVERBS | CONJUNCTIONS | {"INTJ", "UH", "LST", "LS", "SYM", "ADVP"}  # seldom the point of a phrase
MARKS = frozenset([",", ".", ":", "``", "''", "-LRB-", "-RRB-"])
WORD_TAGS = (
    VERBS | NOUNS | ADJECTIVES | ADVERBS | PREPOSITIONS | DETERMINERS | WH_WORDS | MARKS
    | {"CC", "CD", "EX", "FW", "LS", "PDT", "POS", "PRP", "RP", "SYM", "UH", "$", "#"}
)  # fmt: skip

CLAUSES = frozenset(["S", "SQ", "SBARQ", "SINV"])
WH_PHRASES = frozenset(["WHNP", "WHPP", "WHADJP", "WHADVP"])
ADVERBIAL = frozenset(["ADV", "TMP", "LOC", "MNR", "PRP", "DIR", "EXT", "BNF", "ETC"])
# PRN marks a parenthetical and ICH an extraposed phrase; conversion adds both.
DETACHED = frozenset(["PRN", "VOC", "ICH"])
CLOSELY_RELATED = frozenset(["PRD", "CLR", "DTV", "PUT"])
SUPERLATIVES = frozenset(["least", "most", "best", "worst"])
COMPLEMENTISERS = frozenset(["that", "whether", "if", "for"])

# The index of a gap that a step makes and binds itself.
LOCAL_GAP = -1


class ConversionError(Exception):
    """A tree that has no derivation under the grammar. Trees are counted by `reason`."""

    def __init__(self, reason: str, detail: str = "") -> None:
        super().__init__(f"{reason}: {detail}" if detail else reason)
        self.reason = reason
        self.detail = detail


def is_plain(node: Tree) -> bool:
    """Whether no function tag makes the phrase an adjunct."""
    return node.functions.isdisjoint(ADVERBIAL) and node.functions.isdisjoint(DETACHED)


def is_verb_complement(node: Tree) -> bool:
    if not node.functions.isdisjoint(DETACHED):
        return False
    if not node.functions.isdisjoint(CLOSELY_RELATED):
        return True
    if not is_plain(node):
        return False
    if node.label == "SBAR":
        return "NOM" in node.functions or subordinator(node) in COMPLEMENTISERS | {""}
    return node.label in CLAUSES or node.label in ("NP", "VP", "ADJP", "UCP", "FRAG")


def subordinator(clause: Tree) -> str:
    """The word that introduces an SBAR; empty if there is none, or only a wh-word."""
    while inner := (None if clause.child(*PREPOSITIONS, "DT") else clause.child("SBAR")):
        clause = inner
    word = clause.child(*PREPOSITIONS, "DT")
    return first_word(word).lower if word else ""


def verbs_of(phrase: Tree) -> list[Tree]:
    """The verb that heads a clause or verb phrase, or one for each conjunct."""
    if phrase.word:
        return [phrase] if phrase.label in VERBS or phrase.label == "TO" else []
    words = [child for child in phrase.children if child.label in VERBS or child.label == "TO"]
    phrases = words or [child for child in phrase.children if child.label == "VP"]
    if not phrases and phrase.label in CLAUSES:
        phrases = [child for child in phrase.children if child.label in CLAUSES and is_plain(child)]
    return [verb for child in phrases for verb in verbs_of(child)]


def is_sentence(node: Tree) -> bool:
    """Whether this is a clause with a verb that can stand alone, and not a fragment with a clause's label."""
    if node.label == "SBARQ":
        return True
    verbs = verbs_of(node) if node.label in CLAUSES or node.label == "VP" else []
    return any(verb.label in FINITE_VERBS or verb.label == "VB" for verb in verbs)


def first_word(node: Tree) -> Tree:
    """The first word; the node itself if it has none."""
    for child in node.children:
        if (word := first_word(child)).word:
            return word
    return node


def last_word(node: Tree) -> Tree:
    for child in reversed(node.children):
        if (word := last_word(child)).word:
            return word
    return node
