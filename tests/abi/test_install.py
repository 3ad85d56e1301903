"""What a plugin's author does with an installed xhost, after the install has been moved."""
import os
import re
from pathlib import Path

import pytest
from harness import BUILD, DATA, ROOT, run, write

FIB = ["-m", DATA / "xray/recursion-sum/fib.elf", DATA / "xray/recursion-sum/fib.xray"]
SLOWEST = "The slowest of 16 calls:\nmain: 19.6 µs at 0 ns\nfib(int): 15.2 µs at 3.98 µs\n"


@pytest.fixture(scope="module")
def prefix(tmp_path_factory):
    folder = tmp_path_factory.mktemp("install")
    run("cmake", "--install", BUILD, "--prefix", folder / "first")
    return (folder / "first").rename(folder / "moved")


def installed(prefix, *arguments):
    return run(prefix / "bin/xhost-trace", *arguments).stdout


def shell(prefix, command):
    folders = os.pathsep.join(str(path.parent) for path in prefix.rglob("xhost.pc"))
    return run("sh", "-ec", command, env={
        **os.environ, "PKG_CONFIG_PATH": folders, "CMAKE_PREFIX_PATH": str(prefix),
        "PATH": f"{prefix}/lib/xhost-trace/bin:{os.environ['PATH']}"}).stdout


def test_the_example_is_short():
    assert len((ROOT / "sdk/example/slowest.c").read_text().splitlines()) < 60


def test_the_example_builds_with_cmake(prefix):
    shell(prefix, f"cmake -S {prefix}/share/xhost-trace/example -B b && cmake --build b")
    assert installed(prefix, "b/slowest.so", *FIB) == SLOWEST
    assert "passed" in installed(prefix, "--check-plugin", "b/slowest.so")


def test_the_example_builds_with_one_line(prefix):
    shell(prefix, f"cc -shared -o slowest.so {ROOT}/sdk/example/slowest.c "
                  "$(pkg-config --cflags --libs xhost)")
    assert installed(prefix, "./slowest.so", *FIB) == SLOWEST
    assert "fib" not in installed(prefix, "./slowest.so", "--least", "16us", *FIB)


def test_a_plugin_in_cxx(prefix):
    shell(prefix, f"c++ -std=c++11 -Wall -Wextra -Werror -shared -o entries.so "
                  f"{ROOT}/tests/abi/entries.cpp $(pkg-config --cflags --libs xhost)")
    assert installed(prefix, "./entries.so", *FIB) == "fib(int) 15\nmain 1\n"
    assert "passed" in installed(prefix, "--check-plugin", "./entries.so")


def test_a_plugin_outside_the_tree_embeds_the_web_assets(prefix):
    shell(prefix, f"cmake -S {ROOT}/tests/abi/page -B b && cmake --build b")
    page = installed(prefix, "b/page.so", *FIB)
    assert (ROOT / "sdk/views/web/flame.css").read_text() in page
    assert "\nclass FlameGraph {" in page and "\nimport " not in page
    assert str(ROOT / "sdk") not in "".join(
        path.read_text() for path in Path("b/CMakeFiles/page.dir").glob("*.make"))


def test_the_guide_works_as_written(prefix):
    guide = (ROOT / "docs/sdk.md").read_text()
    write("depth.c", re.search(r"```c\n(.*?)```", guide, re.DOTALL)[1])
    Path("program").symlink_to(FIB[1])
    Path("trace.xray").symlink_to(FIB[2])
    output = shell(prefix, re.search(r"```sh\n(.*?)```", guide, re.DOTALL)[1])
    assert "fib(int) at depth 5\n" in output and "passed  depth" in output


def test_bundled_plugins_export_one_symbol_and_are_found_after_the_move(prefix):
    assert "digraph" in installed(prefix, "graph", *FIB)
    plugins = list((prefix / "lib/xhost-trace/plugins").glob("*.so"))
    assert len(plugins) == len(list((BUILD / "plugins").glob("*.so")))
    for plugin in plugins:
        assert run("nm", "-Dj", "--defined-only", plugin).stdout.split() == ["xhost_plugin_v1"]


@pytest.mark.parametrize("has_x11", [False, True])
def test_the_short_name_is_left_to_x11(has_x11):
    if has_x11:
        write("x11/xhost", "another program")
    run("cmake", "--install", BUILD, "--prefix", Path("to").resolve(),
        env={**os.environ, "PATH": f"{Path('x11').resolve()}:{os.environ['PATH']}"})
    assert Path("to/bin/xhost-trace").exists()
    assert Path("to/bin/xhost").exists() == (not has_x11 and not Path("/usr/bin/xhost").exists())


def test_links_in_the_installed_docs_lead_somewhere(prefix):
    folder = prefix / "share/doc/xhost-trace"
    targets = {target for page in folder.glob("*.md")
               for target in re.findall(r"\]\((?!https:)([^)#]+)", page.read_text())}
    assert targets and all((folder / target).exists() for target in targets), targets
