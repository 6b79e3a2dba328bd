"""The concepts and roles of adjectives, adverbs, nouns that modify, and prepositions."""

from fractions import Fraction

from ccgpipe.semantics.drs.structure import Anchor
from ccgpipe.semantics.lexicon.numbers import ordinal
from ccgpipe.semantics.sbn.figures import constant, describe_time
from ccgpipe.semantics.sbn.flatten import is_owned
from ccgpipe.semantics.sbn.graph import ENTITY, LOCATION, TIME, Graph, Node, first_token, is_noun, lemma_of, synset
from ccgpipe.semantics.sbn.lexicon import lexicon
from ccgpipe.semantics.sbn.nominals import Concepts, is_person, role_of

_DEGREES = {"JJR": "more", "JJS": "most", "RBR": "more", "RBS": "most"}
_HOURS = range(1, 13)


def grade(graph: Graph, node: Node, word: Anchor, pos: str) -> tuple[str, Node | None]:
    """Name an adjective or an adverb, and add its degree words. Gives its lemma, and the innermost of those."""
    lemmas, forms = word.lemma.split(), word.form.lower().split()
    if len(lemmas) > 1 and lexicon().find("compound", word):
        lemmas = forms = ["_".join(forms)]
    lemma, degrees = lemmas[-1], forms[: len(lemmas) - 1]
    if word.tag in _DEGREES and not degrees and lemma != forms[-1]:
        degrees = [_DEGREES[word.tag]]
    elif word.tag not in _DEGREES:
        lemma = forms[len(lemmas) - 1] if len(forms) >= len(lemmas) else lemma
    node.concept = synset(lemma, pos)
    if lexicon().find("compound", " ".join(degrees)):
        degrees = [" ".join(degrees)]
    adverbs = [
        graph.beside(node, synset(degree, "r")) for degree in reversed(degrees) if not lexicon().find("silent", degree)
    ]
    for graded, adverb in zip([node, *adverbs], adverbs, strict=False):
        graded.link("Degree", adverb)
    if pos == "a" and (pole := lexicon().find("pole", lemma)) and not {"more", "most", "as", "less"} & {*degrees}:
        node.link("Value", pole)
    return lemma, adverbs[0] if adverbs else None


def modify_noun(concepts: Concepts, noun: Node, word: Anchor) -> None:
    """Add an adjective, a determiner of quantity, a title, or the first noun of a compound."""
    graph, head = concepts.graph, role_of(noun)
    lemma, form = lemma_of(head), word.form.lower()
    is_next = bool(word.tokens) and word.tokens[-1] + lemma.count(" ") + 1 == noun.token
    if is_next and "NAME" not in noun.anchor.keys and lexicon().find("compound", f"{form} {lemma}"):
        head.concept = synset(f"{form} {lemma}", "n")
    elif amount := lexicon().find("amount", word):
        noun.link("Quantity", amount)
    elif lexicon().find("silent", word):
        return
    elif word.lemma in ("other", "another", "else"):
        noun.link("NEQ", graph.beside(noun, head.concept))
    elif rank := ordinal(form):
        noun.link("Order", str(rank))
    elif country := lexicon().find("country", word):
        concepts.add_origin(noun, country, word)
    elif "NUMERAL" in word.keys:
        noun.link("Value", constant(word.form if word.number is None else word.number))
    elif word.keys & {"NOUN", "PROPER"} and not lexicon().find("colour", word):
        _add_noun(graph, noun, word, is_next)
    else:
        add_adjective(graph, noun, word)


def add_adjective(graph: Graph, noun: Node, word: Anchor) -> Node | None:
    """Add an attributive adjective. Gives its degree word, if any."""
    adjective = graph.beside(noun, ENTITY, word)
    lemma, degree = grade(graph, adjective, word, "a")
    if lexicon().find("colour", lemma):
        noun.link("Colour", adjective)
    elif lemma in ("favorite", "favourite"):
        adjective.link("Stimulus", noun)
    elif adjective.target("Value") or (degree and degree.concept == "most.r.01"):
        noun.link("Attribute", adjective)
    else:
        adjective.link("AttributeOf", noun)
    return degree


def _add_noun(graph: Graph, noun: Node, word: Anchor, is_next: bool) -> None:
    if "NAME" in noun.anchor.keys:
        title = lexicon().find("title", word)
        noun.link("Title" if title else "Role", graph.beside(noun, title or synset(word.lemma, "n"), word))
        return
    role, head = lexicon().find("modifier", word, noun.anchor), role_of(noun)
    if role == "compound" and is_next and "_" not in head.concept:
        head.concept = synset(f"{word.lemma} {lemma_of(head)}", "n")
    else:
        head.link("Theme" if role == "compound" else role, graph.beside(noun, synset(word.lemma, "n"), word))


def modify_event(graph: Graph, event: Node, word: Anchor) -> None:
    """Add an adverb."""
    kind = lexicon().find("adverb", word, event.anchor)
    is_adjective = ".a." in event.concept
    if kind == "particle" and not is_adjective and "_" not in event.concept and not event.concept.startswith("be."):
        event.concept = synset(f"{event.anchor.lemma} {word.lemma}", "v")
    elif kind in ("place", "home"):
        place = graph.beside(event, LOCATION if kind == "place" else synset(word.lemma, "n"), word)
        event.link(lexicon().find("place", event.anchor) or "Location", place)
    elif kind == "time":
        event.link("Time", time := graph.beside(event, TIME, word))
        describe_time(graph, time)
    elif rank := ordinal(word.lemma):
        event.link("Order", str(rank))
    elif not lexicon().find("silent", word):
        adverb = graph.beside(event, ENTITY, word)
        grade(graph, adverb, word, "a" if word.tag == "JJ" else "r")
        is_degree = is_adjective and first_token(word) < event.token and not lexicon().find("aspect", word)
        event.link("Degree" if is_degree else "Manner", adverb)


def relate(graph: Graph, host: Node, preposition: Anchor | str, other: Node) -> None:
    """Give the host the role that a preposition marks. An operator goes through a place or a time of its own."""
    lemma = preposition if isinstance(preposition, str) else preposition.lemma
    is_event = not is_noun(host)
    if lemma in ("at", "until", "till") and other.concept == "number.n.02" and other.anchor.number in _HOURS:
        other.concept, other.edges = TIME, [("ClockTime", f"{int(other.anchor.number or Fraction()):02}:00")]
        other.anchor = other.anchor._replace(keys=other.anchor.keys | {"DATE"})
    table = "adjunct" if is_event else "attribute"
    role = lexicon().find(table, host.anchor, preposition, other.anchor)
    role, _, operator = role.partition(" ")
    if is_event and "_" not in host.concept and lexicon().find("phrasal", host.anchor, preposition):
        host.concept = synset(f"{host.anchor.lemma} {lemma}", "v")
    if role in ("Location", "Destination", "Source") and other.concept == ENTITY and "NAME" in other.anchor.keys:
        other.concept = LOCATION
    if lemma == "ago":
        other.link("TAB", "now")
    if operator:
        between = graph.beside(other, TIME if role == "Time" else LOCATION)
        between.token -= 0.5
        other = between.link(operator, other)
    (role_of(host) if role == "Of" else host).link(role, other)


def possess(owned: Node, owner: Node, word: Anchor) -> None:
    """Relate a noun to its possessor, or to the object of its "of"."""
    if role_of(owned) is not owned:
        role_of(owned).link("Of", owner)
        return
    role = lexicon().find("possessor", owned.anchor, "PERSON" if is_person(owner) else owner.anchor, word)
    if is_owned(owned.anchor):  # "hers" tells the owner's gender
        owned.concept = ENTITY
    elif role == "amount":  # "a lot of"
        owned.concept = ENTITY
        owned.link("Quantity", "-" if owned.anchor.lemma == "couple" else "+")
    owned.link("EQU" if role in ("amount", "apposition") else role, owner)
