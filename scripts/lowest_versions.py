"""Print pip constraints that hold each dependency at the lowest version that keyspan allows."""

import re
import tomllib
from pathlib import Path

project = tomllib.loads((Path(__file__).parents[1] / "pyproject.toml").read_text())["project"]
extras = project["optional-dependencies"]
pinned = {requirement.partition("==")[0] for requirement in extras["dev"] if "==" in requirement}
for requirement in (
    *project["dependencies"],
    *(requirement for own in extras.values() for requirement in own),
):
    if (bound := re.match(r"([\w-]+)[>~]=([\d.]+)", requirement)) and bound[1] not in pinned:
        print(f"{bound[1]}=={bound[2]}")
