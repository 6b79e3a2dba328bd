"""Words as the templates see them."""

from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache
from typing import Any

from ccgpipe.ccg.category import Category
from ccgpipe.errors import InputError
from ccgpipe.result import Parse
from ccgpipe.semantics.drs.structure import Anchor
from ccgpipe.semantics.drs.symbols import symbol
from ccgpipe.semantics.lexicon.numbers import NUMBER_WORDS, numeral
from ccgpipe.semantics.lexicon.types import is_verb_phrase, unknown_atoms
from ccgpipe.text.lemmas import lemmatise

_EITHER_SEX = dict.fromkeys(["he/she", "she/he", "s/he", "him/her"], ("they", "PRP")) | {"his/her": ("their", "PRP$")}
_READ_AS = _EITHER_SEX | {"and/or": ("or", "CC")}
_UNTAGGED = "X"  # what a parser with a lexicon and no model writes
_PENN = """CC CD DT EX FW IN JJ JJR JJS LS MD NN NNP NNPS NNS PDT POS PRP PRP$ RB RBR RBS RP SYM TO UH VB VBD VBG VBN
    VBP VBZ WDT WP WP$ WRB ADD AFX GW HYPH NFP XX SO AS"""
_KNOWN_TAGS = frozenset([*_PENN.split(), _UNTAGGED])
_KNOWN_MARKS = _KNOWN_TAGS | {",", ".", ":", "``", "''", "$"}
_VERB_TAGS = {"dcl": "VBD", "ng": "VBG", "pss": "VBN", "pt": "VBN", "b": "VB"}
_TAG_GROUPS = {
    "NOUN": ("NN", "NNS"),
    "PROPER": ("NNP", "NNPS"),
    "PLURAL": ("NNS", "NNPS"),
    "VERB": ("VB", "VBD", "VBG", "VBN", "VBP", "VBZ"),
}
_GROUPS_OF = {tag: [group for group, tags in _TAG_GROUPS.items() if tag in tags] for tag in _KNOWN_TAGS}
_new = tuple.__new__


class WordReader:
    """Gives words their lemmas and keys. `classes` has the names of the classes that each lemma belongs to."""

    def __init__(self, classes: Mapping[str, frozenset[str]]) -> None:
        self.classes = classes
        self.keys = lru_cache(maxsize=1 << 16)(self._keys)
        self._tagged = lru_cache(maxsize=1 << 16)(self._describe_tagged)
        self._fields = lru_cache(maxsize=1 << 16)(self._describe)

    def read(self, parse: Parse, sentence: int = 0) -> list[Anchor]:
        """An anchor for each word. Raises InputError for a model whose tags or atoms the templates do not know."""
        if parse.own_terms:
            raise InputError("a lexicon's own {semantics} are shown only by the format logic, and as terms")
        if not _KNOWN_MARKS.issuperset(parse.pos) and 2 * sum(map(_is_foreign, parse.pos)) > len(parse.pos):
            tag = next(filter(_is_foreign, parse.pos))
            raise InputError(f"meanings need English with the Penn Treebank's POS tags, and {tag!r} is not one")
        own_lemmas = map((parse.own_lemmas or {}).get, zip(parse.words, parse.pos, strict=True))
        fields = map(self._fields, parse.words, parse.pos, parse.categories, own_lemmas)
        return [_new(Anchor, (sentence, (place,)) + rest) for place, rest in enumerate(fields)]  # noqa: RUF005

    def retagged(self, anchor: Anchor, tag: str) -> Anchor:
        """The anchor of the same word as another part of speech."""
        return Anchor(anchor.sentence, anchor.tokens, *self._fields(anchor.form, tag, None, None))

    def _keys(self, lemma: str, tag: str, *marks: str) -> frozenset[str]:
        """What a template may call a word: `*`, its lemma, its tag, and its classes."""
        return frozenset(["*", lemma, tag, *_GROUPS_OF.get(tag, ()), *self.classes.get(lemma, ()), *marks])

    def phrase(self, words: Sequence[Anchor], tag: str = "", marks: Iterable[str] = (), lemma: str = "") -> Anchor:
        """One anchor for several words. By default it has the last one's tag."""
        lemma, tag = lemma or " ".join([word.lemma for word in words]), tag or words[-1].tag
        return _joined(words, lemma, tag, self.keys(lemma, tag, "WORD", *marks))

    def name(self, words: Sequence[Anchor], lemma: str, kinds: Iterable[str], base: str = "") -> Anchor:
        """One anchor for a name. It has none of its words' classes: Mr Baker is no baker."""
        return _joined(words, lemma, "NNP", _name_keys(lemma, *kinds), base)

    def _describe(self, form: str, tag: str, category: Category | None, own_lemma: str | None) -> tuple[Any, ...]:
        if form.lower() in _READ_AS:
            (own_lemma, tag), category = _READ_AS[form.lower()], None
        if category is not None:
            if atoms := unknown_atoms(category):
                raise InputError(f"meanings need CCGbank's atoms S, NP, N and PP, and {atoms[0]} is not one")
            tag = self._believed_tag(form, tag, category)
        return self._tagged(form, tag, own_lemma)

    def _describe_tagged(self, form: str, tag: str, own_lemma: str | None) -> tuple[Any, ...]:
        lemma = (own_lemma or lemmatise(form, tag)).lower()
        kind = "WORD" if form.isalnum() or any(map(str.isalnum, form)) or tag in ("$", "#", "NN", "SYM") else "MARK"
        number = numeral([form.lower()]) if tag == "CD" else None
        return form, lemma, tag, self._keys(lemma, tag, kind), symbol(lemma), number, "", ()

    def _believed_tag(self, form: str, tag: str, category: Category) -> str:
        """Where the tag and the category disagree, the category, which the whole parse supports, is believed."""
        lower, target = form.lower(), category.target
        if (lower in NUMBER_WORDS and lower != "one") or (not form[-1:].isalpha() and numeral([form]) is not None):
            return "CD"
        if tag in ("VBG", "VBN") and category.slash == "/" and not category.is_modifier and category.result.is_modifier:
            return "IN"  # "including", "given"
        if tag in ("VBG", "VBN", "VBD") and target.name == "N" and "PRIVATIVE" in self.classes.get(lower, ()):
            return "JJ"
        if lower == "even" and target.feature == "adj" and category.arity == 1:
            return "JJ"
        is_verb = target.feature in _VERB_TAGS and any(map(is_verb_phrase, category.spine()))
        if is_verb and not tag.startswith(("VB", "MD")):
            if target.feature != "dcl":
                return _VERB_TAGS[target.feature or ""]
            return "VBZ" if form.endswith("s") else "VBD" if lemmatise(lower, "VBD") != lower else "VBP"
        if target.name in ("N", "NP") and category.is_atom:
            if form.istitle() and (tag == _UNTAGGED or {"MALE_NAME", "FEMALE_NAME"} & self.classes.get(lower, set())):
                return "PRP" if "PRONOUN" in self.classes.get(lower, ()) else "NNP"
            if target.name == "N" and tag in (_UNTAGGED, "VBZ", "VB", "VBP", "VBG"):
                return "NNS" if form.endswith("s") else "NN"
        return tag


def _joined(words: Sequence[Anchor], lemma: str, tag: str, keys: frozenset[str], base: str = "") -> Anchor:
    sentence, tokens, form = words[0][:3]
    if len(words) > 1:
        tokens = tuple(sorted([at for word in words for at in word.tokens]))
        form = " ".join([word.form for word in words if word.form])
    numerals = [word.form.lower() for word in words if "CD" in word.keys]
    number = numeral(numerals) if numerals else None
    return _new(Anchor, (sentence, tokens, form, lemma, tag, keys, symbol(lemma), number, base, ()))


@lru_cache(maxsize=1 << 14)
def _name_keys(*keys: str) -> frozenset[str]:
    return frozenset(["*", "WORD", "NNP", "PROPER", "NAME", *keys])


@lru_cache(maxsize=1 << 10)
def _is_foreign(tag: str) -> bool:
    return tag not in _KNOWN_TAGS and tag.isalpha() and not tag.endswith(("RB", "QU"))
