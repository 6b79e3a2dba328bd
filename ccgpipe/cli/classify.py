"""Classify questions by the kind of answer that they ask for. Each line of output is a class and a question.

examples:
  ccgpipe classify questions.txt --input lines --model trec
  echo "Who built the bridge?" | ccgpipe classify --model trec --coarse
"""

import argparse

from ccgpipe.cli.sentences import add_input_options, input_batches, input_files
from ccgpipe.errors import ModelError
from ccgpipe.support.files import output_file

_HOW_TO_TRAIN = """this model has no question classifier, since TREC's questions may not be passed on. To train one:
  ccgpipe corpora download trec-qc
  ccgpipe train questions {data} --encoding latin-1 --output trec
  ccgpipe classify --model trec"""


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_input_options(parser)
    parser.add_argument("--coarse", action="store_true", help="give LOC, and not LOC:city")


def run(arguments: argparse.Namespace) -> None:
    import shlex

    from ccgpipe.pipeline.model import Model
    from ccgpipe.pipeline.pipeline import load
    from ccgpipe.treebank.corpora.catalogue import data_folder

    model = Model(arguments.model, words=arguments.words)
    if "questions" not in model.stages:
        raise ModelError(_HOW_TO_TRAIN.format(data=shlex.quote(str(data_folder() / "trec-qc" / "train.txt"))))
    pipeline = load(arguments.model, encoder=arguments.encoder, device=arguments.device)
    with output_file(arguments.output, input_files(arguments)) as stream:
        for batch in input_batches(arguments, model):
            for parse in pipeline.pipe(batch):
                stream.write(f"{model.questions.classify(parse, arguments.coarse)}\t{' '.join(parse.text.split())}\n")
            stream.flush()
