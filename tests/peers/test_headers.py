"""The SDK's headers, for other languages and machines."""
import pytest
from harness import ROOT, run

INCLUDE = ROOT / "sdk/include"
TARGETS = ["x86_64-linux-gnu", "i686-linux-gnu", "armv7-linux-gnueabihf", "aarch64-linux-gnu"]
LANGUAGES = [["-xc", "-std=c99"], ["-xc++", "-std=c++11"]]
STRICT = ["-fsyntax-only", "-Wall", "-Wextra", "-Wpedantic", "-Wconversion", "-Werror",
          "-I", INCLUDE]


def including(headers):
    return "".join(f"#include <{path.relative_to(INCLUDE)}>\n" for path in headers).encode()


@pytest.mark.parametrize("language", LANGUAGES)
@pytest.mark.parametrize("target", TARGETS)
def test_no_struct_is_padded(target, language):
    # Without this flag, clang lays out only the structs that something uses.
    layouts = run("clang-22", f"--target={target}", *language, *STRICT, "-Wpadded", "-nostdlibinc",
                  "-isystem", f"/usr/{target.replace('armv7', 'arm')}/include",
                  *(["-isystem", "/usr/include", "-isystem", f"/usr/include/{target}"]
                    if target.startswith("x86_64") else []),
                  "-Xclang", "-fdump-record-layouts-complete", "-",
                  stdin=including(sorted(INCLUDE.rglob("*.h")))).stdout
    assert "struct xh_call" in layouts


@pytest.mark.parametrize("language", LANGUAGES)
def test_each_header_stands_alone(language):
    run("gcc", *language, *STRICT, *sorted(INCLUDE.rglob("*.h")))


@pytest.mark.parametrize("target", TARGETS)
def test_the_layout_of_abi_1_holds(target):
    run("clang-22", f"--target={target}", "-ffreestanding", *STRICT, ROOT / "tests/abi/layout.c")
