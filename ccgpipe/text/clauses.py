"""Shallow evidence, from the words' usual POS tags, that a clause ends at a gap and that another begins there."""

from collections.abc import Sequence

from ccgpipe.text.wordlists import Stop
from ccgpipe.text.words import Word

_SUBJECTS = frozenset(["i", "we", "he", "she", "they"])
_SUBORDINATORS = frozenset(["if", "when", "while", "although", "though", "because", "whereas", "unless", "once"])
_CONNECTIVES = _SUBORDINATORS | {"that", "which", "who", "whom", "where", "whether", "how", "why", "what", "and", "but"}
# The starts of verbs that take a clause with no "that".
_TAKING_CLAUSES = (
    *("think", "thought", "believ", "know", "knew", "hope", "hear", "say", "claim", "suppos", "guess", "suggest"),
    *("show", "fear", "argu", "report", "insist", "announc", "confirm", "mean", "admit", "told", "tell", "doubt"),
)
_REACH = 30  # words


def clause_behind(words: Sequence[Word], start: int, end: int) -> str:
    """The state of `words[start:end]`: `whole` after a verb, `open` if a later word calls for another.

    With no verb it is `phrase` if it starts with a preposition, and otherwise `none`.
    """
    state, previous = "phrase" if words[start].links else "none", None
    is_subordinate = words[start].text in _SUBORDINATORS
    for word in words[max(start, end - _REACH) : end]:
        if is_verb(word, previous):
            takes_clause = word.reports or word.text.startswith(_TAKING_CLAUSES)
            state, is_subordinate = "open" if takes_clause or is_subordinate else "whole", False
        if state == "whole" and (word.text in _CONNECTIVES or word.ending in (",", ";", ":")):
            state = "open"
        previous = word
    return state


def is_verb(word: Word, previous: Word | None) -> bool:
    """Whether a word seems to be a finite verb, or an imperative if it is the first."""
    if previous is None:
        return word.verb == 2 or word.main_tag == "VB"
    if word.case != "x" or previous.needs_more:
        return word.verb == 2 and word.case != "Xx"
    may_follow_subject = word.verb > 0 or (word.main_tag == "NNS" and previous.is_name)
    if previous.main_tag == "NNS" and not previous.ending and word.main_tag in ("NN", "JJ"):  # the gates close
        return True
    return word.verb == 2 or previous.text in _SUBJECTS or (may_follow_subject and previous.main_tag != "JJ")


def clause_ahead(words: Sequence[Word], start: int) -> str:
    """The class of the word after a subject: `verb`, `maybe`, a mark, or its tag's first letter.

    The subject is the capitalised words from `start`, and an adverb is passed over. `words` must end in padding.
    """
    index = start
    while (word := words[index]).case in ("Xx", "X", "XX", "I") and index < start + _REACH:
        if word.verb == 2 and "'" in word.text:
            return "verb"
        if word.ending and word.stop in (None, Stop.FINAL):
            return word.ending[0]
        index += 1
    position = index + (word.main_tag in ("RB", "-ly") and not word.ending)
    word = words[position]
    subject, following = words[index - 1], words[min(position + 1, len(words) - 1)]
    if word.main_tag in ("VBN", "-ed"):  # a participle is likelier before a preposition
        return "maybe" if following.links and not word.ending else "verb"
    if subject.main_tag in ("NNS", "-s"):
        agrees = word.verb > 0 or word.text == "like" or word.main_tag == "NN"
    else:
        agrees = word.main_tag in ("NNS", "-s") and subject.kind in ("Xxname", "Xx") and not word.ending
    return "verb" if word.verb == 2 or agrees else "maybe" if word.verb or word.main_tag == "NNS" else word.main_tag[:1]


def has_verb_ahead(words: Sequence[Word], start: int) -> bool:
    """Whether a finite verb seems to come between `start` and the next stop."""
    previous = None
    for word in words[start : start + _REACH]:
        if is_verb(word, previous):
            return True
        if word.stop is Stop.FINAL:
            break
        previous = word
    return False
