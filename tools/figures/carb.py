"""Write the triples of CaRB's sentences as its scorer reads them: `carb.py --gold GOLD --tabbed THESE`.

python -m tools.figures.carb GOLD > THESE
"""

import argparse
from pathlib import Path

import ccgpipe
from ccgpipe.support.files import read_lines


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("gold", type=Path, help="CaRB's tuples: a line has a sentence, a relation and arguments")
    parser.add_argument("--model")
    arguments = parser.parse_args()
    sentences = list(dict.fromkeys(line.partition("\t")[0].strip() for _, line in read_lines(arguments.gold)))
    parses = ccgpipe.load(arguments.model, probabilities=True).pipe(sentence.split() for sentence in sentences)
    for sentence, parse in zip(sentences, parses, strict=True):
        for triple in parse.triples:
            phrases = [phrase.text if phrase else "" for phrase in (triple.subject, triple.object)]
            print(sentence, triple.confidence, triple.predicate, *phrases, sep="\t")


if __name__ == "__main__":
    main()
