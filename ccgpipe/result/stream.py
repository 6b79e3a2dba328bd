"""Documents as printers get them: the consecutive parses of one text, as a stream."""

import re
from collections.abc import Iterable, Iterator
from itertools import chain, groupby
from operator import itemgetter
from typing import Any, NamedTuple

from ccgpipe.result.parse import Parse

_RECORD_ID = re.compile(r"(.*):([0-9]{1,18})", re.DOTALL)
_TREEBANK_ID = re.compile(r"(.+)\.([0-9]{1,18})")  # as in wsj_0001.2


class DocumentStream(NamedTuple):
    """A record, a file of running text, or one line of the other kinds of input. It may have no sentence."""

    id: Any  # the record's id, or the file's name
    number: int  # its place among the output's documents, from 1
    first: int  # its first sentence's place among the output's sentences, from 1
    parses: Iterator[Parse]  # to be read once, and before the next document's


def name_by_record(parse: Parse) -> None:
    """Give a record's sentence the id DOCUMENT:OFFSET."""
    parse.id = f"{parse.document}:{parse.offset}"


def record_id(parse: Parse) -> str | None:
    """The parse's id, if that names a place in a record."""
    return parse.id if parse.id and _RECORD_ID.fullmatch(parse.id) else None


def documents_in(parses: Iterable[Parse]) -> Iterator[DocumentStream]:
    """The documents that consecutive parses come from. Each lasts while its name stays and its positions rise."""
    for number, group in groupby(_with_documents(parses), itemgetter(0)):
        members = iter(group)
        _, name, first, parse = next(members)
        yield DocumentStream(name, number, first, chain([parse], map(itemgetter(3), members)))


def _with_documents(parses: Iterable[Parse]) -> Iterator[tuple[int, Any, int, Parse]]:
    """Each parse, after its document's number and name and its own number."""
    documents, last_name, last_position = 0, None, -1
    for number, parse in enumerate(parses, 1):
        name, position = parse.document, number if parse.offset is None else parse.offset
        if parse.offset is None and parse.id:  # a stored derivation has only its id to tell
            named = _RECORD_ID.fullmatch(parse.id) or _TREEBANK_ID.fullmatch(parse.id)
            name, position = (named[1], int(named[2])) if named else (name, position)
        documents += number == 1 or repr(name) != repr(last_name) or position <= last_position
        last_name, last_position = name, position
        yield documents, name, number, parse
