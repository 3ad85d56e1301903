"""ABI 1.0 stays as it was released. If a test here fails, mend the host or the headers.

1.0/ holds the released headers, layout.c what they promise, and probes.txt what the probes print.
test_released.py covers the headers of the library.
"""
import hashlib
import re
import shutil
from pathlib import Path

import pytest
from harness import DATA, ROOT, run, write, xhost

HERE = Path(__file__).parent
FROZEN = HERE / "1.0"
CURRENT = ROOT / "sdk/include"
FROZEN_TEXT = "".join(path.read_text() for path in sorted(FROZEN.glob("xhost/*.h"))
                      if path.name != "xhost.h")
STRUCT = re.compile(r"^(?:typedef )?struct (\w+) \{\n(.*?)^\}", re.M | re.S)
NEVER_GROW = {"xh_array", "xh_head", "xh_time", "xh_wide", "xh_segment"}
RUNS = ["./plain.so records -t one -t two --event cycles", "./plain.so records --ordered",
        "./parallel.so records", "./plain.so samples", "./plain.so results"]


def edited_headers(edit):
    Path("edited/xhost").mkdir(parents=True)
    for path in (CURRENT / "xhost").glob("*.h"):
        write(f"edited/xhost/{path.name}", edit(path.read_text()))
    return "edited"


def later_headers():
    """As a later release might have them: each struct that may grow has grown."""
    def grow(match):
        return match[0] if match[1] in NEVER_GROW else match[0][:-1] + "  uint64_t later[3];\n}"
    return edited_headers(lambda text: STRUCT.sub(grow, text))


def check_layout(headers, status=0):
    return run("gcc", "-fsyntax-only", "-I", headers, HERE / "layout.c", status=status).stderr


def build(source, headers, name, *flags):
    run("gcc", "-std=c11", "-Wall", "-Werror", "-shared", "-fPIC", "-fvisibility=hidden",
        "-Wl,-z,defs", "-I", headers, *flags, HERE / f"probe_{source}.c", "-o", f"{name}.so")
    shutil.copy(DATA / "perf/inline-name/demo", "program")


def test_the_frozen_headers_are_untouched():
    assert hashlib.sha256(FROZEN_TEXT.encode()).hexdigest()[:16] == "4f7a95c372c10282"


def test_all_of_them_is_asserted_and_probed():
    layout = (HERE / "layout.c").read_text()
    for constant in re.findall(r"^#define (\w+) (?:\d|\(-|UINT)", FROZEN_TEXT, re.M):
        assert f"CONSTANT({constant}," in layout
    probes = "".join(path.read_text() for path in HERE.glob("probe_*.c"))
    for name, body in STRUCT.findall(FROZEN_TEXT):
        declarations = re.sub(r"/\*.*?\*/", "", body, flags=re.S)
        assert layout.count(f"FIELD({name},") == declarations.count(";")
        for function in re.findall(r"\(\*(\w+)\)", declarations):
            assert re.search(rf"->{function}\(|\.{function} =", probes + FROZEN_TEXT), function


@pytest.mark.parametrize("headers", [lambda: FROZEN, lambda: CURRENT, later_headers],
                         ids=["frozen", "current", "later"])
def test_probes_give_the_stored_output(headers):
    include = headers()
    check_layout(include)
    build("source", include, "source")
    build("analysis", include, "plain")
    build("analysis", include, "parallel", "-DPARALLEL")
    for word in ("records", "samples", "results"):
        write(word, f"probe {word}")
    for jobs in (1, 3):
        transcript = ""
        for words in RUNS:
            result = xhost("--plugin", "./source.so", "--plugin", *words.split(), "--second",
                           "second", "-m", "program", "--jobs", jobs, status=None)
            for text in ("from the source", "from the plugin", "destroyed 2048"):
                assert text in result.stderr
            transcript += f"== {words}: status {result.status}\n{result.stdout}"
            transcript += Path("second").read_text()
        write("probes.txt", transcript)
        assert transcript == (HERE / "probes.txt").read_text()


@pytest.mark.parametrize("old, new, named", [
    ("uint64_t start;\n  uint64_t duration;", "uint64_t duration;\n  uint64_t start;", "duration"),
    ("uint16_t cpu;", "uint8_t cpu;", "cpu"),
    ("uint32_t caller;", "uint32_t inserted, caller;", "caller"),
    ("uint32_t discriminator;", "uint32_t reserved;", "discriminator"),
    ("} xh_time;", "uint64_t later; } xh_time;", "xh_time"),
    ("#define XH_DONE 1", "#define XH_DONE 2", "XH_DONE"),
    ("#define XH_NOTE", "#define XH_REMARK", "XH_NOTE")])
def test_a_break_is_noticed(old, new, named):
    assert named in check_layout(edited_headers(lambda text: text.replace(old, new)), status=1)


def test_a_source_cannot_offer_both_records_and_samples():
    headers = edited_headers(lambda text: text.replace("INPUT_RECORDS 0x1u", "INPUT_RECORDS 3"))
    build("source", headers, "source")
    assert "both records and samples" in xhost(
        "--plugin", "./source.so", "-m", "program", write("t", "probe records"), status=1).stderr
