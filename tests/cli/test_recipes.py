"""The commands of docs/recipes.md run."""
import re
import shlex

import pytest
from harness import DATA, ROOT, write, xhost
from traces import ENTRY, ENTRY_WITH_ARGUMENTS, basic_log, random_trace, yaml_map

DEMO = DATA / "perf/callchain"
# The viewer serves until it is stopped; the other two have tests with recordings of their kind.
RECIPES = [command for command in re.findall(r"\| `xhost (.*)` \|",
                                             (ROOT / "docs/recipes.md").read_text())
           if not re.search("^view|off-cpu|build-time", command)]


@pytest.mark.parametrize("recipe", RECIPES)
def test_a_recipe(recipe):
    log = basic_log(r._replace(kind=ENTRY_WITH_ARGUMENTS, arguments=(r.time % 3,))
                    if r.kind == ENTRY else r for r in random_trace(1, 4000, functions=3))
    for name in ("app.xray", "old/a", "old/b", "new/a", "new/b"):
        write(name, log)
    write("perf.data", (DEMO / "perf.data").read_bytes())
    is_sampled = "perf.data" in recipe
    binary = DEMO / "demo" if is_sampled else write("app", yaml_map(["serve", "parse", "log"]))
    words = shlex.split(recipe.replace("parse", "hot") if is_sampled else recipe)
    assert xhost(*words, "-m", binary).bytes or "-o" in words or "--output-dir" in words
