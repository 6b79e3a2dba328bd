"""The enhanced graph: the basic tree with case in its labels, and with the arguments that words share.

The derivation's own dependencies say who controls a verb, where a relative clause's gap is, and what conjuncts share.
"""

from collections.abc import Callable, Collection, Sequence
from typing import NamedTuple

from ccgpipe.ud.model import Tag

Edge = tuple[int, str]  # a head and a relation
_MARKED = {"obl": ("case",), "nmod": ("case",), "advcl": ("mark", "case"), "acl": ("mark", "case")}
_SUBJECTS = ("nsubj", "nsubj:pass", "nsubj:outer", "csubj", "csubj:pass", "expl")
_UNSHARED = frozenset(["root", "conj", "parataxis", "punct", "cc", "discourse", "list", "dep", "flat"])
_ENHANCED = frozenset([*_MARKED, "conj", "xcomp", "acl:relcl", "advcl:relcl"])


class Filler(NamedTuple):
    """One of the derivation's dependencies of a verb, an adjective or a preposition on a noun phrase."""

    head: int
    argument: int
    is_subject: bool


FindFillers = Callable[[Collection[int]], list[Filler]]  # those of some heads


class Tree(NamedTuple):
    """A basic tree. Words count from 1, and each list starts with an item for the root."""

    names: Sequence[str]  # as they would stand in a label: lemmas, but such verbs as `including` as they are
    tags: Sequence[Tag]
    heads: list[int]
    relations: list[str]


def enhance(tree: Tree, find_fillers: FindFillers, case_labels: Collection[str]) -> list[list[Edge]]:
    """The edges into each position, in order. Only the listed `case_labels`, such as `obl:on`, are used."""
    if _ENHANCED.isdisjoint(tree.relations):
        return [[edge] for edge in zip(tree.heads, tree.relations, strict=True)]
    return _Graph(tree, find_fillers, case_labels).edges


class _Graph:
    def __init__(self, tree: Tree, find_fillers: FindFillers, case_labels: Collection[str]) -> None:
        self.names, self.tags, self.heads, self.relations = tree
        self.find_fillers, self.case_labels = find_fillers, case_labels
        self.edges = [[edge] for edge in zip(tree.heads, tree.relations, strict=True)]
        self.children: list[list[int]] = [[] for _ in tree.heads]
        for word in range(1, len(tree.heads)):
            self.children[tree.heads[word]].append(word)
        downwards = list(self.children[0])
        for word in downwards:
            downwards += self.children[word]
        special = [(word, tree.relations[word]) for word in downwards if tree.relations[word] in _ENHANCED]
        for word, relation in special:
            self.edges[word] = [(tree.heads[word], self._with_case(word, relation))]
        special = [(word, relation) for word, relation in special if relation not in _MARKED]
        if not special:
            return
        self.subjects: dict[int, list[int]] = {}  # those that a word has from another
        for word, relation in special:
            if relation == "xcomp":
                self._control(word)
            elif relation == "conj":
                self._share_dependents(word)
        for word, relation in special:
            if relation.endswith(":relcl"):
                self._relative_clause(word)
        for word, relation in special:
            if relation == "conj":
                self._share_heads(word)
        for word, edges in enumerate(self.edges):
            if len(edges) > 1:  # of two edges from one head, the first stays
                edges[:] = sorted((head, label) for head, label in dict(reversed(edges)).items() if head != word)

    def _dependents(self, word: int, *relations: str) -> list[int]:
        return [child for child in self.children[word] if self.relations[child] in relations]

    def _with_case(self, word: int, relation: str) -> str:
        """The relation with the word's preposition or conjunction, as in `obl:because_of`."""
        if relation == "conj":
            conjuncts = self._dependents(self.heads[word], "conj")
            nearest = [*(other for other in conjuncts if other >= word), *reversed(conjuncts)]
            markers = [marker for other in nearest for marker in self._dependents(other, "cc")][:1]
        else:
            markers = self._dependents(word, *_MARKED.get(relation, ()))
            if relation == "advcl":
                markers = [child for child in self.children[word] if self.tags[child].xpos == "WRB"] + markers
        if not markers:
            return relation
        names = [
            "_".join(self.names[part] for part in (marker, *self._dependents(marker, "fixed"))).lower()
            for marker in markers
        ]
        for name in ("_".join(names), *names):
            if (label := f"{relation}:{name}") in self.case_labels:
                return label
        return relation

    def _subjects(self, word: int) -> list[int]:
        return self._dependents(word, *_SUBJECTS)[-1:] or self.subjects.get(word, [])

    def _filling(self, word: int, is_subject: bool) -> list[int]:
        """What the derivation has for the subject of this predicate or of its auxiliaries, or else for its objects."""
        heads = [word, *self._dependents(word, "cop", "aux", "aux:pass")] if is_subject else [word]
        return [filler.argument for filler in self.find_fillers(heads) if filler.is_subject == is_subject]

    def _subject_relation(self, word: int, subject: int) -> str:
        kind = self.relations[subject].partition(":")[0]
        is_passive = "Voice=Pass" in self.tags[word].feats
        return "expl" if kind == "expl" else ("csubj" if kind == "csubj" else "nsubj") + ":pass" * is_passive

    def _give_subjects(self, word: int, subjects: list[int], is_controlled: bool) -> None:
        self.subjects[word] = subjects
        for subject in subjects:
            relation = self._subject_relation(word, subject)
            if not (is_controlled and relation == "expl"):
                self.edges[subject].append((word, relation + ":xsubj" * is_controlled))

    def _control(self, word: int) -> None:
        if not self._subjects(word):
            head = self.heads[word]
            objects, subjects = self._dependents(head, "obj", "iobj")[:1], self._subjects(head)
            is_in_doubt = objects or self.relations[head] == "acl:relcl"
            derived = self._filling(word, is_subject=True) if is_in_doubt else []
            has_gap = not objects and self.relations[head] == "acl:relcl" and self.heads[head] in derived
            chosen = [other for other in objects + subjects if other in derived][:1] or objects or subjects
            self._give_subjects(
                word, [self.heads[head]] if has_gap and not set(subjects) & set(derived) else chosen, True
            )

    def _share_dependents(self, word: int) -> None:
        first = self.heads[word]
        is_predicate = self.tags[word].upos in ("VERB", "ADJ", "AUX") or self._dependents(word, "cop")
        if not self._subjects(word) and (is_predicate or self._dependents(first, "cop")):
            earlier = [other for other in self._dependents(first, "conj") if other < word and self._subjects(other)]
            self._give_subjects(word, self._subjects([first, *earlier][-1]), self.relations[first] == "xcomp")
        for lacking, having in ((word, first), (first, word)):
            for shared in self._dependents(having, "obj"):
                if shared in self._filling(lacking, is_subject=False):
                    self.edges[shared].append((lacking, "obj"))

    def _share_heads(self, word: int) -> None:
        """Give a conjunct the heads of the first one, with its own case if it has one."""
        for head, label in self.edges[self.heads[word]]:
            relation = label.partition(":")[0]
            if relation not in _UNSHARED and relation != "ref":
                own = self._with_case(word, relation) if self.relations[self.heads[word]] in _MARKED else relation
                self.edges[word].append((head, label if own == relation else own))

    def _relative_clause(self, clause: int) -> None:
        """Put the noun in the place of each relative pronoun, or else in the derivation's gap."""
        noun, inside = self.heads[clause], [clause]
        for word in inside:
            inside += [child for child in self.children[word] if not self.relations[child].endswith(":relcl")]
        pronouns = [word for word in inside if "PronType=Rel" in self.tags[word].feats]
        for pronoun in pronouns:
            for head, label in self.edges[pronoun] if pronoun != clause else ():
                is_clausal = self.relations[clause] == "advcl:relcl" and label.startswith("nsubj")
                self.edges[noun].append(
                    (head, f"c{label[1:]}" if is_clausal else "obl" if label == "advmod" else label)
                )
            self.edges[pronoun] = [*(self.edges[pronoun] if pronoun == clause else ()), (noun, "ref")]
        gapped = inside
        if pronouns:  # one pronoun may serve several clauses, as in `that I baked and you ate`
            gapped = [word for word in self._dependents(clause, "conj") if word > pronouns[-1]]
        for head, argument, is_subject in self.find_fillers(gapped) if gapped else ():
            if argument == noun:
                if self.tags[head].upos == "ADP" and self.heads[head] in inside:
                    label = f"obl:{self.names[head].lower()}"
                    self.edges[noun].append((self.heads[head], label if label in self.case_labels else "obl"))
                elif self.tags[head].upos == "VERB" and not (is_subject and self._subjects(head)):
                    self.edges[noun].append((head, self._subject_relation(head, noun) if is_subject else "obj"))
