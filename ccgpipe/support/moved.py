"""The old paths of modules that have moved since a release, so that imports and pickles which name them still work."""

import sys
from importlib import import_module
from importlib.machinery import ModuleSpec
from types import ModuleType

# The old folder, the new one, and the modules that kept their names.
_MOVED_FOLDERS = [
    ("", "support.", "files progress workers"),
    ("", "kernels.", "hashing"),
    ("", "storage.", "manifest"),
    ("", "text.", "batches inputs"),
    ("", "pipeline.", "model"),
    ("maxent.", "support.", "cluster"),
    ("tagging.", "scores.", "distribution"),
    ("tagging.", "tagging.features.", "attributes contexts corpus index lexicon predicates raw_text weights"),
    ("tagging.", "tagging.recurrent.", "network recurrence"),
    ("formats.", "formats.shared.", "escaping layout lowering nesting quotes"),
    ("treebank.", "treebank.corpora.", "catalogue ccgbank download open_treebank"),
]
MOVED = {
    "ccgpipe.tagging_run": "ccgpipe.pipeline.taggers",
    **{f"ccgpipe.{old}{name}": f"ccgpipe.{new}{name}" for old, new, names in _MOVED_FOLDERS for name in names.split()},
}


class MovedModules:
    """An import hook under which an old path is the new module itself, and not a copy."""

    def find_spec(self, name: str, path: object = None, target: object = None) -> ModuleSpec | None:
        return ModuleSpec(name, self) if name in MOVED else None  # type: ignore[arg-type]

    def create_module(self, spec: ModuleSpec) -> None:
        return None

    def exec_module(self, module: ModuleType) -> None:
        sys.modules[module.__name__] = import_module(MOVED[module.__name__])
