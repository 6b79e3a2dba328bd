"""Universal Dependencies in CoNLL-U, with the enhanced graph. An n-best list gives a sentence for each derivation."""

import unicodedata
from collections.abc import Iterator

from ccgpipe.formats.shared.escaping import document_id, printable, sentence_id
from ccgpipe.result import Parse
from ccgpipe.result.stream import DocumentStream
from ccgpipe.ud.sentence import ud_words
from ccgpipe.ud.words import is_clitic, split_words

_EMPTY_COLUMNS, _EDGE = "\t_" * 7, "%d:%s"


def document_entry(document: DocumentStream) -> Iterator[str]:
    heading = f"# newdoc id = {_clean(document_id(document.id, document.number))}\n"
    for number, parse in enumerate(document.parses, document.first):
        name = _clean(sentence_id(parse.id, number)).replace("/", "_")  # UD keeps the slash for parallel texts
        for rank, ranked in enumerate(parse.ranked, 1):
            yield heading + _entry(ranked, name if rank == 1 else f"{name}.{rank}")
            heading = ""


def _entry(parse: Parse, name: str) -> str:
    split = split_words(parse)
    words, text = ud_words(parse, split), " ".join(split.text.split())
    if not (text.isascii() and text.isprintable()):
        words, text = [word._replace(form=_clean(word.form), lemma=_clean(word.lemma)) for word in words], _clean(text)
    lines, categories, ends = [], parse.categories, [-1, *(end for _, end in split.spans)]
    next_start, last, after = -1, 0, ""  # of the multiword token that is being read, backwards
    for number, form, lemma, upos, xpos, feats, head, relation, edges, start, end, token in reversed(words):
        misc = f"CCG={categories[token].text}" if token is not None else ""
        space = "SpaceAfter=No" if end == next_start else ""
        continues = start == ends[number - 1] and is_clitic(form, words[number - 2].form)
        if continues and not last:
            last, after = number, space
        if space and not last:
            misc = f"{misc}|{space}" if misc else space
        deps = _EDGE % edges[0] if len(edges) == 1 else "|".join([_EDGE % edge for edge in edges])
        lines.append(f"{number}\t{form}\t{lemma}\t{upos}\t{xpos}\t{feats}\t{head}\t{relation}\t{deps}\t{misc or '_'}")
        if last and not continues:
            whole = "".join([word.form for word in words[number - 1 : last]])
            lines.append(f"{number}-{last}\t{whole}{_EMPTY_COLUMNS}\t{after or '_'}")
            last = 0
        next_start = start
    lines += [f"# status = {parse.status}", f"# text = {text}", f"# sent_id = {name}"]
    return "\n".join(reversed(lines)) + "\n\n"


def _clean(text: str) -> str:
    """The text in the normal form that UD requires, with a sign for each control character. UD forbids U+FFFD."""
    return unicodedata.normalize("NFC", printable(text)).replace("\ufffd", "\N{SYMBOL FOR SUBSTITUTE FORM TWO}")
