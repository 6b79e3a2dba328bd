"""A LaTeX document of proof-style derivations."""

import re
import unicodedata

from ccgpipe.formats.shared.escaping import printable, sentence_id
from ccgpipe.formats.shared.layout import Panel, lay_out, remarks
from ccgpipe.result import Parse
from ccgpipe.semantics.lexicon.templates import Templates

_WIDTH = 150  # cells
_ROW = 4  # in cell widths, the picture's unit
_LINE = 2
_MATHS = {"λ": "lambda", "∃": "exists", "∀": "forall", "¬": "neg", "∧": "wedge", "∨": "vee"}
_MATHS |= {"→": "to", "↔": "leftrightarrow", "⊤": "top"}
_LONGEST_CAPTION = 2000
HEADER = r"""\documentclass{article}
\usepackage[a4paper,landscape,margin=15mm]{geometry}
% \ccgchar{code}{character} is one that TeX's own fonts lack. With XeLaTeX or LuaLaTeX and a font that has it,
% redefine this as {#2}.
\newcommand{\ccgchar}[2]{{\tiny U+#1}}
\newcommand{\ccgtext}[3]{\put(#1,#2){\makebox(0,0)[b]{\smash{#3}}}}
\newcommand{\ccgbar}[4]{\put(#1,#2){\makebox(#3,0){\hrulefill\raisebox{-.4ex}[0pt][0pt]{\tiny#4}}}}
\setlength{\parindent}{0pt}
\setlength{\parskip}{2ex}
\begin{document}
\ttfamily\footnotesize\raggedright
\settowidth{\unitlength}{x}

"""
FOOTER = "\\mbox{}\n\\end{document}\n"
_SPECIAL = re.compile(r"[^A-Za-z0-9 .,:;()/+=*@-]")
_ACCENTED = re.compile("[aeiouyAEIOUY][\u0300-\u0302\u0308]|[anoANO]\u0303|[cC]\u0327|[aA]\u030a")
_PLAIN = str.maketrans("‘’“”–—", '`\'""--')


def entry(parse: Parse, number: int, templates: Templates | None = None) -> str:
    caption = printable(parse.text)
    caption = caption if len(caption) <= _LONGEST_CAPTION else f"{caption[:_LONGEST_CAPTION]}..."
    blocks = [_escaped(f"{sentence_id(parse.id, number)}. {caption}") + r"\nopagebreak"]
    for ranked, remark in remarks(parse):
        blocks += [f"({remark})"] if remark else []
        blocks += map(_picture, lay_out(ranked, _WIDTH, templates))
    return "".join(f"{block}\n\n" for block in blocks)


def _escaped(text: str) -> str:
    return _SPECIAL.sub(_character, unicodedata.normalize("NFC", text).translate(_PLAIN))


def _character(match: re.Match[str]) -> str:
    character = match[0]
    if character.isascii():
        return f"{{\\char{ord(character)}}}"
    if character in _MATHS:
        return f"\\makebox[\\unitlength]{{$\\{_MATHS[character]}$}}"
    if ord(character) < 256 and _ACCENTED.fullmatch(unicodedata.normalize("NFD", character)):
        return character
    return f"\\ccgchar{{{ord(character):04X}}}{{{character}}}"


def _picture(panel: Panel) -> str:
    heights = [_ROW + _LINE * (panel.depth(bars) - 1) for bars in panel.rows]
    top = sum(heights)
    lines = [f"[{panel.number}]\\\\*"] if panel.number else []
    lines.append(f"\\begin{{picture}}({panel.width},{top + 3})")
    for bar, word in zip(panel.rows[0], panel.words, strict=True):
        lines.append(f"\\ccgtext{{{sum(panel.extent(bar)) / 2:g}}}{{{top + 1}}}{{{_escaped(word)}}}")
    for row, bars in enumerate(panel.rows):
        for bar in bars:
            (left, right), y = panel.extent(bar), top - sum(heights[:row])
            lines.append(f"\\ccgbar{{{left}}}{{{y}}}{{{right - left}}}{{{_escaped(bar.label)}}}")
            for place, text in enumerate(panel.texts(bar)):
                lines.append(f"\\ccgtext{{{(left + right) / 2:g}}}{{{y - 2.3 - _LINE * place:g}}}{{{_escaped(text)}}}")
    return "\n".join([*lines, "\\end{picture}"])
