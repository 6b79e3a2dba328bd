"""One page with every sentence's dependency arcs and derivation. It needs no script and no other file."""

from ccgpipe.formats.arcs import draw_arcs
from ccgpipe.formats.shared.escaping import markup, sentence_id
from ccgpipe.formats.shared.layout import lay_out, remarks
from ccgpipe.formats.svg import draw_panel
from ccgpipe.result import Parse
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
</style>
</head>
<body>
<h1>CCG derivations</h1>
<p>An arrow runs from a word to the argument that fills its numbered slot.
<span style="color: #c2410c">Dashed arrows</span> are long-range dependencies.</p>
"""
FOOTER = "</body>\n</html>\n"


def entry(parse: Parse, number: int, templates: Templates | None = None) -> str:
    title = f'<a href="#s{number}">{markup(sentence_id(parse.id, number))}.</a> {markup(parse.text)}'
    parts = [f'<section id="s{number}">\n<h2>{title}</h2>\n']
    for ranked, remark in remarks(parse):
        parts += [f"<p>{remark}</p>\n"] if remark else []
        parts.append(f"<figure>{draw_arcs(ranked)}</figure>\n")
        parts.append(f"<figure>{''.join(map(draw_panel, lay_out(ranked, _WIDTH, templates)))}</figure>\n")
    return "".join(parts) + "</section>\n"
