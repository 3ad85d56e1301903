"""Builds the source that docs/sdk-sources.md walks through, and uses it as that page does."""
import struct

import pytest
from call_trees import merged_tree
from harness import BUILD, ROOT, account, repairs, run, write, xhost


@pytest.fixture(scope="module")
def plugins(tmp_path_factory):
    folder = tmp_path_factory.mktemp("plugins")
    run("gcc", "-shared", "-fPIC", "-fvisibility=hidden", "-Wall", "-Wextra", "-Werror",
        "-I", ROOT / "sdk/include", ROOT / "sdk/example-source/steps.c",
        BUILD / "sdk/libxhost-sdk.a", "-lm", "-o", folder / "steps.so")
    return folder


def log(steps):
    return b"STEPLOG1" + b"".join(struct.pack("<QB23s", time, 1, step.encode())
                                  for time, step in enumerate(steps))


def test_every_plugin_reads_its_format(plugins):
    path = write("device.log", log(["+boot"] + ["+poll", "-poll"] * 5000 + ["-boot"]))
    assert merged_tree("--plugin-dir", plugins, path) == {
        "boot": (1, 10001, 5001), "boot;poll": (5000, 5000, 5000)}
    rows = account("--plugin", plugins / "steps.so", "-", key="name", stdin=path.read_bytes())
    assert rows["poll"]["count"] == 5000


def test_damage(plugins):
    cut = write("cut.log", log(["+boot", "-boot", "+poll"])[:-2])
    assert repairs("--plugin-dir", plugins, cut) == {"stray_bytes": 30}
    bad = write("bad.log", log(["+boot", "?boot"]))
    result = xhost("account", "--plugin-dir", plugins, bad, status=1)
    assert "bad.log: offset 40: a step's sign is neither" in result.stderr
