"""Each document's DRS as boxes, as wide as the terminal: a box for each sentence, merged with those before it."""

import textwrap
from collections.abc import Iterator
from functools import partial

from ccgpipe.formats.shared.box_drawing import draw_boxes
from ccgpipe.formats.shared.boxes import MERGE, Framer
from ccgpipe.formats.shared.escaping import printable, sentence_id
from ccgpipe.formats.shared.layout import terminal_width
from ccgpipe.formats.shared.meanings import MeaningReader, open_pronouns
from ccgpipe.result.stream import DocumentStream
from ccgpipe.semantics.discourse import SentenceMeaning
from ccgpipe.semantics.lexicon.templates import Templates


def document_entry(
    document: DocumentStream, templates: Templates | None = None, readings: bool = False
) -> Iterator[str]:
    reader, framer, width = MeaningReader(templates, readings), Framer(), terminal_width()

    def drawn(meaning: SentenceMeaning, framer: Framer | None = None, operator: str = "") -> str:
        return draw_boxes((framer or Framer()).frame(meaning.drs, open_pronouns(meaning)), width, operator)

    for number, parse in enumerate(document.parses, document.first):
        caption = textwrap.fill(f"{sentence_id(parse.id, number)}. {printable(parse.text)}", width)
        best = reader.best(parse, number, partial(drawn, framer=framer, operator=MERGE * (number > document.first)))
        blocks = [(caption, best), *((f"({label})", boxes) for label, boxes in reader.others(parse, number, drawn))]
        yield "".join(f"{heading}\n{boxes}\n\n" for heading, boxes in blocks)
