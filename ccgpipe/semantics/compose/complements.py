"""What a word's complement is to it: a noun's content, a controlled gerund, a passive's agent, a thing that exists."""

from ccgpipe.ccg.category import FORWARD, Category, functor
from ccgpipe.semantics.compose.nodes import ADVERB, NP, POSTMODIFIER, RELATION, Node, Op, applied, frame_of, partner
from ccgpipe.semantics.compose.syntax import (
    clause_of,
    core_of,
    determiner_of,
    fuse,
    has_subject,
    is_definite,
    predicate_of,
    prepositional_phrase,
    subject_of,
    take_first,
    verb_chain,
    whole_phrase,
    without_argument,
    without_gap,
)
from ccgpipe.semantics.compose.tree import Tree
from ccgpipe.semantics.drs.entities import Kind, kind_of
from ccgpipe.semantics.lexicon.types import is_verb_phrase

_DECLARATIVE, _GERUND = Category.parse("S[dcl]"), Category.parse("S[ng]\\NP")
_NOUN_CLAUSE = functor(POSTMODIFIER, FORWARD, _DECLARATIVE)


def read_noun_clause(tree: Tree, word: Node) -> None:
    """Read "the rumour that …" as the noun's content, even where it was taken for a relative clause with a gap."""
    parts = prepositional_phrase(word)
    host = parts and parts[0].category is POSTMODIFIER and partner(parts[0])
    if not parts or not host or "CONTENT" not in host.keys or not has_subject(parts[1]):
        return
    if not parts[1].category.is_atom and any("UTTERS" in verb.keys for verb in verb_chain(parts[1])):
        return  # "the claim that Ann made" does have a gap
    if parts[1].category.target.name == "S" and (parts[1].category.is_atom or parts[1].category.argument is NP):
        word.retype(_NOUN_CLAUSE).mark("CONTENT_OF", *host.keys & {"fact"})
        tree.replace(parts[0], applied(word, without_gap(parts[1])))


def read_clefted_noun(tree: Tree, word: Node) -> None:
    """Read "it is a lie that …", which was taken for a cleft, as the noun's content."""
    parts = prepositional_phrase(word)
    copula = parts and parts[0].category is POSTMODIFIER and partner(parts[0])
    if not parts or not copula or "be" not in copula.keys or copula.op is not Op.APPLY or not has_subject(parts[1]):
        return
    noun = copula.children[1]
    if "CONTENT" in noun.keys and noun.category.name == "NP" and without_argument(copula.head, parts[0]):
        word.retype(_NOUN_CLAUSE).mark("CONTENT_OF", *noun.keys & {"fact"})
        copula.head.mark("EXISTS")
        tree.modify(noun, applied(word, without_gap(parts[1])))


def read_gerund(tree: Tree, preposition: Node) -> None:
    """Give the gerund of "prevent Ann from leaving" or "accuse Ann of lying" the verb's object as its subject."""
    parts = prepositional_phrase(preposition)
    if parts is None:
        return
    phrase, gerund = parts
    if gerund.op is Op.CHANGE and is_verb_phrase(gerund.children[0].category):
        gerund = gerund.children[0]
    elif (
        gerund.category.name == "NP"
        and (word := gerund.head).anchor.form.endswith("ing")
        and word.start == preposition.end
    ):
        if word.end != gerund.end or not preposition.anchor.keys & {"from", "without"}:
            return
        word.anchor = tree.reader.retagged(word.anchor, "VBG")
        gerund = word.retype(_GERUND)
    if not is_verb_phrase(gerund.category):
        return
    phrase.children[1], gerund.parent = gerund, phrase
    preposition.retype(functor(phrase.category, FORWARD, gerund.category))
    verbs = (word for word in reversed(tree.at[: preposition.start]) if word and "VERB" in word.anchor.keys)
    verb = next(verbs, None)
    if verb is None or not verb.anchor.keys & {"PREVENTS", "FORBIDS", "ACCUSES", "FORGOES"} or verb.term:
        if preposition.keys & {"from", "of"} and "NOUN" in tree.keys_at(preposition.start - 1):
            preposition.mark("ANYONES")  # "reported effects from smoking" does not say who smokes
        return
    if not preposition.anchor.keys & {"from", "of", "for", "into"} or clause_of(verb) not in phrase.ancestors():
        return
    if not is_verb_phrase(verb.category) and verb.category.argument.name not in ("NP", "PP"):
        return
    if tree.can_detach(phrase):
        tree.detach(phrase)
    elif not without_argument(verb, phrase):
        return
    fuse(tree, verb, preposition, "BY_OBJECT")
    take_first(tree, verb, gerund)


def read_habit(tree: Tree, verb: Node) -> None:
    """Read the "smoking" of "Ann quit smoking", which was taken for a noun, as what she did."""
    if verb.anchor.lemma == "give":  # it is only here in case it has become "give up"
        return
    phrase = partner(verb) if verb.category.arity == 2 and verb.category.argument.name == "NP" else None
    if phrase is None or phrase.category.name != "NP" or verb.term or not verb.parent:
        return
    word, subject = phrase.head, subject_of(verb)
    is_gerund = word.start - verb.end < 2 and phrase.end - phrase.start == 1 and word.anchor.form.endswith("ing")
    is_one = subject is not None and bool(subject.keys & {"PERSON", "PRP", "NAME"}) and "it" not in subject.keys
    gerund = tree.reader.retagged(word.anchor, "VBG")
    if is_gerund and is_one and word.anchor.tag == "NN" and gerund.lemma != word.anchor.lemma:
        word.anchor = gerund
        tree.replace(phrase, word.retype(_GERUND))
        verb.retype(functor(verb.category.result, FORWARD, _GERUND))


def control_gerund(tree: Tree, preposition: Node) -> None:
    """Give the gerund of "admitted to lying" or "On leaving, Ann wept" the subject of its clause."""
    parts = prepositional_phrase(preposition)
    host = parts and partner(parts[0])
    if not parts or not host or host.category.target.name != "S" or "SOURCE" in preposition.anchor.keys:
        return
    phrase, gerund = parts
    gerund = gerund.children[0] if gerund.op is Op.CHANGE else gerund
    is_reduced = gerund.category.target.feature == "pss" and phrase.category.is_modifier  # "When asked, Ann …"
    if not is_verb_phrase(gerund.category) or not (gerund.category.target.feature == "ng" or is_reduced):
        return
    if phrase.category.name == "PP" and "VERB" in host.keys and "be" not in host.keys:
        is_active = host.category.target.feature != "pss"
        if not (is_active and host.op is Op.WORD and is_verb_phrase(host.category.result)):
            return
        subject = subject_of(host)
        is_someone = subject is not None and bool(subject.keys & {"PERSON", "NAME", "PRP"}) and "it" not in subject.keys
        # In "stress leads to overeating", the stress does not eat.
        if not (is_someone or host.keys & {"REPORT", "BELIEF"}) or not without_argument(host, phrase):
            return
    elif phrase.category.is_modifier and phrase.category.result.is_atom and tree.can_detach(phrase):
        subject = subject_of(host.head)
        host = subject and partner(subject)
        if subject is None or host is None or not is_definite(subject) or subject.category.feature == "expl":
            return
        tree.detach(phrase)
    else:
        return
    tree.modify(host, applied(preposition.retype(functor(ADVERB, FORWARD, gerund.category)), gerund))


def read_by(tree: Tree, word: Node) -> None:
    """Mark the "by" of a passive's agent, which is no time, measure, place or means."""
    parts = prepositional_phrase(word)
    phrase = parts and parts[0]
    while phrase and phrase.parent and phrase.parent.category is ADVERB:  # "by Ann in May and by Bob in June"
        phrase = phrase.parent
    host = phrase and partner(phrase)
    if not parts or not host or parts[1].category.name != "NP" or "PASSIVE" not in tree.before(word.start):
        return
    verb, keys = verb_chain(host)[-1], parts[1].keys
    if verb.category.target.feature != "pss" and verb.anchor.tag != "VBN":
        return
    items = parts[1].children if parts[1].op is Op.COORDINATE else [parts[1]]
    is_means = all({"MEANS", "NN"} <= item.keys and "BARE" in determiner_of(item).keys for item in items)
    is_means |= "WAY" in keys and "ENCLOSES" not in verb.keys
    is_means |= "NN" in keys and parts[1].end - parts[1].start == 1 and "ORDERS_BY" in verb.keys  # sorted by author
    is_means |= "HANDLE" in keys and "the" in determiner_of(parts[1]).keys and "GRASPS" in verb.keys
    is_time = bool(keys & {"TIME", "DATE", "end", "start", "middle"}) or "FEAST" in tree.keys_at(parts[1].head.start)
    is_place = "LANDMARK" in keys and "ENCLOSES" not in verb.keys
    is_place = is_place or ("SITUATES" in verb.keys and ("PLACE" in keys or not keys & {"PERSON", "PRP", "NAME"}))
    is_thing = "NOUN" in keys and kind_of(keys, parts[1].head.anchor.lemma) in (Kind.THING, Kind.THINGS, Kind.PLACE)
    is_place = is_place or (is_thing and "PUTS" in verb.keys)
    if not (is_means or is_time or is_place or keys & {"MEASURE", "VBG", "SHARE"} or _is_number(parts[1])):
        word.mark("AGENT")


def read_means(_: Tree, word: Node) -> None:
    """Mark the "by" of "was made by melting sand", whose gerund's subject is the unspoken agent."""
    parts = prepositional_phrase(word)
    host = parts and parts[0].category is ADVERB and is_verb_phrase(parts[1].category) and partner(parts[0])
    if parts and "whether" in word.keys:  # "sells maps, whether new or used"
        word.mark("ANYONES")
    elif parts and host and "as" in word.keys:  # "saw it as safe" is not said of the subject, nor is "as agreed"
        is_passive = verb_chain(host)[-1].category.target.feature == "pss"
        word.mark("PENDING" if is_passive and "UNSAID_SUBJECT" not in parts[1].keys else "ANYONES")
    elif host and (verb := verb_chain(host)[-1]).category.target.feature == "pss" and "ACCUSES" not in verb.keys:
        word.mark("ANYONES")


def _is_number(phrase: Node) -> bool:
    return "NUMERAL" in phrase.keys and phrase.end == phrase.head.end


def read_prohibition(tree: Tree, modal: Node) -> None:
    """Mark "may not" as a ban where its subject is a party to rules. Elsewhere it is a doubt."""
    subject = subject_of(modal)
    if (
        subject is None
        or modal.anchor.lemma != "may not"
        or verb_chain(modal)[-1].keys & {"BELIEF", "FACTIVE", "STATIVE", "JJ"}
    ):
        return
    chain = verb_chain(modal)
    is_ruled = len(chain) == 3 and chain[-1].category.target.feature == "pss" and "RULED" in chain[-1].keys
    if is_ruled or "PARTY" in tree.reader.keys(subject.head.anchor.lemma, ""):
        modal.mark("BANS")
        modal.term = None


def read_existential(tree: Tree, there: Node) -> None:
    """Say the place in "there is a dog in the garden" of the dog, as "a dog is in the garden" does."""
    function = partner(there)
    verb = verb_chain(function)[-1] if function and is_verb_phrase(function.category) else None
    if verb is None or "be" not in verb.anchor.keys:
        return
    verb.mark("EXISTS")
    frame = frame_of(verb)
    things = [node for node in frame.arguments if node.category.name == "NP" and node is not there]
    for modifier in frame.modifiers if things else ():
        is_participle = modifier.op is Op.CHANGE and modifier.children[0].category.target.feature in ("ng", "pss")
        if is_participle and modifier.start == things[0].end and tree.can_detach(modifier):
            things[0] = tree.modify(things[0], tree.detach(modifier).retype(POSTMODIFIER))
            continue
        parts = prepositional_phrase(modifier.head)
        if not parts or parts[0] is not modifier or parts[1].category.name != "NP" or modifier.start < things[0].end:
            continue
        if not parts[1].keys & {"TIME", "DATE"} and tree.can_detach(modifier):
            word = tree.detach(modifier).head.retype(RELATION)
            things[0] = tree.modify(things[0], applied(word, parts[1]))


def read_weekday(tree: Tree, day: Node) -> None:
    """Read the day in "she said Sunday" as a time, and not as an object."""
    function = partner(day)
    verb = function.head if function and day.category.name == "NP" and function.start < day.start else None
    is_dated = verb and "VERB" in verb.keys and not verb.keys & {"be", "TAKES_TIME", "NAMES"}
    if function and verb and is_dated and is_verb_phrase(function.category.result) and without_argument(verb, day):
        day.retype(ADVERB).mark("WHEN")
        tree.modify(function, day)


def read_role(tree: Tree, preposition: Node) -> None:
    """Keep the phrase in "is an expert on bees" with its noun, so that it does not pass to the person's other roles."""
    parts = prepositional_phrase(preposition)
    host = parts and parts[0].category is POSTMODIFIER and partner(parts[0])
    if not parts or not host or not host.keys & {"PERSON", "POST"} or parts[1].keys & {"PLACE", "DATE", "TIME"}:
        return
    verb = partner(whole_phrase(host))
    if verb and verb.keys & {"be", "become"} and verb.start < host.start and not host.keys & {"PLAIN_PERSON", "NAME"}:
        preposition.mark(*["COMPLEMENT"] * ("there" not in tree.keys_at(verb.start - 1)))


def read_value(tree: Tree, figure: Node) -> None:
    """Mark the "be" of "the rent is $900": the rent has that value for a time, and is not the value."""
    function = partner(whole_phrase(figure))
    if "of" in tree.keys_at(figure.end) and "MEASURE" not in figure.keys:
        return
    if figure.category.name == "NP" and function and "be" in function.keys and function.start < figure.start:
        function.head.mark("VALUED")


def read_specification(_: Tree, noun: Node) -> None:
    """Mark the "be" of "the goal is to win", where the goal does not do the winning."""
    predicate = predicate_of(whole_phrase(noun))
    for verb in verb_chain(predicate) if predicate else ():
        if "be" in verb.anchor.keys and verb.category.slash == "/" and verb.category.argument.target.feature == "to":
            verb.mark("SPECIFIES")


def read_aspect(_: Tree, verb: Node) -> None:
    """Mark "began to cross the road" and "saw Ann crossing it", whose event has an end that it may not have reached."""
    for complement in frame_of(verb).arguments:
        if is_verb_phrase(complement.category) and complement.category.target.feature in ("ng", "to"):
            inner = verb_chain(complement)[-1]
            objects = (node for node in frame_of(inner).arguments if node.category.name == "NP")
            if any("BARE" not in determiner_of(node).keys for node in objects):
                verb.mark("UNFINISHED")


def read_creation(_: Tree, verb: Node) -> None:
    """Mark the noun of "is building a house" or "a house is being built", which may never be finished."""
    if "VERB" not in verb.keys or verb.category.target.name != "S":
        return
    top = clause_of(verb)
    chain, governor = verb_chain(top), partner(top)
    place = next((place for place, word in enumerate(chain) if word.category.target.feature == "ng"), None)
    is_progressive = bool(place and "be" in chain[place - 1].keys)
    is_relative = place == 0 and top.parent is not None and top.parent.category is POSTMODIFIER
    is_begun = governor is not None and "UNFINISHED" in governor.keys
    if not (is_progressive or is_relative or is_begun):
        return
    is_passive = verb.category.target.feature == "pss"
    objects = [node for node in frame_of(verb).arguments if node.category.name == "NP" and node.start > verb.start]
    made = subject_of(verb) if is_passive else objects[-1] if objects else None
    core = made and core_of(made)
    for phrase in (core.children if core.op in (Op.COORDINATE, Op.GROUP) else [core]) if core else ():
        is_mass = "BARE" in determiner_of(phrase).keys and "PLURAL" not in phrase.keys
        if not (is_definite(phrase) or is_mass) and "NOUN" in phrase.keys:
            phrase.head.mark("IN_THE_MAKING")


def read_truth(tree: Tree, adjective: Node) -> None:
    """Mark the "be" of "it is likely that", whose clause the adjective decides."""
    function = partner(frame_of(adjective).top)
    if function is not None and function.op in (Op.WORD, Op.APPLY) and "be" in verb_chain(function)[0].anchor.keys:
        function.head.mark(
            *map(str.upper, adjective.anchor.keys & {"FACTIVE", "true", "false", "possible", "impossible"})
        )
