"""Users' files as training data."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Any

from ccgpipe.ccg.category import Category
from ccgpipe.ccg.grammar import Grammar
from ccgpipe.errors import InputError
from ccgpipe.formats.auto import read_auto
from ccgpipe.parsing.settings import MAX_WORDS
from ccgpipe.result import OK, Parse
from ccgpipe.support.files import ENCODING, PathName, first_line, read_lines
from ccgpipe.support.progress import log
from ccgpipe.tagging.sentences import Example
from ccgpipe.text.forms import model_forms
from ccgpipe.text.tagged_files import read_tagged


def read_derivations(
    paths: Iterable[PathName], encoding: str = ENCODING, grammar: Grammar | None = None
) -> list[Parse]:
    """With their words as the models see them."""
    paths = list(paths)
    parses = [parse for path in paths for parse in read_auto(path, encoding, grammar)]
    usable = [parse for parse in parses if parse.status == OK and len(parse.words) <= MAX_WORDS]
    if len(usable) < len(parses):
        log.warning("left out %d derivations that are fragments or too long", len(parses) - len(usable))
    if not usable:
        raise InputError("there are no derivations to train on", paths[0] if paths else None)
    return [replace(parse, words=model_forms(parse.words)) for parse in usable]


def examples_of(parses: Iterable[Parse], task: str) -> list[Example]:
    if task == "pos":
        return [Example(parse.words, parse.pos) for parse in parses]
    return [Example(parse.words, [category.text for category in parse.categories], parse.pos) for parse in parses]


def read_examples(paths: Sequence[PathName], task: str, encoding: str = ENCODING, **columns: Any) -> list[Example]:
    """From tagged text in any layout, or from derivations."""
    examples = []
    for number, path in enumerate(paths):
        if task in ("pos", "super") and first_line(path, encoding).startswith(("ID=", "(<")):
            examples += examples_of(read_derivations([path], encoding), task)
            continue
        first = len(examples)
        for sentence in read_tagged(path, encoding=encoding, **columns):
            tags, pos = sentence.tags, sentence.pos
            if task == "pos":
                tags, pos = tags if columns.get("tag_column") else pos or tags, None
            try:
                tags = [Category.parse(tag).text for tag in tags] if task == "super" else tags
            except InputError as error:
                raise error.at(path, sentence.line) from None
            examples.append(Example(model_forms(sentence.words), tags, pos, (number, sentence.document)))
        _check_tags({tag for example in examples[first:] for tag in example.tags}, task, path)
    return examples


def _check_tags(tags: set[str], task: str, path: PathName) -> None:
    """Plain text can pass for columns, and one task's tags for another's."""
    if task in ("chunk", "ner"):
        wanted = "" if any(tag == "O" or tag.startswith(("B-", "I-")) for tag in tags) else "tags such as B-X and O"
    else:
        wanted = "" if len(tags) > 1 else "words with their tags, of more than one kind"
    if wanted:
        found = " ".join(sorted(tags)[:5])[:40]
        raise InputError(f"expected {wanted}, but found {found!r}; --tag-column chooses another column", path)


def read_gazetteer(path: PathName, encoding: str = ENCODING) -> dict[str, str]:
    """Each line is a class and a name. Each word of a name is listed with all its classes."""
    classes: dict[str, set[str]] = {}
    for number, line in read_lines(path, encoding):
        fields = line.split()
        if fields and not fields[0].startswith("#"):
            if len(fields) < 2:
                raise InputError("expected a class and then a name, as in `LOC New York`", path, number)
            for word in model_forms(fields[1:]):
                classes.setdefault(word.lower(), set()).add(fields[0])
    return {word: " ".join(sorted(own)) for word, own in classes.items()}
