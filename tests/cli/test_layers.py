"""scripts/check-layers, on the tree and on trees that break its rules."""
import pytest
from harness import ROOT, run, write

CHECK = ROOT / "scripts/check-layers"


def test_the_tree_is_layered():
    assert run(CHECK).stdout == ""


@pytest.mark.parametrize("path, included", [
    ("core/input/a.c", "run/analysis.h"), ("core/run/a.h", "perf/perf.h"),
    ("core/drawer/a.c", "base/arena.h"), ("sources/perf/a.c", "symbols/symbols.h"),
    ("sources/chrome/a.c", "base/arena.h")])
def test_an_include_against_the_layers_is_found(path, included):
    write("core/main.c", '#include "cli/help.h"\n')
    write("sources/xray/a.c", '#include "base/bytes.h"\n#include "xray/ids.h"\n')
    write(path, f'#include "{included}"\n')
    assert run(CHECK, ".", status=1).stdout.splitlines() == [
        f"{path}:1: {path.split('/')[1]} must not include {included}"]
