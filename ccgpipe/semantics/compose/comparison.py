"""Comparisons: the standard after "than" or "as" becomes an argument of the word that compares."""

from ccgpipe.ccg.category import FORWARD, Category, functor
from ccgpipe.semantics.compose.nodes import (
    ADJECTIVE,
    ADVERB,
    NOUN_MODIFIER,
    NP,
    Node,
    Op,
    applied,
    frame_of,
    leaf,
    partner,
)
from ccgpipe.semantics.compose.syntax import (
    clause_of,
    is_definite,
    prepositional_phrase,
    subject_of,
    take_first,
    verb_chain,
    whole_phrase,
    without_argument,
)
from ccgpipe.semantics.compose.tree import Tree
from ccgpipe.semantics.drs.symbols import symbol
from ccgpipe.semantics.lexicon.numbers import ordinal
from ccgpipe.semantics.lexicon.types import is_verb_phrase

_DEGREE_WORDS = {"more": "MORE_THAN", "less": "LESS_THAN", "as": "AT_LEAST", "so": "AT_LEAST"}
_GRADABLE = ("JJ", "RB", "VBN", "VBG")
_ROUGHLY = frozenset(["quarter", "half", "about", "roughly", "approximately"])
_FARTHEST = 8  # tokens from a comparative to its standard


def read_comparison(tree: Tree, than: Node) -> None:
    parts = prepositional_phrase(than)
    standard = parts and _standard(parts[1])
    span = _comparative(tree, than)
    if not parts or not standard or not span:
        return
    start, end, mark = span
    word = tree.at[end - 1]
    assert word
    respect = _respect(tree, word, than, standard)
    if "SHARED" in word.anchor.keys or word.term or _is_beyond_analysis(tree, start, parts[1]):
        return
    if word.anchor.lemma in ("more", "few", "less", "many", "much"):
        _compare_numbers(tree, word, than, parts[0], standard, mark)
        return
    if word.category.target.name == "S" and word.category.is_modifier and standard is parts[1]:
        is_reach = "EXTENT" in word.keys and not standard.keys & {"PERSON", "PRP", "ANIMAL"}
        if standard.keys & {"DATE", "TIME", "PLACE"} or (is_reach and "NAME" not in standard.keys):
            return  # "ran as far as the bridge" compares no runners
        verb = partner(frame_of(word).top)
        if verb and any(
            node.category.name == "NP" and node.start > verb.start for node in frame_of(verb.head).arguments
        ):
            return  # "likes Ann better than Bob" may compare subjects or objects
    degree = tree.at[start]
    own = partner(degree) if degree and degree is not word else word
    if own is not word and not (own and own.keys & {"INTENSIFIER", "twice", "just"}):
        return  # "half as tall" is not as tall
    if not tree.can_detach(parts[0]) and not without_argument(word, parts[0]):
        return
    if respect and respect.parent is standard:  # "than [Bob at chess]"
        standard = standard.children[1]
    if respect and (tree.detach(respect) if tree.can_detach(respect) else without_argument(word, respect)):
        preposition, complement = respect.children
        respect = applied(preposition.retype(functor(ADVERB, FORWARD, complement.category)), complement)
        tree.modify(word, respect)
    if parts[0].parent:
        tree.detach(parts[0])
    marks = ["COMPARES", mark, *["WITH_MEASURE"] * ("MEASURE" in standard.keys)]
    if word.category is NOUN_MODIFIER and "RELATIVE" in word.anchor.keys and "DIMENSION" not in word.anchor.keys:
        marks.append("FOR_ITS_KIND")
    scale = word.anchor.symbol
    if respect:
        scale += "_as_" + symbol(" ".join(other.lemma for other in tree.words[respect.start : respect.end]))
    anchor = tree.reader.phrase(tree.words[start:end], "JJR", marks)._replace(base=scale)
    if own is not word and degree:
        degree.mark("SILENT")
    word = (own is word and tree.collapse(start, end, anchor)) or word
    word.anchor = anchor
    tree.at[than.start] = None
    difference = _difference(tree, word)
    if word.category in (ADJECTIVE, NOUN_MODIFIER) and difference:
        take_first(tree, word, difference)
    if (link := standard.link) and standard.op is Op.COORDINATE and "or" in link.keys:  # taller than either
        link.anchor = link.anchor._replace(keys=link.keys - {"or"} | {"and"})
    take_first(tree, word, standard)


def _respect(tree: Tree, adjective: Node, than: Node, standard: Node) -> Node | None:
    """The phrase that belongs to the scale, in "better at chess than Bob" or "better than Bob at chess"."""
    is_between = adjective.end < than.start
    place = adjective.end if is_between else standard.head.end
    preposition = tree.at[place] if place < len(tree.at) and adjective.category.target.feature == "adj" else None
    parts = preposition and preposition.keys & {"IN", "TO"} and prepositional_phrase(preposition)
    if not preposition or not parts or is_between:
        return parts[0] if parts else None
    is_person = bool(standard.keys & {"NAME", "PRP"}) or standard not in preposition.ancestors()
    is_respect = preposition.keys & {"at", "in", "with", "for"} and not parts[1].keys & {"PLACE", "DATE", "TIME"}
    return parts[0] if is_person and is_respect else None


def _is_beyond_analysis(tree: Tree, start: int, complement: Node) -> bool:
    """Whether the comparison has a fraction, or two different tenses."""
    if (start and ordinal(tree.words[start - 1].form.lower())) or tree.keys_at(start - 1) & _ROUGHLY:
        return True
    tags = [word.tag for word in tree.words[:start] if word.tag in ("VBD", "VBZ", "VBP", "MD")]
    elided = complement.head.anchor.tag
    return complement.category.name == "S" and bool(tags) and (tags[-1] == "VBD") != (elided == "VBD")


def read_order(_: Tree, preposition: Node) -> None:
    """Mark the "before" of "arrived before Bob", which orders two arrivals."""
    parts = prepositional_phrase(preposition)
    host = parts and parts[0].category is ADVERB and partner(parts[0])
    if parts and host and parts[1].category.name == "NP" and "TIMED" in verb_chain(host)[-1].keys:
        keys = parts[1].keys
        is_name = "NAME" in keys and len(parts[1].head.anchor.tokens) == 1 and not keys & {"TIME", "DATE", "PLACE"}
        if is_name or (keys & {"PERSON", "PRP"} and "it" not in keys):
            preposition.mark("PARALLEL")


def _standard(complement: Node) -> Node | None:
    """The noun phrase in "than Bob" or "than Bob is"."""
    if complement.category.name == "NP":
        return complement
    verb = complement.head
    is_elided = verb.anchor.keys & {"be", "do", "have", "MD"} and is_verb_phrase(verb.category)
    return subject_of(verb) if complement.category.name == "S" and is_elided and complement.end == verb.end else None


def _comparative(tree: Tree, than: Node) -> tuple[int, int, str] | None:
    """The tokens that compare, such as "taller" or "as tall", and the mark of their order."""
    wanted = ("as", "so") if than.anchor.lemma == "as" else ("more", "less")
    for place in range(than.start - 1, max(than.start - _FARTHEST, -1), -1):
        word, node = tree.words[place], tree.at[place]
        if node is None or node.anchor is not word:
            continue
        following = tree.at[place + 1]
        is_graded = following is not None and following is not than and following.anchor.tag in _GRADABLE
        if word.lemma in wanted and is_graded and (partner(node) is following or word.lemma in ("as", "so")):
            return place, place + 2, _DEGREE_WORDS[word.lemma]
        if than.anchor.lemma == "than" and word.tag in ("JJR", "RBR"):
            return place, place + 1, "LESS_THAN" if word.lemma in ("less", "few") else "MORE_THAN"
    return None


def _difference(tree: Tree, word: Node) -> Node | None:
    """Take out the measure in "two inches taller", as a noun phrase."""
    measure = tree.at[word.start - 1] if word.start else None
    if measure is None or "MEASURE" not in measure.anchor.keys or measure.anchor.base == "time":
        return None
    return tree.detach(measure).retype(NP) if tree.can_detach(measure) else None


def _compare_numbers(tree: Tree, word: Node, than: Node, phrase: Node, standard: Node, mark: str) -> None:
    """Read "Ann sold more cars than Bob" as a comparison of two subjects."""
    counted = whole_phrase(word if word.category.arity == 0 or not partner(word) else _modifier(word))
    is_subject = standard is not phrase.children[1] or (is_definite(standard) and not is_definite(counted))
    verb_phrase = next((node for node in counted.ancestors() if is_verb_phrase(node.category)), None)
    if any("NUMERAL" in node.keys for node in counted.leaves() if node.end <= word.start):
        return  # "three more cars" has no analysis
    is_like = word.category.name == "N" and bool(verb_phrase and verb_phrase.keys & {"cost", "weigh", "earn", "hold"})
    is_like |= bool(standard.keys & {"NAME", "PRP", "PERSON"}) or standard is not phrase.children[1]
    if counted.category.name != "NP" or not is_subject or not is_like or not verb_phrase or not tree.can_detach(phrase):
        return
    if verb_phrase.category.is_modifier or clause_of(verb_phrase) not in [*phrase.ancestors()]:
        return
    tree.detach(phrase)
    if mark == "AT_LEAST" and (degree := tree.at[word.start - 1]):
        degree.mark("SILENT")
    word.mark("COUNTS_AGAINST")
    than.retype(functor(ADVERB, FORWARD, NP)).mark("OUTNUMBERS", mark)
    host = next(node for node in word.ancestors() if is_verb_phrase(node.category))
    tree.modify(host, applied(than, standard))


def _modifier(word: Node) -> Node:
    """The word with its own modifier, as in "as many"."""
    other = partner(word)
    return word.parent if word.parent and other and other.category.arity > word.category.arity else word


def read_extent(tree: Tree, measure: Node) -> None:
    """Make the measure in "six feet tall" an argument of its adjective."""
    adjective = tree.at[measure.end] if measure.end < len(tree.at) else None
    if adjective is None or adjective.anchor.tag != "JJ" or adjective.category.target.feature != "adj":
        return
    if adjective.category is ADJECTIVE and tree.can_detach(measure) and measure.category.target.name == "S":
        tree.detach(measure)
    elif not (adjective.category == Category.parse("(S[adj]\\NP)\\NP") and partner(adjective) is whole_phrase(measure)):
        return
    else:
        assert adjective.parent
        tree.replace(adjective.parent, adjective.retype(ADJECTIVE))
    adjective.anchor = adjective.anchor._replace(base=adjective.anchor.symbol)
    adjective.mark("MEASURED")
    take_first(tree, adjective, leaf(NP, measure.anchor))
