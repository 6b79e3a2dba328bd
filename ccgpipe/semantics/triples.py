"""Who did what to whom, read from a parse's dependencies."""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from ccgpipe.ccg.category import BACKWARD, Category
from ccgpipe.ccg.derivation import Derivation
from ccgpipe.ccg.rules import Rule
from ccgpipe.result import Parse
from ccgpipe.semantics.lexicon.templates import load_templates
from ccgpipe.semantics.lexicon.types import is_verb_phrase

_AUXILIARIES = ("be", "do", "have")
_NEGATIONS = frozenset(["not", "never", "no", "neither", "nobody", "nothing", "none", "noone", "no-one"])
_CONDITIONS = ("if", "unless")  # neither of their clauses is asserted
_EMBEDDERS = (*_CONDITIONS, "whether", "without")
_SEPARATORS = (",", ";", ":", ".")
_QUOTES = ("LQU", "RQU")
_COMMAND = Category.parse("S[b]\\NP")
_PREPOSITION = Category.parse("(NP\\NP)/NP")
_VERBAL = ("dcl", "b", "ng", "pt", "pss", "q")


class Phrase(NamedTuple):
    """`start` and `end` index the sentence's text, and `head` its tokens."""

    text: str
    role: str
    start: int
    end: int
    head: int


class Triple(NamedTuple):
    """A verb's subject and one other participant. Triples with the same `verb`, a token's index, share an event.

    A passive is turned into the active, so it has no subject unless it has a by-phrase. `context` holds the words
    that the clause is embedded under, outermost first, such as `might`, `want` or `if`; `?` marks a question, and
    `!` a command.
    """

    subject: Phrase | None
    relation: str
    object: Phrase | None
    negated: bool
    context: tuple[str, ...]
    verb: int


class _Link(NamedTuple):
    """A dependency, from either end."""

    word: int
    functor: Category  # the part of the head's category that takes the argument


def find_triples(parse: Parse) -> list[Triple]:
    reader = _Reader(parse)
    return [triple for verb in range(len(parse.words)) if reader.is_main_verb(verb) for triple in reader.triples(verb)]


class _Reader:
    def __init__(self, parse: Parse) -> None:
        self.parse, self.tokens = parse, parse.tokens
        self.lemmas = [word.lemma for word in load_templates().reader.read(parse)]
        self.leaves = parse.tree.leaves()
        self.parents = {child: node for node in parse.tree.postorder() for child in node.children}
        self.arguments: dict[int, list[_Link]] = defaultdict(list)
        self.modifiers: dict[int, list[int]] = defaultdict(list)
        self.governors: dict[int, int] = {}  # of the head of each clause or verb phrase that is an argument
        for head, category, slot, argument, *_ in parse.dependencies:
            functor = list(category.spine())[category.arity - slot]
            if functor.is_modifier or functor.is_determiner:
                self.modifiers[argument].append(head)
            else:
                self.arguments[head].append(_Link(argument, functor))
                if functor.argument.target.name == "S":
                    self.governors[argument] = head

    def is_auxiliary(self, word: int) -> bool:
        token = self.tokens[word]
        complements = {part.argument.target.feature for part in token.category.spine() if is_verb_phrase(part.argument)}
        if token.pos in ("MD", "TO") or self.lemmas[word] in _AUXILIARIES:
            return token.pos == "MD" or (bool(complements) and "adj" not in complements)
        return self.lemmas[word] == "get" and complements == {"pss"} and token.category.arity == 2

    def is_main_verb(self, word: int) -> bool:
        is_verb = self.tokens[word].category.target.feature in _VERBAL and self.tokens[word].pos not in ("MD", "TO")
        return is_verb and not self.is_auxiliary(word)

    def triples(self, verb: int) -> Iterator[Triple]:
        group = self.verb_group(verb)
        modifiers = sorted({each for word in group for each in self.modifiers[word]})
        subjects, objects, others = self.participants(verb)
        others += [pair for each in (*modifiers, *self.fronted(group[-1])) for pair in self.objects_of(each)]
        is_copula = self.lemmas[verb] == "be"
        if self.tokens[verb].category.target.feature == "pss":
            objects = [subjects, *objects]
            subjects = [word for preposition, word in others if preposition == "by"]
            others = [each for each in others if each[0] != "by"]
        elif is_copula and not subjects and objects:  # "there is"
            subjects = objects.pop(0)
        roles = ["attribute"] * len(objects) if is_copula else ["recipient"] * (len(objects) - 1) + ["theme"]
        rows = [("", role, word) for role, words in zip(roles, objects, strict=False) for word in words]
        rows += [(preposition, preposition, word) for preposition, word in others if preposition]
        rows += [("", self.clause_role(word), word) for preposition, word in others if not preposition]
        name = " ".join(
            [self.lemmas[verb], *(self.lemmas[each] for each in modifiers if self.tokens[each].pos == "RP")]
        )
        is_denied, context = self.is_negated(group), self.context(verb)
        for subject in subjects or (None,):
            agent = None if subject is None else self.phrase(subject, verb, "theme" if is_copula else "agent")
            # "Nobody ate the cake" denies every triple, and so does "Ann ate nothing in Paris".
            core = [subject, *(word for words in objects if len(words) == 1 for word in words)]
            for preposition, role, word in rows or ((("", "", None),) if agent else ()):
                denials = is_denied + sum(self.denies(each, verb) for each in {*core, word} if each is not None)
                other = None if word is None else self.phrase(word, verb, role)
                yield Triple(agent, f"{name} {preposition}".strip(), other, denials % 2 == 1, context, verb)

    def participants(self, verb: int) -> tuple[list[int], list[list[int]], list[tuple[str, int]]]:
        """The heads of its subject, of each object, and of its other complements, with their prepositions."""
        nouns: dict[Category, list[int]] = {part: [] for part in self.tokens[verb].category.spine()}
        others = []
        for word, functor in self.arguments[verb]:
            if functor.argument.name == "NP" and self.tokens[word].category.feature not in ("thr", "expl"):
                nouns[functor].append(word)
            elif functor.argument.name == "PP":
                others += self.objects_of(word)
            elif functor.argument.target.name == "S":
                others.append(("", word))
        slots = [part for part in nouns if part.argument.name == "NP"]
        subject = next((part for part in slots if part.slash == BACKWARD), slots[0] if slots else None)
        subjects = nouns[subject] if subject else []
        if not subjects:  # a non-finite copula leaves its subject to its complement
            links = (link for _, word in others for link in self.arguments[word] if self.lemmas[verb] == "be")
            subjects = list(dict.fromkeys(word for word, functor in links if is_verb_phrase(functor)))
        return subjects, [nouns[part] for part in slots if part is not subject and nouns[part]], others

    def fronted(self, verb: int) -> list[int]:
        """The preposition that its relative pronoun took along, as in "the town in which she lives"."""
        links = self.arguments[self.governors[verb]] if verb in self.governors else []
        return [word for word, functor in links if functor.argument is _PREPOSITION]

    def objects_of(self, word: int) -> list[tuple[str, int]]:
        """If the word is a preposition: its name, which may have several words, with each of its objects."""
        found = []
        for argument, functor in self.arguments[word]:
            if functor.argument.name == "PP":
                found += [(f"{self.lemmas[word]} {name}", inner) for name, inner in self.objects_of(argument)]
            elif functor.argument.name == "NP" and self.tokens[word].pos in ("IN", "TO", "RP", "VBG"):
                before = (each for each in self.modifiers[word] if self.tokens[each].category.target.name == "PP")
                found.append((" ".join(self.lemmas[each] for each in [*before, word] if each <= word), argument))
        return found

    def clause_role(self, word: int) -> str:
        return "attribute" if self.tokens[word].category.target.feature == "adj" else "content"

    def verb_group(self, verb: int) -> list[int]:
        """The verb, then its auxiliaries from the nearest."""
        group = [verb]
        while (governor := self.governors.get(group[-1], verb)) not in group and self.is_auxiliary(governor):
            group.append(governor)
        return group

    def is_negated(self, group: list[int]) -> bool:
        return any(self.lemmas[each] in _NEGATIONS for word in group for each in self.modifiers[word])

    def denies(self, noun: int, verb: int) -> bool:
        """In "no dog that barks bites", it denies the biting and not the barking."""
        is_clause = self.tokens[noun].category.target.name == "S"
        if self.lemmas[noun] not in _NEGATIONS and (is_clause or not self.is_negated([noun])):
            return False
        node = self.leaves[noun]
        while (parent := self.parents.get(node)) and parent.head == noun and parent.rule is not Rule.COORD:
            node = parent
        return not node.start <= verb < node.end

    def context(self, verb: int) -> tuple[str, ...]:
        found, seen, word = [], set(), verb
        while word not in seen:
            seen.add(word)
            found += [self.lemmas[each] for each in self.modifiers[word] if self.lemmas[each] in _CONDITIONS]
            top, word = word, self.governors.get(word, word)
            if word == top:
                is_question = self.tokens[top].category.target.feature in ("q", "wq", "qem")
                is_command = self.parse.category is _COMMAND and self.tokens[top].category.target.feature == "b"
                found += ["?"] if is_question else ["!"] if is_command else ["to"] * (self.tokens[top].pos == "TO")
            elif self.tokens[word].pos == "MD" or self.lemmas[word] in _EMBEDDERS:
                found.append(self.lemmas[word])
            elif (
                self.tokens[word].pos[:2] in ("VB", "JJ", "NN")
                and self.lemmas[word] != "be"
                and not self.is_auxiliary(word)
            ):
                found.append("not " * self.is_negated(self.verb_group(word)) + self.lemmas[word])
        return tuple(reversed(found))

    def phrase(self, head: int, verb: int, role: str) -> Phrase:
        """The largest constituent with that head which holds neither the verb nor another conjunct or object."""
        node = self.leaves[head]
        while (parent := self.parents.get(node)) and self.extends(parent, head, verb):
            node = parent
        first, last = node.start, node.end - 1
        has_inner_quote = any(token.category.name in _QUOTES for token in self.tokens[first + 1 : last])
        dropped = _SEPARATORS if has_inner_quote else (*_SEPARATORS, *_QUOTES)
        while first < head and self.tokens[first].category.name in dropped:
            first += 1
        while last > head and self.tokens[last].category.name in dropped:
            last -= 1
        start, end = self.tokens[first].start, self.tokens[last].end
        return Phrase(self.parse.text[start:end], role, start, end, head)

    def extends(self, node: Derivation, head: int, verb: int) -> bool:
        is_joined = node.rule in (Rule.COORD, Rule.GLUE, Rule.TR) or node.category.conj
        return node.head == head and not is_joined and not node.start <= verb < node.end
