"""Quantifiers: "any", exceptions, partitives, and raising a noun phrase over its clause."""

from ccgpipe.ccg.category import FORWARD, functor
from ccgpipe.semantics.compose.nodes import (
    DETERMINER,
    NOUN_MODIFIER,
    NP,
    POSTMODIFIER,
    PREDETERMINER,
    RELATION,
    N,
    Node,
    Op,
    applied,
    frame_of,
    is_clause,
    partner,
)
from ccgpipe.semantics.compose.plurals import is_collective
from ccgpipe.semantics.compose.syntax import (
    clause_of,
    core_of,
    determiner_of,
    has_pronoun,
    is_definite,
    modifiers_of,
    predicate_of,
    prepositional_phrase,
    subject_of,
    verb_chain,
    whole_phrase,
)
from ccgpipe.semantics.compose.tree import Tree

_INDEFINITE = frozenset(["a", "BARE", "some", "NUMERAL", "any", "someone", "something", "somebody", "another"])
_PARTITIVE = functor(N, FORWARD, NP)


def read_any(tree: Tree, word: Node) -> None:
    """Mark "any" as free choice, with the widest scope, unless a negation, a condition or a question licenses it."""
    phrase = _quantified_by(word) if "OF_A_LIST" in word.keys else whole_phrase(word)
    if phrase.category.name != "NP":
        return
    if _is_licensed(tree, phrase):
        for outer in phrase.ancestors():  # "not … the terms of any contract" takes no terms for granted
            if outer.category.name == "NP" and (article := determiner_of(outer)).anchor.lemma == "the":
                article.mark("LOCAL")
        return
    verb = partner(phrase)
    if verb and verb.op is Op.WORD and "be" in verb.keys and verb.start < phrase.start and word is not phrase:
        return  # "a business day is any day but Sunday" defines
    word.mark("FREE")
    if any(node.category.is_modifier and "EXEMPLIFIES" in node.keys for node in phrase.ancestors()):
        return  # ", including any parts" is an aside
    clauses = (node for node in phrase.ancestors() if is_clause(node.category) and node.parent)
    clause = next((node for node in clauses if node.category.name == "S" or _is_relative(node)), None)
    if clause and predicate_of(phrase) is None and not has_pronoun(phrase):
        raise_over(tree, phrase, clause_of(clause))


def _is_relative(clause: Node) -> bool:
    function = partner(clause)
    return function is not None and function.op is Op.WORD and bool(function.keys & {"WP", "WDT"})


def read_proviso(_: Tree, noun: Node) -> None:
    """Take no consent for granted in "without the owner's consent"."""
    phrase = whole_phrase(noun)
    function = partner(phrase)
    if phrase.category.name == "NP" and function and function.keys & {"without", "with", "upon", "subject to"}:
        determiner_of(phrase).mark("LOCAL")


def read_floating(tree: Tree, word: Node) -> None:
    """Read "the boys all left" as "all the boys left"."""
    host = partner(word) if word.category.is_modifier and word.category.target.name == "S" else None
    subject = host and subject_of(host)
    if not subject or core_of(subject).op is Op.COORDINATE or not tree.can_detach(word):
        return
    between = tree.words[subject.end : word.start]
    is_named = subject.op is Op.WORD and "NAME" in subject.keys  # the Vikings
    if "PLURAL" not in (tree.keys_at(subject.head.end - 1) if is_named else subject.keys):
        return
    is_plain = (is_named or determiner_of(subject).keys & {"the", "BARE", "PRP$", "POS"}) and not any(
        "NUMERAL" in other.keys for other in subject.leaves()
    )
    if is_plain and not is_collective(subject) and all(other.keys & {"be", "have", "MD"} for other in between):
        parent, category = subject.parent, DETERMINER if is_named else PREDETERMINER
        tree.detach(word).retype(category)
        tree.replace(subject, applied(word, subject.retype(N) if is_named else subject), parent)


def read_such(tree: Tree, word: Node) -> None:
    """Read "such" as "that" where the sentence has had the noun before: "if a term is void, such term …"."""
    phrase = whole_phrase(word)
    is_repeated = any(other.lemma == phrase.head.anchor.lemma for other in tree.words[: word.start])
    if word.category is NOUN_MODIFIER and is_repeated and "BARE" in determiner_of(phrase).keys:
        word.mark("SILENT")
        determiner_of(phrase).anchor = word.anchor._replace(keys=frozenset(["that"]))


def read_near(_: Tree, adverb: Node) -> None:
    """Mark the "almost" of "almost a decade", which hedges the noun phrase and not the clause."""
    phrase = partner(adverb) if adverb.category.is_modifier and adverb.category.result is NP else None
    if phrase and not determiner_of(phrase).keys & {"NEGATIVE", "UNIVERSAL", "any", "anyone", "anything"}:
        adverb.mark("NOT_QUITE")


def read_either(_: Tree, word: Node) -> None:
    """Mark the "either" of "either party may" as free choice."""
    predicate = word.category.is_determiner and predicate_of(whole_phrase(word))
    if predicate and predicate.keys & {"may", "can", "could", "will", "would"}:
        word.mark("FREE")


def read_some(tree: Tree, word: Node) -> None:
    """Raise "some" over its clause's negation: who did not read some books may have read others."""
    phrase = whole_phrase(word)
    clause = next((node for node in phrase.ancestors() if is_clause(node.category)), None)
    if phrase.category.name != "NP" or clause is None or predicate_of(phrase):
        return
    top = clause_of(clause)
    is_denied = any("not" in node.keys for node in modifiers_of(verb_chain(top)))
    if is_denied and top.category.target.feature == "dcl" and top.parent and not has_pronoun(phrase):
        subject = subject_of(clause)
        raise_over(tree, phrase, (subject and partner(subject)) or top)


def read_only(_: Tree, word: Node) -> None:
    """Pass over the "only" of "was only a child", which excludes no one."""
    function = word.parent and word.category.target.name == "NP" and partner(whole_phrase(word.parent))
    if function and "be" in function.keys and function.start < word.start:
        word.mark("SILENT")


def read_which(_: Tree, word: Node) -> None:
    """Mark the "which" of "during which time", which asks nothing."""
    is_asked = any(node.category.target.feature in ("q", "wq", "qem") for node in word.ancestors())
    if word.category.is_determiner and not is_asked:
        word.mark("LOCAL", "DT")


def read_alone(tree: Tree, word: Node) -> None:
    """Mark the "all" of "all were saved", which is all of them, and the "none" of "none of which"."""
    if word.category.name != "NP":
        return
    if "of" in tree.keys_at(word.end) and tree.keys_at(word.end + 1) & {"WDT", "WP"}:
        word.mark(*["nothing"] * ("NEGATIVE" in word.keys))
    elif "UNIVERSAL" in word.keys and whole_phrase(word) is word and "be" not in tree.keys_at(word.start - 1):
        word.mark("OF_THEM")


def read_shop(_: Tree, marker: Node) -> None:
    """Pass over the "'s" of "Macy's has closed", which is part of the name."""
    name = partner(marker) if marker.category is POSTMODIFIER else None
    if (
        name
        and name.op is Op.WORD
        and "NAME" in name.keys
        and "KIN" not in name.keys
        and predicate_of(whole_phrase(name))
    ):
        marker.mark("SILENT")


def read_existence(_: Tree, verb: Node) -> None:
    """Do not presuppose what is said not to exist."""
    subject = subject_of(verb) if "VERB" in verb.keys else None
    modifiers = modifiers_of(verb_chain(clause_of(verb))) if subject else []
    if subject and any("NEGATIVE" in node.keys for node in modifiers) and "the" in determiner_of(subject).keys:
        determiner_of(subject).mark("UNREAL")


def link_inversely(tree: Tree, word: Node) -> None:
    """Give "every" scope over the noun phrase that it is inside: "a member of every team" is one for each."""
    phrase = _quantified_by(word)
    preposition = partner(phrase)
    modifier = phrase.parent
    if not preposition or not modifier or modifier.category is not POSTMODIFIER or phrase.category.name != "NP":
        return
    host = modifier.parent
    if host is None:
        return
    article = determiner_of(host).anchor.keys
    if "all" not in word.keys and preposition.keys & {"of", "from", "in"} and article & {"a", "the", "ONE"}:
        raise_over(tree, phrase, whole_phrase(host))
    elif "for" in preposition.keys and "a" in article and (verb := partner(whole_phrase(host))) and "have" in verb.keys:
        raise_over(tree, phrase, whole_phrase(host))  # she has a key for all the doors


def _is_licensed(tree: Tree, phrase: Node) -> bool:
    mood = tree.root.category.target.feature
    if mood in ("q", "wq") or (mood == "b" and phrase.head.end == phrase.end):  # "take any card" is not "take all"
        return True
    node = phrase
    for parent in phrase.ancestors():
        others = [child for child in parent.children if child is not node]
        if parent.op is Op.APPLY and others:
            other = others[0]
            words = [other.head, determiner_of(other), *frame_of(other.head).modifiers]
            is_restriction = node.category.is_modifier and other.category.name == "NP"
            is_restriction = is_restriction and bool(determiner_of(other).keys & {"UNIVERSAL", "GENERIC", "FREE"})
            is_restriction |= other.category.name == "NP" and any("JJS" in word.keys for word in other.leaves())
            if is_restriction or (other.start < phrase.start and _licenses(other, words)):
                return True
        elif parent.link and parent.link.anchor.keys & {"nor"}:
            return True
        node = parent
    return False


def _licenses(sibling: Node, words: list[Node]) -> bool:
    if sibling.category.is_modifier and sibling.op is not Op.WORD and sibling.keys & {"CONDITION"}:
        return False  # the consequent
    return any(word.keys & {"NEGATIVE", "DOWNWARD", "CONDITION", "AT_MOST", "LESS_THAN", "EXACTLY"} for word in words)


def raise_over(tree: Tree, phrase: Node, clause: Node) -> Node:
    """Quantifier raising: the noun phrase takes scope over the clause, and leaves a trace."""
    trace = Node(Op.TRACE, phrase.category, [])
    trace.link, trace.anchor, trace.start, trace.end = phrase, phrase.head.anchor, phrase.start, phrase.end
    tree.replace(phrase, trace)
    parent = clause.parent
    return tree.replace(clause, Node(Op.RAISE, clause.category, [phrase, clause], 1), parent)


def read_exception(tree: Tree, preposition: Node) -> None:
    """Attach "except …" to the quantifier that it limits."""
    parts = prepositional_phrase(preposition)
    if parts is None or not tree.can_detach(parts[0]):
        return
    if "but" in preposition.anchor.keys and parts[0].category is not POSTMODIFIER:
        return
    modifier, exception = parts
    if exception.category.name == "PP" and "for" in exception.keys and exception.op is Op.APPLY:
        exception = exception.children[1]
    quantifiers = [word for word in tree.at if word and word.anchor.keys & {"UNIVERSAL", "NEGATIVE_QUANTIFIER", "any"}]
    hosts = [
        (word, _quantified_by(word)) for word in quantifiers if tree.holds(word) and modifier not in word.ancestors()
    ]
    hosts = [(word, phrase) for word, phrase in hosts if phrase.category.name == "NP"]
    is_person = bool(exception.keys & {"PERSON", "NAME", "PRP"}) and not exception.keys & {"DATE", "PLACE"}
    # "Everyone ate the fruit except the apple" excepts no person.
    hosts = [
        (word, phrase)
        for word, phrase in hosts
        if is_person or "PERSON" not in phrase.keys or _adjoins(phrase, modifier)
    ]
    if exception.category.name != "NP" or not hosts:
        return
    word, _ = min(hosts, key=lambda host: (host[0].start > preposition.start, abs(host[0].start - preposition.start)))
    tree.detach(modifier)
    preposition.retype(RELATION).mark("EXCEPT_FROM_ALL" if "UNIVERSAL" in word.anchor.keys else "EXCEPT_FROM_NONE")
    if "any" in word.anchor.keys:
        preposition.mark("EXCEPT_FROM_ANY")
    tree.modify(_quantified_by(word), applied(preposition, exception))


def _adjoins(phrase: Node, modifier: Node) -> bool:
    return phrase in modifier.ancestors()


def _quantified_by(word: Node) -> Node:
    """The noun phrase of a quantifier, which may stand before a determiner, as in "all the guests"."""
    return whole_phrase(word.parent if word.parent and word.category.is_modifier else word)


def read_partitive(tree: Tree, preposition: Node) -> None:
    """Read "most of the dogs" as a determiner with a noun: "most", and being one of the dogs."""
    parts = prepositional_phrase(preposition)
    host = parts and partner(parts[0])
    if not parts or not host or parts[0].category is not POSTMODIFIER or host.category.name != "NP":
        return
    modifier, whole = parts
    quantifier = host.head
    if quantifier.end != preposition.start or whole.category.name != "NP" or quantifier.term:
        return
    keys, others = (
        quantifier.anchor.keys,
        [word for word in host.leaves() if word is not quantifier and word.anchor.form],
    )
    if "SETTLEMENT" in keys and "PLURAL" not in keys and "NAME" in whole.keys and _is_bare_name(whole, host):
        preposition.mark("APPOSITION")  # the city of Lyon
    elif keys & {"GROUP", "QUANTITY"} and keys & {"NOUN", "a lot"} and "BARE" in determiner_of(whole).anchor.keys:
        if not keys & {"number", "range", "total", "variety"} or not is_definite(host):
            preposition.mark("CONTENTS")  # a group of dogs is dogs
    elif keys & {"PARTITIVE", "WHOLE"} and "MEASURE" not in keys and not others:
        is_part = "PLURAL" not in whole.keys and "all" not in keys and is_definite(whole)  # most of the cake
        is_counted = any(word.anchor.keys & {"NUMERAL", "PRP"} for word in core_of(whole).leaves())
        if is_part or is_counted or _is_list(whole):
            preposition.mark("COUNTED")
        preposition.retype(_PARTITIVE).mark("AMONG")
        if modifier.parent:
            phrase = applied(quantifier.retype(DETERMINER), applied(preposition, whole))
            phrase.lead = 0
            quantifier.mark("PLURAL" if not keys & {"ONE", "each", "either", "neither"} else "NN")
            tree.replace(modifier.parent, phrase)


def _is_bare_name(name: Node, noun: Node) -> bool:
    is_part = "COUNTRY" in name.keys and not noun.keys & {"country", "nation", "kingdom", "republic", "island", "state"}
    return not is_part and name.op is Op.WORD and determiner_of(noun).anchor.lemma == "the" and len(noun.leaves()) < 4


def _is_list(phrase: Node) -> bool:
    return core_of(phrase).op in (Op.COORDINATE, Op.GROUP)


def read_unrealised(tree: Tree, preposition: Node) -> None:
    """Mark the preposition of "a risk of a flood" or "accused of theft", whose object need not exist."""
    parts = prepositional_phrase(preposition)
    host = parts and parts[1].category.name == "NP" and partner(parts[0])
    if parts and host and "MEASURE" not in parts[1].keys and determiner_of(parts[1]).keys & _INDEFINITE:
        governor = verb_chain(host)[-1].anchor
        is_listed = "UNREALISED" in tree.reader.classes.get(f"{governor.lemma} {preposition.anchor.lemma}", ())
        is_listed |= "like" in preposition.keys and "VERB" in governor.keys  # runs like a centaur
        if is_listed and ("NOUN" in governor.keys or "for" not in preposition.keys):
            preposition.mark("UNREALISED")


def read_bare_denial(_: Tree, determiner: Node) -> None:
    """Mark the "with" of "left with no money", which denies the money and not the leaving."""
    phrase = whole_phrase(determiner)
    preposition = partner(phrase) if phrase.category.name == "NP" else None
    if preposition is None or not preposition.keys & {"with", "for"}:
        return
    is_absolute = (
        "with" in preposition.keys and preposition.category.arity > 2 and not preposition.category.result.is_modifier
    )
    if is_absolute or (determiner.keys >= {"no", "DT"} and not phrase.keys & {"PERSON", "one"}):
        preposition.head.mark("NARROW")


def read_object(tree: Tree, verb: Node) -> None:
    """Mark a verb such as "seek" as intensional if its object is indefinite, and so may not exist."""
    if "give" in verb.keys:  # it is only here in case it has become "give up"
        return
    if "DEPICTS" in verb.keys and "NOUN" in verb.keys and "of" in tree.keys_at(verb.end):
        verb = tree.at[verb.end] or verb  # a picture of a unicorn
    for argument in frame_of(verb).arguments if "JJ" not in verb.keys or "AVERTS" in verb.keys else ():
        phrase = argument.children[1] if argument.category.name == "PP" and argument.op is Op.APPLY else argument
        if argument.start > verb.start and phrase.category.name == "NP" and "MEASURE" not in phrase.keys:
            may_not_exist = "ACTS" not in verb.keys or "PERSON" in phrase.keys
            verb.mark(*["DE_DICTO"] * bool(may_not_exist and determiner_of(phrase).keys & _INDEFINITE))
