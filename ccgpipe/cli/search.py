r"""Find derivations in AUTO files with a TGrep2 pattern, and print their sentences in any format.

A pattern sees each step as `category < rule-NAME < children`, and each word as `category < POS < word`. Under the word
are lemma-LEMMA, a slot-N for each argument that it has, and a fills-N for each slot that it fills. Under those are
link-local, link-bounded or link-unbounded, and the other word as filler-LEMMA or head-LEMMA.

examples:
  ccgpipe search 'lemma-give' parses.auto --format html --output give.html
  ccgpipe search '"NP\NP" < rule-lex' parses.auto --list
  ccgpipe search 'slot-2 < link-unbounded' parses.auto --count
"""

import argparse
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING

from ccgpipe.cli.export import add_format_options, chosen_format
from ccgpipe.cli.options import add_encoding, add_files, add_output
from ccgpipe.errors import InputError
from ccgpipe.formats.shared.escaping import printable, sentence_id
from ccgpipe.support.files import output_file
from ccgpipe.support.progress import log

if TYPE_CHECKING:
    from ccgpipe.treebank.search import Match

Hit = tuple[int, list["Match"]]  # a sentence's place in the whole input, from 1, and its matches


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("pattern", metavar="PATTERN")
    add_files(parser)
    shown = parser.add_mutually_exclusive_group()
    shown.add_argument("--count", "-c", action="store_true", help="print only how many matches there are")
    shown.add_argument("--list", action="store_true", help="print a line for each match, with the words round it")
    shown.add_argument("--constituents", action="store_true", help="print each match's own derivation")
    add_format_options(parser)
    add_output(parser)
    add_encoding(parser)


def run(arguments: argparse.Namespace) -> None:
    from ccgpipe.formats.auto_reader import read_auto
    from ccgpipe.treebank.search import Matcher

    if arguments.format and (arguments.count or arguments.list):
        raise InputError("--count and --list print no derivations, so they take no --format")
    matcher, output = Matcher(arguments.pattern), chosen_format(arguments)
    searched = sentences = total = 0

    def hits() -> Iterator[Hit]:
        nonlocal searched, sentences, total
        for path in arguments.files:
            for parse in read_auto(path, arguments.encoding):
                searched += 1
                if matches := matcher.matches(parse):
                    sentences, total = sentences + 1, total + len(matches)
                    yield searched, matches

    with output_file(arguments.output, [*arguments.files, arguments.templates]) as stream:
        if arguments.count:
            print(sum(len(matches) for _, matches in hits()), file=stream)
        elif arguments.list:
            stream.writelines(_concordance(hits()))
        elif arguments.constituents:
            parts = (match.constituent for _, matches in hits() for match in matches)
            stream.writelines(output.frame(output.entry(part, number) for number, part in enumerate(parts, 1)))
        else:
            stream.writelines(output.frame(output.entry(matches[0].parse, number) for number, matches in hits()))
    log.info("%s", f"{total:,} match{'es' * (total != 1)}, in {sentences:,} of {searched:,} sentences")


def _concordance(hits: Iterable[Hit]) -> Iterator[str]:
    """A match's row: the sentence's ID, its category, and the words before it, in it and after it."""
    for number, matches in hits:
        for parse, node in matches:
            stretches = (parse.words[: node.start], parse.words[node.start : node.end], parse.words[node.end :])
            columns = [sentence_id(parse.id, number), node.category.text, *map(" ".join, stretches)]
            yield "\t".join(map(printable, columns)) + "\n"
