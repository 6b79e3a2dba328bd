"""Print pip constraints that pin each dependency, and those of every extra, to the lowest version that is allowed."""

import re
import tomllib
from itertools import chain
from pathlib import Path


def main() -> None:
    project = tomllib.loads((Path(__file__).parents[2] / "pyproject.toml").read_text("utf-8"))["project"]
    requirements = chain(project["dependencies"], *project["optional-dependencies"].values())
    bounds = filter(None, (re.match(r"([\w-]+)>=([\d.]+)", each) for each in requirements))
    print(*sorted({f"{bound[1]}=={bound[2]}" for bound in bounds}), sep="\n")


if __name__ == "__main__":
    main()
