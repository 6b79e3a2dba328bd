"""Noun phrases. CCGbank hides names, numerals and many determiners under N; here each takes its place above it."""

from ccgpipe.ccg.category import Category
from ccgpipe.semantics.compose.modifiers import RELATIONAL
from ccgpipe.semantics.compose.nodes import (
    APPLY,
    DETERMINER,
    NOUN_MODIFIER,
    NP,
    PREDETERMINER,
    WORD,
    N,
    Node,
    Op,
    applied,
    leaf,
    silent,
)
from ccgpipe.semantics.compose.tree import Tree
from ccgpipe.semantics.drs.structure import Anchor
from ccgpipe.semantics.lexicon.templates import Template

_ROLES = ("mer", "ger", "cer", "yer", "ner", "ver", "ker", "ist", "friend", "cook", "student")


def build_noun_phrases(tree: Tree) -> None:
    for node in tree.bare_nouns:
        parent = node.parent
        if parent is not None and node in parent.children and (noun := node.children[-1]).category.name == "N":
            determiner = node.children[0] if node.op is APPLY and len(node.children) == 2 else None
            phrase = _noun_phrase(tree, noun, determiner, [])
            phrase.start, phrase.end = min(phrase.start, node.start), max(phrase.end, node.end)
            tree.replace(node, phrase, parent)


def _noun_phrase(tree: Tree, noun: Node, determiner: Node | None, modifiers: list[Node]) -> Node:
    """The noun as a noun phrase. Its determiner and modifiers distribute over a conjunction of nouns."""
    while noun.op is APPLY and noun.children[0].category.is_modifier:
        modifiers, noun = [*modifiers, noun.children[0]], noun.children[1]
    if noun.op is Op.COORDINATE and _are_several(noun, determiner):
        return _distributed(tree, noun, determiner, modifiers)
    if determiner is not None and determiner.op is WORD and _is_idle(tree, determiner, noun, modifiers):
        determiner = None
    if determiner is None and modifiers and "SHARED" not in modifiers[0].keys and _is_most_of_kind(modifiers[0], noun):
        modifiers = [modifiers[0].children[0].retype(NOUN_MODIFIER), modifiers[0].children[1], *modifiers[1:]]
    if determiner is None and modifiers and modifiers[0].op is WORD and "SHARED" not in modifiers[0].keys:
        first = modifiers[0]
        if first.anchor.form.lower() == "little" and noun.keys >= {"MASS", "NN"} and "VAGUE" not in first.keys:
            first.mark("FEW")  # "little bread" is not much
        if _is_listed(tree, noun, NP) and _is_listed(tree, first, PREDETERMINER):  # only Ann
            return applied(first.retype(PREDETERMINER), _noun_phrase(tree, noun, None, modifiers[1:]))
        if _is_determiner(tree, first, noun):
            determiner, modifiers = first.retype(DETERMINER), modifiers[1:]
    if determiner is None and noun.op is WORD:
        if "NAME" in noun.anchor.keys and modifiers:
            return _described_name(noun, modifiers)
        if not modifiers and (_is_listed(tree, noun, NP) or _is_fixed(tree, noun)):
            return noun if noun.category is NP else noun.retype(NP)
    if determiner is not None and determiner.op is WORD and determiner.anchor.lemma == "the" and modifiers:
        determiner, modifiers = _superlative(tree, determiner, noun, modifiers)
    _name_compounds(noun, modifiers)
    for modifier in reversed(modifiers):
        keys = modifier.anchor.keys
        if "NUMERAL" in keys and "PLURAL" in noun.keys and not tree.keys_at(modifier.start - 1) >= {"LABELLED", "NN"}:
            modifier.mark("COUNTS")
        elif "NATIONALITY" in keys and "JJ" in keys and _is_subject_taught(keys, tree.keys_at(modifier.end), noun):
            modifier.mark("COMPOUNDS")
        elif "MATERIAL" in keys and noun.keys & {"ANIMAL", "flower", "rose", "fruit", "soldier"}:
            modifier.mark("PRIVATIVE")
        elif "JJ" in keys and "PERSON" in noun.keys:
            modifier.mark(*_of_role(modifier.anchor, noun.head.anchor))
        noun = applied(modifier, noun)
    return applied(determiner or silent(DETERMINER, noun.head.anchor, "BARE"), noun)


def _is_subject_taught(adjective: frozenset[str], following: frozenset[str], noun: Node) -> bool:
    """Whether it is the "French" of "French teacher" or "French history teacher", who need not be French."""
    is_inner = noun.op is APPLY and "FIELD" in following
    return is_inner or ("LANGUAGE" in adjective and "OF_A_LANGUAGE" in following)


def _of_role(adjective: Anchor, noun: Anchor) -> list[str]:
    """The marks of an adjective that is of a role, not its holder: a poor swimmer, a legal adviser, the late king."""
    if noun.keys & {"PLAIN_PERSON", "KIN", "INDEFINITE"} and noun.lemma != "friend":
        return []
    if "OUT_OF_ROLE" in adjective.keys:
        return ["PRIVATIVE"]
    is_skill = "OF_ROLE" in adjective.keys and noun.lemma.endswith(_ROLES)
    is_field = adjective.lemma.endswith(RELATIONAL) or adjective.keys & {"RANK", "new", "complete", "total", "true"}
    return ["RELATIVE"] * bool(is_skill or (is_field and "NATIONALITY" not in adjective.keys))


def _distributed(tree: Tree, nouns: Node, determiner: Node | None, modifiers: list[Node]) -> Node:
    """Make a noun phrase of each conjunct. They share the words before them, but for a numeral or a title."""
    if modifiers and modifiers[0].keys & {"both", "either", "SILENT"}:
        modifiers = modifiers[1:]
    shared = [modifier for modifier in modifiers if not modifier.keys & {"NUMERAL", "TITLE"}]
    conjuncts = [_noun_phrase(tree, nouns.children[0], determiner, modifiers)]
    determiner = determiner or next((word for word in shared if word.category is DETERMINER), None)
    shared = [modifier for modifier in shared if modifier.category.target.name == "N" and modifier.category.is_modifier]
    for modifier in shared:
        modifier.head.mark("SHARED")
    if _excepts(nouns, determiner):
        determiner, shared = None, []
    conjuncts += [_noun_phrase(tree, noun, determiner, shared) for noun in nouns.children[1:]]
    nouns.category, nouns.children = NP, conjuncts
    for conjunct in conjuncts:
        conjunct.parent = nouns
    return nouns


def _name_compounds(noun: Node, modifiers: list[Node]) -> None:
    """Tell each noun in "stock market crash" the nouns after it, which its predicate is named with."""
    rest = noun.anchor.symbol if "NOUN" in noun.anchor.keys else ""
    for modifier in reversed(modifiers):
        if not rest or modifier.op is not WORD or "NOUN" not in modifier.anchor.keys:
            return
        if rest is not noun.anchor.symbol:
            modifier.anchor = modifier.anchor._replace(base=rest)
        rest = f"{modifier.anchor.symbol}_{rest}"


def _excepts(nouns: Node, determiner: Node | None) -> bool:
    """Whether it is the "country but France" of "every country but France"."""
    is_quantified = determiner is not None and bool(determiner.keys & {"UNIVERSAL", "NEGATIVE", "any"})
    return is_quantified and nouns.link is not None and "but" in nouns.link.keys and "INSTEAD" not in nouns.link.keys


def _are_several(coordination: Node, determiner: Node | None) -> bool:
    """Whether conjoined nouns describe different things, as "the chairman and founder" does not."""
    if determiner is None or _excepts(coordination, determiner):
        return True
    if coordination.link is not None and "and" not in coordination.link.anchor.keys:
        return all("NAME" in conjunct.keys for conjunct in coordination.children)
    keys = [conjunct.keys for conjunct in coordination.children]
    return bool(determiner.keys & {"every", "each"}) or not all(
        "PERSON" in own and not own & {"PLURAL", "KIN", "NAME"} for own in keys
    )


def _is_most_of_kind(modifier: Node, noun: Node) -> bool:
    """Whether it is the "most modern" of "most modern cars", which has no article and so is no superlative."""
    is_graded = modifier.op is APPLY and modifier.children[1].category is NOUN_MODIFIER
    return is_graded and modifier.children[0].anchor.lemma == "most" and "PLURAL" in noun.keys


def _is_idle(tree: Tree, determiner: Node, noun: Node, modifiers: list[Node]) -> bool:
    """Whether the article adds nothing, as in "the Thames" and "a few dogs"."""
    if determiner.anchor.lemma == "the":
        return noun.op is WORD and "NAME" in noun.anchor.keys and not any("JJS" in m.keys for m in modifiers)
    first = modifiers[0] if modifiers else noun
    if determiner.anchor.lemma != "a" or first.op is not WORD or first.anchor.lemma not in ("few", "little"):
        return False
    if first.anchor.lemma == "little" and modifiers:
        return False
    first.mark("VAGUE")
    return True


def _is_listed(tree: Tree, word: Node, category: Category) -> bool:
    """Whether a template gives the word a meaning with that category."""
    if word.op is not WORD or word.term:
        return False
    return _is_term(tree.templates.for_word(category, word.anchor.keys, word.start, tree.before))


def _is_term(template: Template | None) -> bool:
    return template is not None and not isinstance(template.body, frozenset)


def _is_fixed(tree: Tree, word: Node) -> bool:
    """Whether a template makes a noun phrase of all the word's tokens. If so, the word takes it."""
    if word.end - word.start < 2 or word.term:
        return False
    template = tree.templates.for_phrase(NP, tree.words[word.start : word.end], tree.before)
    if template:
        word.category, word.term = NP, template
    return template is not None


def _is_determiner(tree: Tree, word: Node, noun: Node) -> bool:
    keys = word.anchor.keys
    if "NUMERAL" in keys and ("MEASURE" in keys or not ("PLURAL" in noun.keys or keys & {"ONE", "ZERO"})):
        return False
    return "NAME" not in keys and ("NAME" not in noun.keys or "DT" in keys) and _is_listed(tree, word, DETERMINER)


def _described_name(name: Node, modifiers: list[Node]) -> Node:
    """A name after a title or a description, which is said of its bearer: "the poet Keats"."""
    last = modifiers[-1]
    if last.op is WORD and "NOUN" in last.anchor.keys and not last.term:
        description, modifiers = leaf(N, last.anchor), modifiers[:-1]
    else:
        description = silent(N, name.anchor, "EMPTY")
    for modifier in reversed(modifiers):
        description = applied(modifier, description)
    phrase = applied(name.retype(DETERMINER), description)
    phrase.lead = 0
    return phrase


def _superlative(tree: Tree, article: Node, noun: Node, modifiers: list[Node]) -> tuple[Node, list[Node]]:
    """Make one determiner of "the tallest" or "the most famous", so that it sees the noun's whole restriction."""
    words = [word.anchor for word in modifiers[0].leaves()]
    is_simple = len(words) == 1 and words[0].tag == "JJS" and words[0].lemma not in ("most", "least", "late")
    is_graded = len(words) == 2 and words[0].lemma in ("most", "least") and words[1].tag == "JJ"
    if not (is_simple or is_graded) or "PLURAL" in noun.keys or modifiers[0].category is not NOUN_MODIFIER:
        return article, modifiers
    marks = ["SUPERLATIVE", "LESS_THAN" if words[0].lemma == "least" else "MORE_THAN"]
    marks += ["FOR_ITS_KIND"] * ("RELATIVE" in words[-1].keys and "DIMENSION" not in words[-1].keys)
    anchor = tree.reader.phrase(words, "JJS", marks)._replace(base=words[-1].symbol)
    return leaf(DETERMINER, anchor), modifiers[1:]
