"""Teach the default model your own domain: the accurate model parses your raw text, and the fast one learns from that.

It needs the extra [train]; the model that it writes does not. Give it 100,000 words or more.
A run that is stopped resumes from OUTPUT.work when it is given the same command again.

examples:
  ccgpipe distil contracts.txt --output legal
  ccgpipe distil notes.jsonl --input jsonl --teacher my-accurate-model --output clinical
"""

import argparse

from ccgpipe.cli.options import add_credit, positive_integer
from ccgpipe.cli.sentences import add_input_options, input_batches


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_input_options(parser, has_output=False)
    parser.add_argument("--output", "-o", required=True, metavar="DIR", help="the model folder to write")
    parser.add_argument("--teacher", default="accurate", metavar="MODEL", help="default: accurate")
    parser.add_argument("--epochs", type=positive_integer, default=4, metavar="N", help="default: %(default)s")
    add_credit(parser)


def run(arguments: argparse.Namespace) -> None:
    from ccgpipe.pipeline.model import Model
    from ccgpipe.tagging.transformer.extra import require_torch
    from ccgpipe.training.api import training_run

    require_torch("distilling")
    from ccgpipe.training.distillation.domain import check_models, distilled_stage

    student = Model(arguments.model, words=arguments.words)
    teacher = Model(arguments.teacher, arguments.encoder, device=arguments.device)
    check_models(student, teacher)
    sentences = (sentence.forms for batch in input_batches(arguments, student) for sentence in batch)
    with training_run(arguments.output, 1, arguments.files, arguments.credit, student) as (trainer, stages):
        stages["super"] = distilled_stage(trainer, student, teacher, sentences, arguments.epochs)
