"""One page with every sentence's dependency arcs, derivation and DRS. It needs no script and no other file."""

from collections.abc import Iterator
from functools import partial

from ccgpipe.errors import InputError
from ccgpipe.formats.arcs import draw_arcs
from ccgpipe.formats.shared.box_markup import STYLE, mark_up_boxes
from ccgpipe.formats.shared.boxes import MERGE, Framer
from ccgpipe.formats.shared.escaping import markup, sentence_id
from ccgpipe.formats.shared.layout import lay_out, remarks
from ccgpipe.formats.shared.meanings import MeaningReader, open_pronouns
from ccgpipe.formats.svg import draw_panel
from ccgpipe.result import Parse
from ccgpipe.result.stream import DocumentStream
from ccgpipe.semantics.discourse import SentenceMeaning
from ccgpipe.semantics.lexicon.templates import Templates

_WIDTH = 150  # cells
HEADER = """<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width">
<title>CCG derivations</title>
<link rel="icon" href="data:,">
<style>
body { margin: 1.5rem; font-family: system-ui, sans-serif; color: #1b1b1b; background: white }
section { border-top: 1px solid #ccc; content-visibility: auto; contain-intrinsic-size: auto 500px }
h2 { font-size: 1.05rem; overflow-wrap: anywhere }
h2 a { color: #666; text-decoration: none }
figure { margin: 0 0 1rem; padding: 4px; overflow-x: auto }
svg { display: block; margin-bottom: .5rem; font: 13px "DejaVu Sans Mono", Menlo, Consolas, monospace }
STYLE</style>
</head>
<body>
<h1>CCG derivations</h1>
<p>An arrow runs from a word to the argument that fills its numbered slot.
<span style="color: #c2410c">Dashed arrows</span> are long-range dependencies.
A box is a sentence's meaning, and ⊕ merges it with the boxes before it.
A pronoun with <span style="color: #c2410c">= ?</span> has no antecedent.</p>
""".replace("STYLE", STYLE)
FOOTER = "</body>\n</html>\n"


def document_entry(document: DocumentStream, templates: Templates | None = None, terms: bool = False) -> Iterator[str]:
    for number, parse, boxes in _with_boxes(document, templates):
        title = f'<a href="#s{number}">{markup(sentence_id(parse.id, number))}.</a> {markup(parse.text)}'
        parts = [f'<section id="s{number}">\n<h2>{title}</h2>\n']
        for (ranked, remark), box in zip(remarks(parse), boxes, strict=True):
            panels = lay_out(ranked, _WIDTH, templates if terms else None)
            parts += [f"<p>{markup(remark)}</p>\n"] if remark else []
            parts.append(f"<figure>{draw_arcs(ranked)}</figure>\n")
            parts.append(f"<figure>{''.join(map(draw_panel, panels))}</figure>\n{box}")
        yield "".join(parts) + "</section>\n"


def notebook_entry(document: DocumentStream) -> str:
    """A document's sentences, each over its box, as part of another page."""
    # The class keeps a notebook from reading dollar signs as the marks of a formula.
    parts = (f"<p>{markup(parse.text)}</p>\n{boxes[0]}" for _, parse, boxes in _with_boxes(document, None))
    return f'<style>{STYLE}</style><div class="tex2jax_ignore mathjax_ignore">{"".join(parts)}</div>'


def _with_boxes(document: DocumentStream, templates: Templates | None) -> Iterator[tuple[int, Parse, list[str]]]:
    """Each sentence's number, its parse, and the box of each of its n-best list, if the templates know its words."""
    reader, framer = MeaningReader(templates), Framer()
    for number, parse in enumerate(document.parses, document.first):
        try:
            best = reader.best(parse, number, partial(_box, framer=framer, operator=MERGE * (number > document.first)))
            boxes = [best, *(box for _, box in reader.others(parse, number, _box))]
        except InputError as error:
            boxes = [f"<p>No box for {markup(str(error))}.</p>\n", *[""] * len(parse.alternatives)]
        yield number, parse, boxes


def _box(meaning: SentenceMeaning, framer: Framer | None = None, operator: str = "") -> str:
    return mark_up_boxes((framer or Framer()).frame(meaning.drs, open_pronouns(meaning)), operator)
