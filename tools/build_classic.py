"""Build the classic model from the treebank and the POS tagger that tools.build_model leaves in WORK."""

import argparse
import logging
from dataclasses import replace
from pathlib import Path

import ccgpipe
from ccgpipe.pipeline.model import CLASSIC, Model
from ccgpipe.storage.manifest import write_model
from ccgpipe.tagging.tasks import SUPERTAGS
from ccgpipe.training.recipes import Recipe, whole_model
from tools.build_model import treebank_trainer


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--work", type=Path, required=True)
    parser.add_argument("--jobs", type=int, default=2)
    arguments = parser.parse_args()
    logging.basicConfig(level=logging.INFO, format="%(asctime)s %(message)s")
    trainer, gold = treebank_trainer(arguments.work, arguments.jobs)
    stages = whole_model(trainer, gold, Recipe(supertagger=replace(SUPERTAGS.options, model="maxent")))
    if stages["pos"].files != Model().stages["pos"].files:
        raise SystemExit("the classic model shares the default one's POS tagger, so build that in WORK first")
    own = {name: stages[name] for name in ("super", "parser")}
    write_model(CLASSIC, own)
    scores = ccgpipe.evaluate(arguments.work / "treebank" / "masc.dev.auto", ccgpipe.load("classic")).summary()
    write_model(CLASSIC, own | {"parser": replace(own["parser"], scores={"masc dev": scores})})
    logging.info("MASC dev: %s", scores)


if __name__ == "__main__":
    main()
