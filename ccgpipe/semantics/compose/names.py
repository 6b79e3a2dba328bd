"""Names of several words: each becomes one word, apart from its titles."""

from collections.abc import Sequence
from itertools import pairwise

from ccgpipe.semantics.compose.tree import Tree
from ccgpipe.semantics.drs.structure import Anchor

_SINGULAR_VERBS = frozenset(["is", "was", "has", "does"])


def join_names(tree: Tree) -> None:
    words, start = tree.words, 0
    is_name = [_is_name(tree, place) for place in range(len(words))] + [False, False, False]
    while start < len(words):
        end = start
        while is_name[end]:
            end += 1
        if end > start:
            end = _join_run(tree, start, end, is_name)
        start = max(end, start + 1)


def _is_name(tree: Tree, place: int) -> bool:
    word, node = tree.words[place], tree.at[place]
    if node is None or node.anchor is not word or "MARK" in word.keys:
        return False
    if "PROPER" in word.keys:
        return not _is_plural_subject(tree, place)
    if "NOUN" in word.keys and "LABELLED" in word.keys and _is_label(tree, place + 1):
        return True
    # A capital inside a sentence, unless it is a heading's.
    return place > 0 and word.form[0].isupper() and word.tag == "NN" and tree.words[place - 1].form.islower()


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


def _join_run(tree: Tree, start: int, end: int, is_name: Sequence[bool]) -> int:
    """Join a run of capitalised words. Gives the place after the name."""
    words = tree.words
    title = next((place for place in range(end - 1, start - 1, -1) if _is_title(tree, place, end)), None)
    gender = next((key for word in words[start:end] for key in ("MALE", "FEMALE") if key in word.keys), "")
    if title is not None:
        first = title
        while first > start and words[first - 1].keys & {"TITLE", "RANK"}:
            first -= 1
        if first > start:
            _join(tree, start, first, [])
        anchor = tree.reader.phrase(
            words[first : title + 1], "NN", words[title].keys - {"NNP", "PROPER", words[title].lemma}
        )
        tree.collapse(first, title + 1, anchor)
        if title + 1 == end:
            return end
        start = title + 1
    elif "REGION" in tree.keys_at(start - 1) and tree.at[start - 1] and "PLACE" in words[end - 1].keys:
        start -= 1
    is_titled = title is not None or bool(tree.keys_at(start - 1) & {"PERSON", "TITLE"})
    marks = ["PERSON", gender if title is not None else ""] if is_titled else []
    return next((last for last in _ends(tree, start, end, is_name) if _join(tree, start, last, marks)), end)


def _is_title(tree: Tree, place: int, end: int) -> bool:
    """Whether the word is a person's title: before a name, or alone after "the"."""
    if "TITLE" not in tree.words[place].keys:
        return False
    if place + 1 == end:
        return "FAMILY_NAME" not in tree.words[place].keys
    return not tree.words[end - 1].keys & {"ORGANISATION", "PLACE_NOUN"}


def _ends(tree: Tree, start: int, end: int, is_name: Sequence[bool]) -> list[int]:
    """Where the name may end, longest first: it may run on over "of", "&" or a label."""
    ends = [end]
    while True:
        keys, joiner = tree.keys_at(end - 1), tree.keys_at(end)
        following = end + 1 + ("the" in tree.keys_at(end + 1))
        last = following
        while last < len(tree.words) and is_name[last]:
            last += 1
        takes_of = bool(keys & {"ORGANISATION", "PLACE_NOUN", "NAME_HEAD"}) and bool(joiner & {"of", "for"})
        if last > following and (takes_of or joiner & {"&", "NAME_PARTICLE"} or _is_one_name(tree, start, end, last)):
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
    whole = " ".join(word.lemma for word in tree.words[start:last])
    if whole in tree.reader.classes:
        return True
    if any(word.keys & {"MALE_NAME", "FEMALE_NAME", "PLACE"} for word in tree.words[start:last]):
        return False
    verb = tree.words[last] if last < len(tree.words) else None
    if start == 0 and verb and (verb.tag == "VBZ" or verb.form in _SINGULAR_VERBS):
        return True
    is_firm = "ORGANISATION" in tree.keys_at(last - 1) and "ORGANISATION" not in tree.keys_at(end - 1)
    is_employer = bool(tree.keys_at(start - 1) & {"for", "at"}) and bool(tree.keys_at(start - 2) & {"work", "shop"})
    return (is_firm and last - end > 2 and end - start == 1) or is_employer


def _join(tree: Tree, start: int, end: int, marks: list[str]) -> bool:
    words = tree.words[start:end]
    if all(word.tag == "NNPS" for word in words) and len(words) == 1 and "PLACE" not in _classes(tree, words):
        return True  # a people or a team, which is a plural noun
    lemma = " ".join(word.form for word in words).lower() if len(words) > 1 else words[0].lemma
    anchor = tree.reader.phrase(words, "NNP", [], lemma)
    keys = frozenset(["*", "WORD", "NNP", "PROPER", "NAME", lemma, *filter(None, marks or [""])])
    kinds = _kinds(tree, words) if not marks else _kinds(tree, words) & {"MALE", "FEMALE"}
    base = words[0].symbol if len(words) == 2 and "LABELLED" in words[0].keys and _is_label(tree, start + 1) else ""
    return tree.collapse(start, end, anchor._replace(keys=keys | kinds, base=base)) is not None


def _classes(tree: Tree, words: Sequence[Anchor]) -> frozenset[str]:
    return tree.reader.classes.get(" ".join(word.form for word in words).lower(), frozenset())


def _kinds(tree: Tree, words: Sequence[Anchor]) -> set[str]:
    """What the name's own words say of its bearer."""
    whole, first = _classes(tree, words), words[0].keys
    head = next((word for word, after in pairwise(words) if after.lemma in ("of", "for")), words[-1])
    if len(words) > 1 and "ORGANISATION" in head.keys:
        return {"ORGANISATION"}
    is_first_name = bool(first & {"MALE_NAME", "FEMALE_NAME", "FIRST_NAME"})
    if "PLACE" in whole and not (is_first_name and len(words) == 1):
        return set(whole & {"PLACE", "COUNTRY", "CITY"})
    if is_first_name:
        return {"PERSON", *(key for key in ("MALE", "FEMALE") if f"{key}_NAME" in first), *whole & {"PLACE"}}
    if len(words) > 1 and ("PLACE_NOUN" in head.keys or first & {"PLACE_NOUN", "REGION"}):
        return {"PLACE"}
    if "FIRM" in whole or (len(words) == 1 and words[0].form.isupper() and len(words[0].form) > 1):
        return {"ORGANISATION"}
    return {"THING"} if words[-1].tag == "CD" or "LABELLED" in first else set(whole & {"NATIONALITY"})
