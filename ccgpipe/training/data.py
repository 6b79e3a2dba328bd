"""Users' files as training data."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Any

from ccgpipe.ccg.category import Category
from ccgpipe.ccg.grammar import Grammar
from ccgpipe.errors import InputError
from ccgpipe.evaluation.tags import is_span_tag
from ccgpipe.formats.auto_reader import OPENINGS, read_auto, read_treebank
from ccgpipe.formats.auto_steps import StepCheck
from ccgpipe.parsing.settings import MAX_WORDS
from ccgpipe.result import OK, Parse
from ccgpipe.support.files import ENCODING, PathName, peek, read_lines
from ccgpipe.support.progress import log
from ccgpipe.tagging.sentences import Example
from ccgpipe.text.forms import model_forms
from ccgpipe.text.tagged_files import TaggedSentence, read_tagged

_SAMPLED_SENTENCES = 1000


def read_derivations(
    paths: Iterable[PathName], encoding: str = ENCODING, grammar: Grammar | None = None
) -> list[Parse]:
    """The derivations to train on, with their words as the models see them."""
    paths = list(paths)
    return _usable(read_treebank(paths, encoding, grammar), paths[0] if paths else None)


def _usable(parses: list[Parse], path: PathName | None) -> list[Parse]:
    usable = [parse for parse in parses if parse.status == OK and len(parse.words) <= MAX_WORDS]
    if len(usable) < len(parses):
        log.warning("left out %d derivations that are fragments or too long", len(parses) - len(usable))
    if not usable:
        raise InputError("there are no derivations to train on", path)
    return [replace(parse, words=model_forms(parse.words)) for parse in usable]


def examples_of(parses: Iterable[Parse], task: str) -> list[Example]:
    if task == "pos":
        return [Example(parse.words, parse.pos) for parse in parses]
    return [Example(parse.words, [category.text for category in parse.categories], parse.pos) for parse in parses]


def read_examples(paths: Sequence[PathName], task: str, encoding: str = ENCODING, **columns: Any) -> list[Example]:
    """A tagger's examples, from tagged text in any layout or from derivations."""
    examples, check = [], StepCheck(keeps_status=True)
    for number, path in enumerate(paths):
        opening, lines = peek(read_lines(path, encoding))
        if task in ("pos", "super") and opening.startswith(OPENINGS) and not columns.get("layout"):
            examples += examples_of(_usable(list(read_auto(path, lines=lines, check=check)), path), task)
            continue
        sentences, is_chosen = list(read_tagged(path, lines=lines, **columns)), bool(columns.get("tag_column"))
        if task == "pos":
            sentences = [replace(s, tags=s.tags if is_chosen else s.pos or s.tags, pos=None) for s in sentences]
        _check_tags(sentences, task, path, is_chosen)
        for sentence in sentences:
            try:
                tags = [Category.parse(tag).text for tag in sentence.tags] if task == "super" else sentence.tags
            except InputError as error:
                raise error.at(path, sentence.line) from None
            examples.append(Example(model_forms(sentence.words), tags, sentence.pos, (number, sentence.document)))
    check.report()
    return examples


def _check_tags(sentences: Sequence[TaggedSentence], task: str, path: PathName, is_chosen: bool) -> None:
    """Refuse a column that does not hold the task's tags. One that the user has chosen is doubted less."""
    tags = list(dict.fromkeys(tag for sentence in sentences for tag in sentence.tags))
    advice = "--tag-column chooses another column"
    if task in ("chunk", "ner"):
        wanted = "" if any(map(is_span_tag, tags)) else "tags such as B-X and O"
    elif len(tags) < 2:
        wanted = "words with their tags, of more than one kind"
    elif is_chosen:
        wanted = ""
    elif task == "super":
        wanted = "" if any("/" in tag or "\\" in tag for tag in tags) else "categories such as NP/N"
    elif all(map(is_span_tag, tags)):
        wanted = "POS tags"
    else:
        sample = sentences[:_SAMPLED_SENTENCES]
        pairs = [pair for sentence in sample for pair in zip(sentence.words, sentence.tags, strict=True)]
        wanted = "POS tags, and not lemmas or text" if _are_lemmas(pairs) or any(" " in tag for tag in tags) else ""
        if not wanted and sentences[0].may_be_prose and _is_prose(pairs):
            wanted, advice = "tagged words, and not plain text", "if these are tags, give --layout columns"
    if wanted:
        raise InputError(f"expected {wanted}, but found {' '.join(tags[:5])[:40]!r}; {advice}", path)


def _are_lemmas(pairs: Sequence[tuple[str, str]]) -> bool:
    """Whether half of the words start as their tags do."""
    alike = [word[:2].lower() == tag[:2].lower() and not tag.isupper() for word, tag in pairs if word.isalpha()]
    return 2 * sum(alike) >= len(alike) > 0


def _is_prose(pairs: Sequence[tuple[str, str]]) -> bool:
    """Whether the tags are just the last words of lines. Real ones are capitals or numbers, or are few and recur."""
    words, tags = {word for word, _ in pairs}, {tag for _, tag in pairs if any(map(str.isalnum, tag))}
    coded = [tag for tag in tags if tag.isdecimal() or (tag.isupper() and tag[-1] not in ".?!")]
    is_coded = 2 * len(coded) > len(tags) and not "".join(words).isupper()
    return not (is_coded or 0 < 3 * len(tags) <= len(words))


def read_gazetteer(path: PathName, encoding: str = ENCODING) -> dict[str, str]:
    """The classes of each word in a gazetteer, whose lines each have a class and a name."""
    classes: dict[str, set[str]] = {}
    for number, line in read_lines(path, encoding):
        fields = line.split()
        if fields and not fields[0].startswith("#"):
            if len(fields) < 2:
                raise InputError("expected a class and then a name, as in `LOC New York`", path, number)
            for word in model_forms(fields[1:]):
                classes.setdefault(word.lower(), set()).add(fields[0])
    return {word: " ".join(sorted(names)) for word, names in classes.items()}
