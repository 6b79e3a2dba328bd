"""Names of several words: each becomes one word, apart from its titles, and is marked with the kind of its bearer."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

from ccgpipe.semantics.compose.nodes import CONJ, NOUN_MODIFIER, N, Node, Op, applied, leaf
from ccgpipe.semantics.compose.tree import Tree
from ccgpipe.semantics.drs.naming import ALIAS, initials
from ccgpipe.semantics.drs.structure import Anchor
from ccgpipe.semantics.lexicon.numbers import ordinal

_SINGULAR_VERBS = frozenset(["is", "was", "has", "does"])
_FIRST_NAMES = frozenset(["MALE_NAME", "FEMALE_NAME", "FIRST_NAME"])
_HEADS = frozenset(["ORGANISATION", "PLACE_NOUN", "NAME_HEAD"])  # the common noun in a name
_EMPLOYED = frozenset(["work", "shop", "write", "job"])  # "for" or "at" after one has a firm as its object
_SUFFIXES = frozenset(["inc", "inc.", "ltd", "ltd.", "llc", "jr", "jr.", "sr", "sr."])
_DETERMINERS = frozenset(["No", "Any", "Each", "Every"])
_MAY_NAME = frozenset(["PROPER", "LABELLED"])  # even in lower case
_COMMON_TAGS = ("NN", "NNS", "JJ", "JJR", "VBG", "VBN")
_LONGEST_PERSON = 4  # words


def join_names(tree: Tree) -> None:
    is_name, end = _name_words(tree), 0
    while True in is_name[end:]:
        start = is_name.index(True, end)
        end = is_name.index(False, start)
        end = _join_couple(tree, start, end, is_name) or _join_run(tree, start, end, is_name)


def _name_words(tree: Tree) -> list[bool]:
    """Which tokens are parts of names, with a few more past the end that are not."""
    words = tree.words
    is_name, capitals = [False] * (len(words) + 3), []
    for place, word in enumerate(words):
        if not word.form.islower() or len(word.form) == 1 or not _MAY_NAME.isdisjoint(word.keys):
            is_name[place] = _is_name(tree, place)
            is_capital = words[place].tag in _COMMON_TAGS and word.form[0].isupper()
            capitals += [place] * (is_capital and not is_name[place] and _is_nominal(tree, place))
    if capitals and any(word.form.islower() and word.tag[:2] in ("NN", "VB", "JJ") for word in words):  # no heading
        for place in reversed(capitals):  # "the Domain Name System"
            is_noun = words[place].tag in ("NN", "NNS")
            before = place - 1 - (words[place - 1].lemma == "and" and words[place].tag == "NNS")
            ends_run = is_noun and place > 1 and (is_name[before] or before in capitals)
            goes_on = is_name[place + 1] and not words[place + 1].keys & (_FIRST_NAMES | {"TITLE", "RANK", "PLACE"})
            is_word = (place > 0 or _acronym_after(tree, place)) and "NATIONALITY" not in words[place].keys
            is_inside = place > 0 and is_name[place - 1] and is_name[place + 1] and words[place].tag == "JJR"
            is_name[place] = bool(is_word and (goes_on or ends_run or is_inside))
    if "``" in tree.parse.pos:
        for opening, closing in _nicknames(tree, is_name):
            is_name[opening] = is_name[closing] = True
    return is_name


def _nicknames(tree: Tree, is_name: Sequence[bool]) -> Iterator[tuple[int, int]]:
    """The quotation marks of each nickname inside a name: Ann "Bunny" Lee."""
    tags = tree.parse.pos
    for opening in (place for place, tag in enumerate(tags) if tag == "``" and place and is_name[place - 1]):
        closing = next((place for place in range(opening + 1, len(tags)) if not is_name[place]), opening)
        if 1 < closing - opening < 4 and tags[closing] == "''" and is_name[closing + 1]:
            yield opening, closing


def _is_nominal(tree: Tree, place: int) -> bool:
    node = tree.at[place]
    return node is not None and node.anchor is tree.words[place] and node.category.target.name == "N"


def _acronym_after(tree: Tree, start: int) -> bool:
    """Whether the capitalised words from here are followed by their initials in brackets."""
    words = tree.words
    end = next((place for place in range(start, len(words)) if not words[place].form[:1].isupper()), len(words))
    return _alias(tree, start, end) == initials(" ".join(word.form for word in words[start:end]))


def _alias(tree: Tree, start: int, end: int) -> str:
    """The abbreviation in brackets after a name."""
    words = tree.words[end : end + 3]
    if end - start < 2 or len(words) < 3 or (words[0].form, words[2].form) != ("(", ")"):
        return ""
    short = words[1].form
    return short.lower() if sum(map(str.isupper, short)) > 1 and short[0] == tree.words[start].form[0] else ""


def _is_name(tree: Tree, place: int) -> bool:
    word, node = tree.words[place], tree.at[place]
    if node is None or node.anchor is not word or "MARK" in word.keys:
        return False
    if len(word.form) == 1 and _is_letter_for_a_kind(tree, place):
        node.anchor = tree.words[place] = tree.reader.retagged(word, "NN")
        return False
    if word.form in _DETERMINERS and "MD" in tree.parse.pos and not (place and "WORD" in tree.keys_at(place - 1)):
        node.anchor = tree.words[place] = tree.reader.retagged(word, "DT")  # "No Third Party may …"
        return False
    if "PROPER" in word.keys:
        return not _is_plural_subject(tree, place)
    if "NOUN" in word.keys and "LABELLED" in word.keys and _is_label(tree, place + 1):
        return True
    if word.tag != "NN" or not word.form[0].isupper():
        return False
    # A capital inside a sentence, or a code such as "X-15" at its start, unless it is a heading's.
    is_prose = place + 1 < len(tree.words) and tree.words[place + 1].form.islower()
    if place == 0:
        return is_prose and len(word.form) > 1 and word.form.isupper()
    if tree.words[place - 1].tag == "``" and "''" in tree.keys_at(place + 1):  # a term that is being defined
        return True
    return tree.words[place - 1].form.islower() or (place == 1 and is_prose and tree.words[0].tag == "DT")


def _is_letter_for_a_kind(tree: Tree, place: int) -> bool:
    """Whether it is a letter of "all A are B", which is a common noun."""
    letters = [at for at, word in enumerate(tree.words) if len(word.form) == 1 and word.form.isupper() and at]
    letters = [at for at in letters if tree.parse.categories[at].name == "N"]
    is_quantified = any(tree.keys_at(at - 1) & {"all", "every", "some", "no", "most"} for at in letters)
    return place in letters and (is_quantified or any(tree.words[at - 1].form == "are" for at in letters))


def _is_plural_subject(tree: Tree, place: int) -> bool:
    """Whether a first word that is tagged as a name has a plural verb, and so is a plural noun. Retags it if so."""
    word, node = tree.words[place], tree.at[place]
    verb = tree.words[place + 1] if place + 1 < len(tree.words) else word
    if place or not node or not word.form.endswith("s") or not (verb.tag == "VBP" or verb.form == "were"):
        return False
    node.anchor = tree.words[place] = tree.reader.retagged(word, "NNS")
    return True


def _is_label(tree: Tree, place: int) -> bool:
    """Whether the token ends a name, as in "Room 12" or "Tower A"."""
    keys = tree.keys_at(place)
    if not keys or tree.parse.categories[place].target.name != "N" or "DATE" in (tree.at[place] or tree.root).keys:
        return False
    is_last = tree.parse.categories[place].slash != "/"
    return is_last and ("CD" in keys or (len(tree.words[place].form) == 1 and tree.words[place].form.isupper()))


def _join_couple(tree: Tree, start: int, end: int, is_name: Sequence[bool]) -> int:
    """Make two people of "Mr and Mrs Smith" or "David and Louise Turpin", where the first is parsed as a modifier."""
    first, last = tree.words[start], end + 1
    if end - start > 1 or "and" not in tree.keys_at(end) or tree.parse.categories[start] is not NOUN_MODIFIER:
        return 0
    while is_name[last]:
        last += 1
    shared = first.keys & tree.keys_at(end + 1) & {"TITLE"}
    are_people = shared or (first.keys & _FIRST_NAMES and tree.keys_at(end + 1) & _FIRST_NAMES)
    if last - end < 3 or not are_people or not tree.parse.categories[last - 1].is_atom:
        return 0
    whole = tree.collapse(start, last, tree.reader.phrase(tree.words[start:last]))
    if whole is None:
        return 0
    surname = tree.words[end + 1 + bool(shared) : last]
    people = [_person(tree, first, surname if shared else [])]
    people.append(_person(tree, tree.words[end + 1], tree.words[end + 2 : last]))
    couple, link = Node(Op.COORDINATE, N, people), leaf(CONJ, tree.words[end])
    couple.link, link.parent, tree.at[end] = link, couple, link
    tree.coordinations.append(tree.replace(whole, couple))
    return last


def _person(tree: Tree, first: Anchor, rest: Sequence[Anchor]) -> Node:
    """A node for a first name or a title, and the rest of the name."""
    if "TITLE" not in first.keys:
        node = leaf(N, _name(tree, [first, *rest], []))
        tree.at[node.start : node.end] = [node] * (node.end - node.start)
        return node
    title, name = leaf(NOUN_MODIFIER, _title(tree, [first])), leaf(N, _name(tree, rest, ["PERSON", *_gender([first])]))
    tree.at[title.start], tree.at[name.start : name.end] = title, [name] * len(rest)
    return applied(title, name)


def _join_run(tree: Tree, start: int, end: int, is_name: Sequence[bool]) -> int:
    """Join a run of capitalised words. Gives the place after the name."""
    words, marks = tree.words, []
    titles = [place for place in range(end - 1, start - 1, -1) if _is_title(tree, start, place, end)]
    title = titles[0] if titles else None
    if title is not None:
        first = title
        while first > start and words[first - 1].keys & {"TITLE", "RANK"} and words[first - 1].form != "States":
            first -= 1
        if first > start:
            _join(tree, start, first, [])
        tree.collapse(first, title + 1, _title(tree, words[first : title + 1]))
        if title + 1 == end:
            return end
        start, marks = title + 1, ["PERSON", *_gender(words[first : title + 1])]
    elif _is_opened_by(tree, start - 1, words[end - 1]):
        start -= 1
    elif person := _person_after_place(tree, start, end):
        _join(tree, start, person, [])
        start = person
    elif _follows_person(tree, start):
        marks = ["PERSON", *_gender([words[start - 1]])]
    for last in _ends(tree, start, end, is_name):
        if _join(tree, start, last, marks):
            return last
    return end


def _is_opened_by(tree: Tree, place: int, last: Anchor) -> bool:
    """Whether the word before a name is part of it, as in "northern Spain" and "10th Avenue"."""
    if place < 0 or tree.at[place] is None:
        return False
    word = tree.words[place]
    is_ordinal = word.form[0].isdigit() and ordinal(word.form) is not None
    is_paired = "CC" in tree.keys_at(place - 1) and "REGION" in tree.keys_at(place - 2)  # northern and southern Spain
    return ("REGION" in word.keys and "PLACE" in last.keys and not is_paired) or (
        is_ordinal and bool(last.keys & _HEADS)
    )


def _person_after_place(tree: Tree, start: int, end: int) -> int:
    """Where a full name begins after a place's or a firm's, as in "the senator from Ohio Ann Lee"."""
    person = end - 2
    is_full_name = person > start and tree.keys_at(person) & _FIRST_NAMES and not tree.keys_at(end - 1) & _HEADS
    is_apart = is_full_name and _classes(tree, tree.words[start:person]) & {"PLACE", "FIRM", "NATIONALITY"}
    return person if is_apart and not tree.keys_at(start) & _FIRST_NAMES else 0


def _follows_person(tree: Tree, start: int) -> bool:
    """Whether a name comes straight after a noun for its bearer: "the poet Keats"."""
    keys = tree.keys_at(start - 1)
    return "PERSON" in keys and "NN" in keys and "PERSON_OR_THING" not in keys and "PLACE" not in tree.keys_at(start)


def _gender(words: Sequence[Anchor]) -> list[str]:
    return [key for word in words for key in word.keys & {"MALE", "FEMALE"}][:1]


def _title(tree: Tree, words: Sequence[Anchor]) -> Anchor:
    return tree.reader.phrase(words, "NN", words[-1].keys - {"NNP", "PROPER", words[-1].lemma})


def _is_title(tree: Tree, start: int, place: int, end: int) -> bool:
    """Whether a word of a run is a person's title: it comes before a name, or ends the run and is no surname."""
    words = tree.words
    keys = words[place].keys
    is_calling = "PERSON" in keys and end - place > 2 and keys.isdisjoint(("PERSON_OR_THING", *_FIRST_NAMES))
    if is_calling and "TITLE" not in keys:  # Swimmer Trischa Zorn
        is_calling = place == 0 or bool(
            words[place + 1].keys & _FIRST_NAMES and not words[place - 1].keys & _FIRST_NAMES
        )
    if not ("TITLE" in keys or is_calling) or _classes(tree, words[start:end]) & {"FIRM", "PLACE"}:
        return False
    if place + 1 == end:
        return "FAMILY_NAME" not in words[place].keys or (place == start and "the" in tree.keys_at(start - 1))
    if "FAMILY_NAME" in words[place].keys and place > start and words[start].keys & _FIRST_NAMES:
        return False
    return end - place <= _LONGEST_PERSON + 1 and not words[end - 1].keys & _HEADS - _surnames(words, place, end)


def _surnames(words: Sequence[Anchor], title: int, end: int) -> frozenset[str]:
    """The classes that do not count against a person's name: Mr Hill and Dr Ann Park are people."""
    is_personal = bool(words[title + 1].keys & _FIRST_NAMES) and end - title == 3
    return _HEADS if is_personal or words[title].lemma.rstrip(".") in ("mr", "mrs", "ms", "dr") else frozenset()


def _ends(tree: Tree, start: int, end: int, is_name: Sequence[bool]) -> list[int]:
    """Where the name may end, longest first: it may run on over "of", "&" or a label."""
    ends = [end]
    while True:
        keys, joiner = tree.keys_at(end - 1), tree.keys_at(end)
        following = end + 1 + ("the" in tree.keys_at(end + 1))
        last = following
        while last < len(tree.words) and is_name[last]:
            last += 1
        takes_of = bool(keys & _HEADS) and bool(joiner & {"of", "for"}) and "this" not in tree.keys_at(start - 1)
        is_joined = takes_of or joiner & {"&", "NAME_PARTICLE"}
        has_suffix = "," in joiner and tree.keys_at(end + 1) & _SUFFIXES  # Acme, Inc.
        has_epithet = "the" in joiner and end == start + 1 and keys & _FIRST_NAMES  # William the Conqueror
        if last > following and (
            is_joined or ((has_suffix or has_epithet) and last == end + 2) or _is_one_name(tree, start, end, last)
        ):
            end = last
        elif _is_label(tree, end) and not keys & {"CD"}:
            end += 1
        else:
            return ends[::-1]
        ends.append(end)


def _is_one_name(tree: Tree, start: int, end: int, last: int) -> bool:
    """Whether two runs with "and" between them name one thing."""
    if "and" not in tree.keys_at(end):
        return False
    if _classes(tree, tree.words[start:last]):
        return True
    if tree.parse.categories[end - 1].is_modifier and _is_one_body(tree, start, last):
        return True
    if any(word.keys & {"MALE_NAME", "FEMALE_NAME", "PLACE", "FIRM"} for word in tree.words[start:last]):
        return False
    verb = tree.words[last] if last < len(tree.words) else None
    if start == 0 and verb and (verb.tag == "VBZ" or verb.form in _SINGULAR_VERBS):
        return True
    words, rest = tree.words[start:end], tree.words[end + 1 : last]
    if any("ORGANISATION" in word.keys and after.lemma in ("of", "for") for word, after in pairwise(words)):
        is_another = rest[0].form.isupper() or any(word.keys & _HEADS for word in rest)
        return "the" not in tree.keys_at(end + 1) and not is_another  # the Academy of Arts and Sciences
    is_firm = "ORGANISATION" in tree.keys_at(last - 1) and "ORGANISATION" not in tree.keys_at(end - 1)
    is_employer = bool(tree.keys_at(start - 1) & {"for", "at"}) and bool(tree.keys_at(start - 2) & _EMPLOYED)
    return (is_firm and last - end > 2 and end - start == 1) or is_employer


def _is_one_body(tree: Tree, start: int, last: int) -> bool:
    """Whether conjoined modifiers share one singular noun: "the Leeds and Liverpool Canal"."""
    head = tree.words[last - 1]
    return "the" in tree.keys_at(start - 1) and bool(head.keys & _HEADS) and not head.form.endswith("s")


def _join(tree: Tree, start: int, end: int, marks: list[str]) -> bool:
    words = tree.words[start:end]
    if len(words) == 1 and words[0].tag == "NNPS" and not marks and not _classes(tree, words) & {"PLACE", "FIRM"}:
        return True  # a people or a team, which is a plural noun
    if "POS" in tree.keys_at(end):
        _lift_possessive(tree, start, end)
    if alias := _alias(tree, start, end):
        tree.drop(end, end + 3)
    quotes = [place for place, word in enumerate(words) if word.tag in ("``", "''")]
    anchor = _name(tree, words[: quotes[0]] + words[quotes[-1] + 1 :] if len(quotes) == 2 else words, marks)
    if quotes:
        anchor = anchor._replace(tokens=tuple(range(start, end)))
    return (
        tree.collapse(start, end, anchor._replace(keys=anchor.keys | {"ALIASED", ALIAS + alias}) if alias else anchor)
        is not None
    )


def _lift_possessive(tree: Tree, start: int, end: int) -> None:
    """Turn "the Bank of [England's governor]" into "[the Bank of England]'s governor"."""
    marker = tree.at[end]
    determiner = marker.parent if marker else None
    if determiner is None or determiner.op is not Op.APPLY or determiner.children[0] is not marker:
        return
    owner, whole = determiner.children[1], determiner
    while whole.parent and whole.parent.start == owner.start:
        whole = whole.parent
    phrase = whole.parent
    host = phrase.parent if phrase and phrase.op is Op.APPLY and phrase.category.is_modifier else None
    if owner.start <= start or not phrase or not host or host.start > start or phrase.start < start:
        return
    if host.op is Op.APPLY and host.category.name == owner.category.name == whole.category.name == "NP":
        tree.replace(host, whole)
        tree.replace(whole, owner, phrase)
        tree.replace(owner, host, determiner)
        _fit_spans(tree, start, end + 1)


def _fit_spans(tree: Tree, start: int, end: int) -> None:
    """Recount the tokens of the nodes above these words, after a change to their children."""
    for word in filter(None, dict.fromkeys(tree.at[start:end])):
        tree.fit_spans(word)


def _name(tree: Tree, words: Sequence[Anchor], marks: list[str]) -> Anchor:
    is_as_written = len(words) > 1 or words[0].tag == "NNPS"
    lemma = " ".join([word.form for word in words]).lower() if is_as_written else words[0].lemma
    kinds = _kinds(tree, words)
    if marks:
        kinds = set() if len(marks) > 1 else kinds & {"MALE", "FEMALE"}
    is_labelled = len(words) == 2 and "LABELLED" in words[0].keys and _is_label(tree, words[1].tokens[0])
    return tree.reader.name(words, lemma, [*marks, *kinds], words[0].symbol if is_labelled else "")


def _classes(tree: Tree, words: Sequence[Anchor]) -> frozenset[str]:
    return tree.reader.classes.get(" ".join([word.form for word in words]).lower(), frozenset())


def _is_said_to_be_a_person(tree: Tree, last: int) -> bool:
    """Whether a birth or an age follows a name: "Ida Okoye (born 1970)", "Ida Okoye, 54,"."""
    after = [word.form for word in tree.words[last + 1 : last + 4]]
    if after[:2] in (["(", "born"], ["(", "née"], ["was", "born"]):
        return True
    return after[::2] == [",", ","] and after[1].isdigit() and 9 < int(after[1]) < 100


def _kinds(tree: Tree, words: Sequence[Anchor]) -> set[str]:
    """What the name's own words, and then those before it, say of its bearer. HEADED marks one with a common noun."""
    whole, first, is_long = _classes(tree, words), words[0].keys, len(words) > 1
    head = next((word for word, after in pairwise(words) if after.lemma in ("of", "for")), words[-1]).keys
    before, earlier = (tree.keys_at(words[0].tokens[0] - back) for back in (1, 2))
    before = earlier if "CD" in before and "the" in earlier else before  # the 2006 Open
    is_first_name = bool(first & _FIRST_NAMES)
    if "PLACE" in whole and not (is_first_name and not is_long and "in" not in before):
        return set(whole & {"PLACE", "COUNTRY", "CITY"})
    if "FIRM" in whole or (is_long and "FIRM_SUFFIX" in head):
        return {"ORGANISATION", "FIRM", *["HEADED"] * (is_long and "FIRM_SUFFIX" in head)}
    if _is_said_to_be_a_person(tree, words[-1].tokens[0]) and "the" not in before:
        return {"PERSON", *(key for key in ("MALE", "FEMALE") if f"{key}_NAME" in first)}
    if "ORGANISATION" in head or "ORGANISATION" in whole:
        return {"ORGANISATION", *["HEADED"] * is_long}
    if is_first_name and not (head & _HEADS and (len(words) > 2 or "the" in before)):
        return {"PERSON", *(key for key in ("MALE", "FEMALE") if f"{key}_NAME" in first), *whole & {"PLACE"}}
    if is_long and head & _HEADS:
        return {"PLACE" if "PLACE_NOUN" in head else "THING", "HEADED"}
    if is_long and first & {"PLACE_NOUN", "REGION"}:
        return {"PLACE"}
    if len(words) > 2 and words[-2].keys & _FIRST_NAMES and "the" not in before:  # after an unlisted title
        return {"PERSON", *(key for key in ("MALE", "FEMALE") if f"{key}_NAME" in words[-2].keys)}
    if len(words) > 2 and first & {"PLACE", "NATIONALITY"}:
        return {"ORGANISATION"}
    if "at" in before and "work" in earlier:
        return {"ORGANISATION", "FIRM"}
    is_plural = words[-1].tag == "NNPS" and "the" in before
    if is_plural or (not is_long and words[0].form.isupper() and len(words[0].form) > 1):
        return {"ORGANISATION"}
    is_whole_phrase = tree.parse.categories[words[-1].tokens[0]].is_atom and "POS" not in tree.keys_at(
        words[-1].tokens[0] + 1
    )
    if words[-1].tag == "CD" or "LABELLED" in first or ("a" in before and is_whole_phrase):
        return {"THING"}
    if "the" in before and is_whole_phrase:  # the Titanic, but also the Hulk
        return {"THING", *["EPITHET"] * ("NATIONALITY" not in whole)}
    is_located = "in" in before and is_whole_phrase and not earlier & {"believe", "interested", "trust", "confide"}
    return set(whole & {"NATIONALITY"}) or ({"THING"} if is_located else set())
