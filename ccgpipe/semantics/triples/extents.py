"""The extent of each phrase, and the words around each verb. The tree gives these, and no meaning."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from ccgpipe.semantics.compose.nodes import Node, Op
from ccgpipe.semantics.compose.syntax import is_auxiliary
from ccgpipe.semantics.compose.tree import Tree
from ccgpipe.semantics.drs.structure import Anchor
from ccgpipe.semantics.lexicon.types import is_verb_phrase

_NOMINAL = ("N", "NP")
_ALSO_NOMINAL = frozenset(["DATE", "MEASURE", "CD", "WP", "WDT"])  # whatever their category
_SETTING_OFF = frozenset([",", ":", ";", "-LRB-"])
_CLOSERS = {"-LRB-": "-RRB-", "``": "''"}
_PAIRED = frozenset([*_CLOSERS, *_CLOSERS.values()])
_EDGE_MARKS = frozenset([",", ":", ";", "."])
_COORDINATIONS = (Op.COORDINATE, Op.GROUP, Op.SELECT)
_WORD, _APPLY, _COORDINATE = Op.WORD, Op.APPLY, Op.COORDINATE  # an enum's members are slow to look up
_NOWHERE = -1
_LONG_PHRASE = 8  # tokens
# Each in full: before anything else, and before a past participle.
_CLITICS = {"s": ("is", "has"), "d": ("would", "had"), "re": ("are", "are"), "m": ("am", "am")}
_CLITICS |= {"ve": ("have", "have"), "ll": ("will", "will")}
_MODIFYING = frozenset(["IN", "WDT", "WP", "WP$", "WRB", "VBG", "VBN"])


class Span(NamedTuple):
    """The tokens from `first` to `last`, with both."""

    first: int
    last: int

    def holds(self, token: int) -> bool:
        return self.first <= token <= self.last

    def covers(self, other: "Span") -> bool:
        return self.first <= other.first and other.last <= self.last


class VerbGroup(NamedTuple):
    """A verb with its auxiliaries and adverbs, and the words that pass it their subject: "did not want to go"."""

    words: list[Anchor]  # in the order of the text
    controllers: list[Anchor]  # such as "want"


class Extents:
    """Finds phrases in one sentence's rebracketed tree."""

    def __init__(self, tree: Tree) -> None:
        self.tree = tree  # its nodes last only as long as it does
        self.at, self.words, self.parse = tree.at, tree.words, tree.parse
        self.tags, self.offsets = tree.parse.pos, tree.parse.word_spans
        self._has_lists = bool(tree.coordinations)
        self._phrases: dict[int, Span | None] = {}

    def text(self, span: Span) -> str:
        return self.parse.text[self.offsets[span.first][0] : self.offsets[span.last][1]]

    def joined(self, tokens: Iterable[int]) -> str:
        """The words in lower case, spaced as in the text."""
        text, end, offsets, whole = "", _NOWHERE, self.offsets, self.parse.text
        for token in tokens:
            start, stop = offsets[token]
            text += whole[start:stop] if start == end or not text else f" {whole[start:stop]}"
            end = stop
        return text.lower()

    def worded(self, group: Sequence[Anchor]) -> str:
        """The words of a verb group, without a first "to", and with a first "'s" or "'ve" in full."""
        if len(group) == 1 and group[0].form.isalpha():
            return group[0].form.lower()
        tokens = [token for word in group[len(group) > 1 and group[0].tag == "TO" :] for token in word.tokens]
        verb = self.unclipped(tokens[0]) if tokens else ""
        return f"{verb} {self.joined(tokens[1:])}".rstrip() if verb else self.joined(tokens)

    def unclipped(self, token: int) -> str:
        """The full form of a verb that leans on the word before it, or else nothing."""
        form = self.parse.words[token]
        if form[0] not in "'’" or not self.tags[token].startswith(("VB", "MD")):
            return ""
        following = self.parse.categories[token].argument if self.parse.categories[token].slash else None
        is_perfect = following is not None and following.target.feature == "pt"
        return _CLITICS.get(form[1:].lower(), ("", ""))[is_perfect]

    def uncapitalised(self, text: str, first: int) -> str:
        """A phrase's text for the middle of a row, without the capital that its determiner has as the first word."""
        word = self.parse.words[first]
        is_determiner = self.tags[first] in ("DT", "PRP$") and "NAME" not in self.words[first].keys
        return (
            word.lower() + text[len(word) :]
            if is_determiner and word.istitle() and text.startswith(f"{word} ")
            else text
        )

    def dependent_at(self, token: int, verb: int) -> Node | None:
        """The argument or modifier of the verb that begins with the token."""
        node = self.at[verb]
        while node and (parent := node.parent) and parent.category.target.name == "S" and node.end <= token:
            if node.category.is_modifier:
                break
            if parent.op is _APPLY and (other := parent.children[parent.children[0] is node]).start == token:
                return other
            node = parent
        return None

    def span_of(self, node: Node) -> Span | None:
        """A constituent's words, without the asides that end it."""
        return self._whole(node, _NOWHERE)

    def noun_phrase(self, head: int, avoided: int = _NOWHERE) -> Span | None:
        """The noun phrase around a word, without the asides that end it, or the modifier with the avoided token."""
        if head not in self._phrases:
            self._phrases[head] = self._noun_phrase(head, _NOWHERE)
        span = self._phrases[head]
        return self._noun_phrase(head, avoided) if span and avoided != head and span.holds(avoided) else span

    def shortened(self, span: Span, head: int) -> Span:
        """A long noun phrase without the modifiers that follow its noun, other than those with "of"."""
        if span.last - span.first < _LONG_PHRASE:
            return span
        for token in range(head + 1, span.last + 1):
            word = self.at[token]
            if "``" in self.tags[span.first : token]:
                break
            follows_noun = self.tags[token - 1].startswith("NN")
            if follows_noun and word and word.anchor.tag in _MODIFYING and word.anchor.lemma != "of":
                return self._tidied(span.first, token - 1)
        return span

    def modifies(self, token: int, head: int) -> bool:
        """Whether the token is inside the head's noun phrase, or in an aside that follows it."""
        word, noun = self.at[token], self.at[head]
        if word is None or noun is None:
            return False
        above = set(word.ancestors())
        shared = next((node for node in noun.ancestors() if node in above), None)
        return shared is not None and shared.category.name in _NOMINAL

    def lacks_relative_pronoun(self, verb: int) -> bool:
        """Whether a finite verb phrase was made a noun's modifier with no "who", as in "the bomb fled"."""
        node = self.at[verb]
        while node and node.parent and node.parent.category.target.name == "S":
            node = node.parent
        is_changed = node is not None and node.parent is not None and node.parent.op is Op.CHANGE
        return (
            is_changed and node is not None and is_verb_phrase(node.category) and node.category.target.feature == "dcl"
        )

    def has_paired_list(self, span: Span) -> bool:
        """Whether the phrase has all the items of a list that "respectively" takes one at a time."""
        lists = self.tree.coordinations
        return any(node.op is Op.SELECT and span.first <= node.start and node.end <= span.last + 1 for node in lists)

    def modifies_noun(self, token: int) -> bool:
        """Whether the word is a modifier of a noun phrase, or of a word in one."""
        return self.parse.categories[token].target.name in _NOMINAL

    def list_of(self, head: int) -> Node | None:
        """The list that a noun's phrase is an item of."""
        node = self.at[head] if self._has_lists else None
        while node and (parent := node.parent) and parent.category.name in _NOMINAL:
            if parent.op is _COORDINATE and parent.category.name == "NP" and node in parent.children:
                return parent
            if not node.category.is_atom:
                break
            node = parent
        return None

    def is_in_noun_phrase(self, token: int, outer: int) -> bool:
        """Whether some noun phrase has the token, and not the outer one."""
        node = self.at[token]
        while node and (node := node.parent):
            if node.category.name in _NOMINAL:
                return not node.start <= outer < node.end
        return False

    def clause(self, inner: int, governor: int) -> Span | None:
        """The largest constituent that has the inner token, and not the word that governs it."""
        node, word = self.at[inner], self.at[governor]
        if node is None or word is None or node is word:
            return None
        above = set(word.ancestors())
        while node.parent and node.parent not in above:
            node = node.parent
        return self._whole(node, governor)

    def clause_around(self, inner: int, feature: str) -> Span | None:
        """The smallest verb phrase with this feature that has the token."""
        word = self.at[inner]
        nodes = word.ancestors() if word else ()
        phrases = (node for node in nodes if is_verb_phrase(node.category) and node.category.target.feature == feature)
        return self._whole(node, _NOWHERE) if (node := next(phrases, None)) else None

    def adjective_phrase(self, head: int) -> Span | None:
        """An adjective with its complements, and with the modifiers before it."""
        node = self.at[head]
        if node is None:
            return None
        kept = dict.fromkeys(node.anchor.tokens, True)
        while (parent := node.parent) and parent.op is _APPLY and parent.category.target.feature == "adj":
            function, argument = parent.children
            if node is function or (function.category.is_modifier and function.start < head):
                self._gather(argument if node is function else function, kept, True)
            elif not function.category.is_modifier:
                break
            node = parent
        return self._run(head, kept)

    def verb_group(self, verb: Anchor) -> VerbGroup:
        node, words, controllers = self.at[verb.tokens[0]], [verb], []
        while node and (parent := node.parent) and parent.category.target.name == "S":
            if parent.op in (Op.APPLY, Op.UNDER):
                function, argument = parent.children
                if node is function:
                    if node.category.is_modifier:
                        break
                elif function.category.is_modifier:
                    words += self._adverbs(function, verb, parent)
                elif is_verb_phrase(argument.category) and (helpers := self._helpers(function)):
                    words += helpers
                    controllers += [function.head.anchor] * (not is_auxiliary(function.head))
                elif not function.category.is_raised:
                    break
            elif parent.op is not _COORDINATE:
                break
            node = parent
        words.sort(key=lambda word: word.tokens)
        if words[0].tag in ("VBN", "VB", "VBG"):  # in "the farm that Ann has sold", Ann and "has" combine first
            words[:0] = self._auxiliaries_before(words[0].tokens[0])
        return VerbGroup(words, controllers)

    def _auxiliaries_before(self, token: int) -> list[Anchor]:
        first = token
        for place in range(token - 1, -1, -1):
            word = self.at[place]
            if word is None or not (word.anchor.tag == "RB" or is_auxiliary(word)):
                break
            first = first if word.anchor.tag == "RB" else place
        return self.words[first:token]

    def _adverbs(self, modifier: Node, verb: Anchor, phrase: Node) -> list[Anchor]:
        """The modifier, if it is an adverb between the subject and the verb, or a negation."""
        anchor = modifier.head.anchor
        is_before = modifier.start < verb.tokens[0] and not phrase.category.is_atom
        if not anchor.tag.startswith("RB") or not (is_before or "NEGATIVE" in anchor.keys):
            return []
        words = [word.anchor for word in modifier.leaves()]
        is_idle = not anchor.keys.isdisjoint(("DISCOURSE", "SILENT", "UNIVERSAL"))
        return words if not is_idle and all(word.tag.startswith(("RB", "DT")) for word in words) else []

    def _helpers(self, function: Node) -> list[Anchor]:
        """The words of an auxiliary or of a verb such as "try". One that has an object has none."""
        head = function.head
        if not head.anchor.tag.startswith(("VB", "MD", "TO", "JJ")) or head.category.target.name != "S":
            return []
        others = [word.anchor for word in function.leaves() if word is not head] if function.children else []
        if head.category.result.is_modifier or not (is_auxiliary(head) or is_verb_phrase(head.category.result)):
            return []
        adverbs = [word for word in others if word.tag.startswith("RB") and "DISCOURSE" not in word.keys]
        return [head.anchor, *(word for word in adverbs if len(others) < 3 or "NEGATIVE" in word.keys)]

    def _noun_phrase(self, head: int, avoided: int) -> Span | None:
        node = self.at[head - (self.tags[head] == "POS")]  # "McDonald's" with no noun
        if node is None:
            return None
        kept: dict[int, bool] = {}  # the phrase's tokens, and whether each is outside any aside
        if node.parent and node.parent.link is node:  # the conjunction of a group
            node = node.parent
        elif node.category.target.name not in _NOMINAL and node.anchor.keys.isdisjoint(_ALSO_NOMINAL):
            return None
        self._gather(node, kept, True)
        is_name = "NAME" in node.anchor.keys
        while (parent := node.parent) and parent.category.target.name in _NOMINAL:
            if parent.op is _APPLY:
                function, argument = parent.children
                other = argument if node is function else function
                is_modifier = node.category.is_modifier and node.head.anchor.tag != "PDT"  # "all the banks"
                if node is function and (is_modifier or "PRP$" in node.anchor.keys):
                    break
                takes_noun = function.category.is_determiner and node.category.name == "N"
                if node is argument and not (function.category.is_modifier or takes_noun):
                    break
                is_opening = (
                    other.end < node.start and self.tags[other.end] == "," and other.category.target.name == "NP"
                )
                if not is_opening and (not other.start <= avoided < other.end or "EMPTY" in other.keys):
                    self._gather(other, kept, node is function or not self._is_aside(other, is_name))
            elif parent.op in _COORDINATIONS:
                if parent.category.name == "N":  # "chairman and founder"
                    self._gather(parent, kept, True)
            elif parent.op is not Op.CHANGE or parent.category.name not in _NOMINAL:
                break
            node = parent
        return self._run(head, kept)

    def _is_aside(self, modifier: Node, is_after_name: bool = True) -> bool:
        """Whether punctuation sets a modifier off from the noun before it. "Austin, Texas" is one phrase."""
        if modifier.category.slash != "\\" or modifier.category.target.name not in _NOMINAL:
            return False
        if self.tags[modifier.start] in _SETTING_OFF:
            return True
        if self.tags[modifier.start - 1] not in _SETTING_OFF:
            return False
        if self.tags[modifier.start - 1] == "," and set(self.tags[modifier.start - 2 : modifier.end]) == {",", "NNP"}:
            return "," in self.tags[modifier.start : modifier.end]  # a name after a name places it, known or not
        marks = modifier.children[0].anchor.keys if modifier.children else frozenset()
        if "LOCATION" in marks or ("BESIDE" in marks and "DATE" in modifier.children[1].keys):
            return False
        return is_after_name or "APPOSITION" not in marks or "NAME" not in modifier.children[1].keys

    def _gather(self, node: Node, kept: dict[int, bool], is_core: bool) -> None:
        if node.link and node.op in _COORDINATIONS:
            self._gather(node.link, kept, is_core)
        may_have_aside = is_core and node.category.is_atom
        for child in node.children or (node,):
            is_own = is_core and not (may_have_aside and child.category.is_modifier and self._is_aside(child))
            if child.children:
                self._gather(child, kept, is_own)
            elif child.op is Op.TRACE and child.link and child.category.name == "NP":  # raised out of the phrase
                self._gather(child.link, kept, is_own)
            elif child.op is _WORD and child.anchor.form:
                for token in child.anchor.tokens:
                    kept[token] = is_own

    def _whole(self, node: Node, governor: int) -> Span | None:
        kept: dict[int, bool] = {}
        self._gather(node, kept, True)
        if not kept or min(kept) < governor < max(kept):
            return None
        return self._tidied(min(kept), max(token for token, is_core in kept.items() if is_core))

    def _run(self, head: int, kept: dict[int, bool]) -> Span:
        """The unbroken stretch of kept tokens around the head."""
        first, last = min(kept, default=head), max(kept, default=head)
        if last - first + 1 == len(kept) and kept.get(last) and first <= head <= last:
            return self._tidied(first, last)
        first = last = head
        for token in range(head - 1, min(kept, default=head) - 1, -1):
            if token in kept:
                first = token
            elif not self._is_idle(token):
                break
        for token in range(head + 1, max(kept, default=head) + 1):
            if kept.get(token):
                last = token
            elif token not in kept and not self._is_idle(token):
                break
        return self._tidied(first, last)

    def _is_idle(self, token: int) -> bool:
        """Whether the tree has dropped the token: it is punctuation, or the article of a name."""
        word = self.at[token]
        return word is None or (word.anchor.tag == "DT" and (word.parent is None or not self._is_attached(word.parent)))

    def _opens_list(self, token: int) -> bool:
        return self.tags[token] == "CC" and self.words[token].lemma in ("either", "neither", "both")

    def _is_attached(self, node: Node) -> bool:
        return node.parent is not None and node in node.parent.children

    def _tidied(self, first: int, last: int) -> Span:
        """The span with its article, no separator at an edge, and the other half of any bracket or quotation mark."""
        tags = self.tags
        if first and tags[first - 1] == "DT" and self._is_idle(first - 1):
            first -= 1
        while first < last and (tags[first] in _EDGE_MARKS or self._opens_list(first)):
            first += 1
        while first < last and tags[last] in _EDGE_MARKS:
            last -= 1
        inside = tags[first : last + 1]
        for opener, closer in _CLOSERS.items() if not _PAIRED.isdisjoint(inside) else ():
            unclosed = inside.count(opener) - inside.count(closer)
            if unclosed > 0 and tags[first] == opener and first < last:
                first += 1
            elif unclosed > 0 and closer in tags[last + 1 :]:
                last = (
                    tags.index(closer, last + 1) if opener == "-LRB-" or closer in tags[last + 1 : last + 3] else last
                )
            elif unclosed < 0 and first and tags[first - 1] == opener:
                first -= 1
        return Span(first, last)
