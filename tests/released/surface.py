"""What a release promises, read off whichever ccgpipe is imported.

`python -m tests.released.surface > tests/released/VERSION.json` records a release. Never edit a record.
"""

import argparse
import enum
import inspect
import json
import sys
import tomllib
from importlib import import_module
from pathlib import Path

import ccgpipe
from ccgpipe.cli.main import COMMANDS

EXPORTERS = ["ccgpipe", "ccgpipe.maxent", *(f"ccgpipe.integrations.{name}" for name in ("nltk", "lambeq", "spacy"))]
# What the public names return. Their members are promised, and neither their paths nor their constructors.
RETURNED = {
    "Constraint": "ccgpipe.ccg.constraints:Constraint",
    "Explanation": "ccgpipe.pipeline.explanation:Explanation",
    "Reason": "ccgpipe.parsing.diagnosis:Reason",
    "Rule": "ccgpipe.ccg.rules:Rule",
    "Scores": "ccgpipe.evaluation.parses:Scores",
    "Step": "ccgpipe.ccg.rules:Step",
}


def resolve(name):
    module, _, attribute = RETURNED.get(name, name).partition(":")
    return getattr(import_module(module), attribute)


def parameters(function):
    """Each as its name, its kind, and whether it is required."""
    listed = inspect.signature(function).parameters.values()
    variadic = (inspect.Parameter.VAR_POSITIONAL, inspect.Parameter.VAR_KEYWORD)
    return [
        f"{each.name} {each.kind.name.lower()}"
        + " required" * (each.default is each.empty and each.kind not in variadic)
        for each in listed
    ]


def members(thing):
    """The parameters of a function, as "()"; a class's too, and each of its own public members; a table's keys."""
    if inspect.isfunction(thing):
        return {"()": parameters(thing)}
    if not inspect.isclass(thing) or issubclass(thing, enum.Enum):
        return {} if isinstance(thing, str) else {str(each): None for each in thing}
    found = {}
    for owner in reversed([each for each in thing.__mro__ if each.__module__.startswith("ccgpipe")]):
        for name in [*vars(owner).get("__annotations__", ()), *vars(owner)]:
            value = getattr(thing, name, None)
            is_method = inspect.isfunction(value) or inspect.ismethod(value)
            if name in ("__init__", "__new__") and is_method:
                found["()"] = parameters(value)[1:]
            elif not name.startswith("_"):
                found[name] = parameters(value) if is_method else None
    return found


def flags():
    """For each command, each flag or positional argument, with its choices and whether it takes values."""
    found = {}

    def add(command, parser):
        found[command] = {}
        for action in parser._actions:
            if isinstance(action, argparse._SubParsersAction):
                for name, inner in action.choices.items():
                    add(f"{command} {name}", inner)
                continue
            for name in action.option_strings or [action.dest]:
                found[command][name] = [f"nargs={action.nargs}", *map(str, action.choices or ())]

    for command in COMMANDS:
        parser = argparse.ArgumentParser()
        import_module(f"ccgpipe.cli.{command}").add_arguments(parser)
        add(command, parser)
    return found


def entry_points():
    project = tomllib.loads((Path(ccgpipe.__file__).parents[1] / "pyproject.toml").read_text("utf-8"))["project"]
    groups = {"scripts": project["scripts"], **project["entry-points"]}
    listed = [f"{group} {name} {target}" for group, points in groups.items() for name, target in points.items()]
    return [*listed, *(f"extra {name}" for name in project["optional-dependencies"])]


def _record():
    exported = [f"{module}:{name}" for module in EXPORTERS for name in import_module(module).__all__]
    names = {name: members(resolve(name)) for name in sorted([*exported, *RETURNED])}
    for name in RETURNED:
        names[name].pop("()", None)
    sections = {"names": names, "flags": flags()}
    lines = [f'"entry points": {json.dumps(entry_points())}']
    for title, entries in sections.items():
        rows = ",\n".join(f" {json.dumps(name)}: {json.dumps(entry)}" for name, entry in entries.items())
        lines.append(f'"{title}": {{\n{rows}\n}}')
    sys.stdout.write("{\n" + ",\n".join(lines) + "\n}\n")


if __name__ == "__main__":
    _record()
