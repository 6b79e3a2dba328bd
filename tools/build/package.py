"""The last step: the three models in the layout of ccgpipe/models, where the default one has the shared stages."""

from ccgpipe.pipeline.model import NAMED_MODELS
from ccgpipe.storage.manifest import read_manifest, write_model
from tools.build.run import Run, Step

# The input that each stage comes from.
_SOURCES = {
    "default": {"splitter": "splitter", "pos": "classic", "super": "refined", "parser": "refined"}
    | {"chunk": "spans", "ner": "spans", "ud": "ud"},
    "accurate": {"super": "teacher", "parser": "teacher"},
    "classic": {"super": "classic", "parser": "classic"},
}


def build_models(run: Run) -> None:
    for name, sources in _SOURCES.items():
        stages = {stage: read_manifest(run.path(source))[stage] for stage, source in sources.items()}
        write_model(run.output / NAMED_MODELS[name][0].name, stages)


MODELS = Step("models", build_models, ("splitter", "teacher", "refined", "classic", "spans", "ud"))
