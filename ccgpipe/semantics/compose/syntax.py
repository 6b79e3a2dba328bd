"""The grammar of a tree: finding a clause's verbs and subject, and changing what a word takes."""

from itertools import takewhile

from ccgpipe.ccg.category import BACKWARD, FORWARD, Category, functor
from ccgpipe.semantics.compose.nodes import APPLY, WORD, Node, Op, applied, frame_of, is_clause, partner, silent
from ccgpipe.semantics.compose.tree import Tree
from ccgpipe.semantics.lexicon.types import is_verb_phrase

_AUXILIARIES = frozenset(["be", "do", "have", "MD", "TO"])


def is_auxiliary(word: Node) -> bool:
    """Whether the word is an auxiliary or a copula that takes a verb phrase or an adjective."""
    if word.anchor.keys.isdisjoint(_AUXILIARIES):
        return False
    return any(part.slash == FORWARD and is_verb_phrase(part.argument) for part in word.category.spine())


def verb_chain(clause: Node) -> list[Node]:
    """A clause's auxiliaries, and then its main verb or adjective."""
    chain = [clause.head]
    while is_auxiliary(chain[-1]):
        complements = [node for node in frame_of(chain[-1]).arguments if node.category.target.name == "S"]
        if not complements or complements[0].head in chain:
            break
        chain.append(complements[0].head)
    return chain


def modifiers_of(chain: list[Node]) -> list[Node]:
    """What modifies any verb of a chain."""
    return [node for word in chain for node in frame_of(word).modifiers]


def clause_of(node: Node) -> Node:
    """The highest clause or verb phrase that has the same main verb: above its auxiliaries and its subject."""
    while (parent := node.parent) and parent.op in (APPLY, Op.UNDER) and parent.category.target.name == "S":
        function = parent.children[0]
        adjoins = function.category.is_modifier or parent.op is Op.UNDER
        if node is function and adjoins:
            break
        is_complement = node is not function and not adjoins and not function.category.is_raised
        if is_complement and not (is_auxiliary(function.head) and is_verb_phrase(node.category)):
            break
        node = parent
    return node


def subject_of(node: Node) -> Node | None:
    """The subject of the clause that the verb or verb phrase belongs to."""
    top = clause_of(node)
    while top.parent and top.parent.op is Op.COORDINATE and is_verb_phrase(top.category):
        top = clause_of(top.parent)
    while top.op in (APPLY, Op.UNDER) and top.category.name == "S":
        function, argument = top.children
        if top.op is APPLY and is_verb_phrase(function.category) and not function.category.is_modifier:
            return argument
        if not function.category.is_modifier:
            break
        top = argument
    return None


def predicate_of(phrase: Node) -> Node | None:
    """The verb phrase whose subject the noun phrase is."""
    function = partner(phrase)
    if function is None or phrase.parent is None or phrase.parent.children[1] is not phrase:
        return None
    return function if is_verb_phrase(function.category) and is_clause(function.category) else None


def whole_phrase(word: Node) -> Node:
    """The noun phrase that a determiner or a noun belongs to, with all its modifiers."""
    node = word
    while (parent := node.parent) and parent.op is APPLY and parent.category.name in ("N", "NP"):
        function = parent.children[0]
        if node.category.name == "NP" and not (function.category.is_modifier and function is not node):
            break
        if node is function and function.category.is_modifier and node.category.target.name == "NP":
            break
        node = parent
    return node


def core_of(phrase: Node) -> Node:
    """The phrase without the modifiers around it."""
    while phrase.op is APPLY and phrase.children[0].category.is_modifier:
        phrase = phrase.children[1]
    return phrase


def determiner_of(phrase: Node) -> Node:
    """The word that decides how a noun phrase quantifies: its determiner, or else its head."""
    if phrase.op is APPLY and "OF_A_LIST" in phrase.children[0].anchor.keys:
        return phrase.children[0]
    core = core_of(phrase)
    while core.op in (Op.COORDINATE, Op.SELECT):
        core = core_of(core.children[0])
    return core.children[0].head if core.op is APPLY and core.children[0].category.is_determiner else core.head


def is_definite(phrase: Node) -> bool:
    """Whether a noun phrase refers: it is a name, a pronoun, or has a definite or possessive determiner."""
    core = core_of(phrase)
    if core.op in (Op.COORDINATE, Op.GROUP):
        return all(map(is_definite, core.children))
    return bool(
        determiner_of(phrase).anchor.keys & {"NAME", "PRP", "PRP$", "POS", "the", "this", "that", "SUPERLATIVE"}
    )


def has_pronoun(phrase: Node) -> bool:
    return any("PRONOUN" in word.keys for word in phrase.leaves())


def prepositional_phrase(preposition: Node) -> tuple[Node, Node] | None:
    """The phrase that a preposition makes with its object, and that object."""
    parent = preposition.parent
    if parent is None or parent.op is not APPLY or parent.children[0] is not preposition:
        return None
    if preposition.category.is_modifier or parent.category.arity != preposition.category.arity - 1:
        return None
    return parent, parent.children[1]


def phrase_of(word: Node, category: Category, complement: Node) -> Node:
    """A phrase of this category, made of a preposition or a subordinator and its complement."""
    return applied(word.retype(functor(category, FORWARD, complement.category)), complement)


def fuse(tree: Tree, word: Node, other: Node, *marks: str) -> None:
    """Make one predicate of a word and a particle or preposition. It keeps the word's classes, but not its lemma."""
    own = word.anchor
    word.anchor = tree.reader.phrase([own, other.anchor], own.tag, [*marks, *own.keys - {own.lemma}])
    tree.at[other.start] = None


def take_first(tree: Tree, word: Node, argument: Node) -> Node:
    """Give a word a further argument, which it takes before any other."""
    parent, category = word.parent, word.category
    word.retype(functor(category, FORWARD, argument.category))
    return tree.replace(word, Node(APPLY, category, [word, argument]), parent)


def without_argument(word: Node, argument: Node) -> bool:
    """Take a word's rightward argument out of its category and out of the tree, if nothing else depends on it."""
    application = argument.parent
    if application is None or application.parent is None or application.op is not APPLY:
        return False
    function = application.children[0]
    path = [word, *word.ancestors()]
    if (
        function not in path
        or function.category.slash != FORWARD
        or application.category.arity >= function.category.arity
    ):
        return False
    path = path[: path.index(function) + 1]
    if any(node.op not in (WORD, APPLY) for node in path) or word.term:
        return False
    if any(node.op is APPLY and node.children[node.lead] not in path for node in path):
        return False
    depth = function.category.arity
    for node in path:
        node.category, node.signature = _removed(node.category, depth), None
    application.parent.children[application.parent.children.index(application)] = function
    function.parent, argument.parent = application.parent, None
    return True


def _removed(category: Category, depth: int) -> Category:
    if category.arity == depth:
        return category.result
    return functor(_removed(category.result, depth), category.slash or BACKWARD, category.argument)


def has_subject(clause: Node) -> bool:
    return clause.category.is_atom or (clause.category.slash == FORWARD and clause.category.result.is_atom)


def without_gap(clause: Node) -> Node:
    """A clause that was taken for a relative one, without its gap: its last verb was intransitive after all."""
    if clause.category.is_atom:
        return clause
    last = clause.leaves()[-1]
    path = [last, *takewhile(lambda node: node is not clause.parent, last.ancestors())]
    is_open = all(
        node.category.slash == FORWARD and node.category.argument is clause.category.argument for node in path
    )
    if is_open and "VERB" in last.anchor.keys and not last.term and all(node.op is APPLY for node in path[1:]):
        for node in path:
            node.retype(node.category.result)
        return clause
    return applied(clause, silent(clause.category.argument, clause.head.anchor, "GAP"))
