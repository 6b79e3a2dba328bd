"""Tag text with parts of speech (pos), categories (super), chunks (chunk) or named entities (ner).

The output is word|TAG, a sentence a line; for super it is word|POS|category.
With --beta it is a word a line: the word, its POS, a count, and that many tags with their probabilities.

examples:
  echo "Dogs chase cars." | ccgpipe tag pos
  ccgpipe tag super essay.txt --beta 0.01
  ccgpipe tag ner news.tokens --input tokens
"""

import argparse

from ccgpipe.cli.sentences import add_input_options, input_batches, input_files, loading
from ccgpipe.support.files import output_file
from ccgpipe.support.progress import progress_bar


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("task", choices=("pos", "super", "chunk", "ner"))
    add_input_options(parser)
    parser.add_argument("--beta", type=float, metavar="B", help="give every tag within a factor B of the best")


def run(arguments: argparse.Namespace) -> None:
    with loading():
        from ccgpipe.formats.shared.tags import multitags, piped
        from ccgpipe.pipeline.model import Model
        from ccgpipe.pipeline.taggers import tag_batch
        from ccgpipe.text.sentence import Sentence

        model = Model(arguments.model, arguments.encoder, arguments.words, arguments.device)
        tag_batch(model, arguments.task, [Sentence.from_words(["Ready"])], arguments.beta)
    with (
        output_file(arguments.output, input_files(arguments)) as stream,
        progress_bar(label="tagging", unit=" sentences", beside=stream) as bar,
    ):
        for batch in filter(None, input_batches(arguments, model)):
            # For the entity tagger's memory, which lasts for one batch of a file or a record.
            documents = None if batch[0].document == "-" else [repr(sentence.document) for sentence in batch]
            pos, tags = tag_batch(model, arguments.task, batch, arguments.beta, documents)
            words = [sentence.words for sentence in batch]
            if arguments.beta is not None:
                stream.write(multitags(words, pos or tags, tags))
            else:
                stream.write(piped(words, *([pos] if pos and arguments.task == "super" else []), tags))
            stream.flush()
            bar.update(len(batch))
