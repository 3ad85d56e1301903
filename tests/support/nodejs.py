"""Runs the scripts in tests/peers/node/, with the packages of package.json."""
from harness import ROOT, run


def node(script, *arguments, **options):
    run(ROOT / "scripts/node-tools", timeout=600)
    return run("node", ROOT / "tests/peers/node" / script, *arguments, **options)
