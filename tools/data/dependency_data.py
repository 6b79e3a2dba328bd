"""UD's training parts as the accurate model's second task, with tags that say what a category would."""

from collections.abc import Iterator
from pathlib import Path

import conllu

from ccgpipe.text.forms import model_forms
from ccgpipe.training.transformer.second_task import DependencyExample
from tools.data.ud import read_conllu

_ARGUMENTS = {"nsubj", "csubj", "expl", "obj", "iobj", "ccomp", "xcomp", "cop"}
_FUNCTION_WORDS = {"case", "mark", "cc", "aux", "cop"}  # they head in CCG, so they get their phrase's relation too


def read_dependencies(path: Path) -> Iterator[DependencyExample]:
    return map(dependency_example, read_conllu([path]))


def dependency_example(sentence: conllu.TokenList) -> DependencyExample:
    """A UD sentence as an example. The kinds of tag are a word's POS, its role in the sentence, and its arguments."""
    heads = [word["head"] - 1 if word["head"] else place for place, word in enumerate(sentence)]
    relations = [word["deprel"].partition(":")[0] for word in sentence]
    roles, frames = [], [""] * len(sentence)
    for place, (word, head, relation) in enumerate(zip(sentence, heads, relations, strict=True)):
        side = "/" if place < head else "\\"
        roles.append(
            word["deprel"] + side + (relations[head] if relation in _FUNCTION_WORDS else sentence[head]["upos"])
        )
        if relation in _ARGUMENTS:
            frames[head] += word["deprel"] + side
    words, pos = model_forms([word["form"] for word in sentence]), [word["xpos"] or "_" for word in sentence]
    return DependencyExample(list(words), [pos, roles, frames], heads)
