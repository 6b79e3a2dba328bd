"""Say why a sentence has only fragments, or why it does not get the analysis that you want.

Give what you want as --input marked, as --input supertags, or as whole derivations with --input auto.

examples:
  echo "The of dog." | ccgpipe explain
  echo "I saw her duck|VB ." | ccgpipe explain --input marked
  ccgpipe explain gold.auto --input auto --json
"""

import argparse
import json
from collections.abc import Iterable, Iterator
from itertools import chain
from typing import TYPE_CHECKING, Any

from ccgpipe.cli.search_options import add_search_options, chosen_pipeline
from ccgpipe.cli.sentences import add_input_options, input_batches, input_files
from ccgpipe.formats.shared.escaping import printable
from ccgpipe.support.files import output_file

if TYPE_CHECKING:
    from ccgpipe.pipeline.explanation import Explanation
    from ccgpipe.result import Parse


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_input_options(parser, "auto")
    parser.add_argument("--json", action="store_true", help="print an object a line")
    add_search_options(parser)


def run(arguments: argparse.Namespace) -> None:
    from ccgpipe.pipeline.model import Model

    model = Model(arguments.model, words=arguments.words)
    pipeline = chosen_pipeline(arguments, arguments.model, words=model.words)
    sentences: Iterable[Any]
    if arguments.input == "auto":
        sentences = chain.from_iterable(_wanted(path, arguments.encoding) for path in arguments.files)
    else:
        sentences = chain.from_iterable(input_batches(arguments, model))
    with output_file(arguments.output, [*input_files(arguments), arguments.lexicon]) as stream:
        for number, explanation in enumerate(map(pipeline.explain, sentences), 1):
            print(_json(explanation) if arguments.json else _text(explanation, number), file=stream, flush=True)


def _wanted(path: str, encoding: str) -> Iterator["Parse"]:
    from ccgpipe.formats.auto_reader import read_auto
    from ccgpipe.formats.auto_steps import StepCheck

    for parse in read_auto(path, encoding, check=StepCheck(keeps_status=True)):
        parse.document = path
        yield parse


def _text(explanation: "Explanation", number: int) -> str:
    return "\n   ".join(map(printable, [f"{number}. {explanation.parse.text}", *str(explanation).split("\n")]))


def _json(explanation: "Explanation") -> str:
    parse, wanted, reasons = explanation
    members = {"text": parse.text, "document": parse.document, "line": parse.line, "status": parse.status}
    unmet = list(map(str, wanted.unmet if wanted else ()))
    return json.dumps(members | {"unmet": unmet, "reasons": [reason._asdict() for reason in reasons]})
