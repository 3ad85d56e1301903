"""Names of any bytes stay text in each format, as its real parser sees it."""
import csv
import io
import random
import re

import pytest
import yaml

from graphs import drawn_texts
from harness import account, run, write, xhost
from named import Program
from traces import basic_log, yaml_map

PIECES = [*(bytes([byte]) for byte in b"\"'{}|<>&\\;,:#%=[]()$`*+-@ a"), b"\\N", b"\\l", b"&amp;",
          b"\n", b"\r", b"\t", b"\x01", b"\x1b[31m", b"\x7f", b"\xff", b"\xc3", b"\xe2\x82",
          "é".encode(), "漢".encode(), "😀".encode(), "\u202e".encode()]
CONTROLS = re.compile("[\x00-\x1f\x7f\u202e]")


def random_names(seed):
    chance = random.Random(seed)
    names = [b"".join(chance.choices(PIECES, k=chance.randint(1, 6))) for _ in range(25)]
    # Graphviz trims and joins the spaces of a record's field.
    return sorted({re.sub(b" +", b" ", b"f%d" % index + name).strip(b" ")
                   for index, name in enumerate(names + PIECES)})


def with_bad_bytes_spelled(name):
    return name.decode(errors="backslashreplace")


def with_controls_spelled(name):
    return CONTROLS.sub(lambda match: "".join(f"\\x{byte:02x}" for byte in match[0].encode()),
                        with_bad_bytes_spelled(name))


def traced(names):
    """Arguments for a trace that calls each name once. Only an ELF file holds any bytes."""
    lines = []
    for index in range(len(names)):
        lines += [".text", f".type f{index}, @function", f"f{index}: .zero 16",
                  f".size f{index}, 16", '.section xray_instr_map, "a"',
                  f".quad f{index} - .", f".quad f{index} - .", ".byte 0, 0, 2", ".zero 13"]
    run("gcc", "-shared", "-nostdlib", write("names.s", "\n".join(lines) + "\n"), "-o", "plain.so")
    # objcopy splits each pair at its first "=", and takes the rest as it is.
    pairs = [f"--redefine-sym=f{index}={name.decode(errors='surrogateescape')}"
             for index, name in enumerate(names)]
    run("objcopy", *pairs, "plain.so", "names.so")
    records = Program().calls([(name, 10) for name in names])
    return "-m", "names.so", write("trace.xray", basic_log(records))


@pytest.fixture(params=range(2))
def names(request):
    return random_names(request.param)


def test_json(names):
    trace = traced(names)
    right = set(map(with_bad_bytes_spelled, names))
    assert set(account(*trace, key="name")) == right
    for layout in ("trace_event", "chrome"):
        events = xhost("convert", "-y", "-f", layout, *trace).json["traceEvents"]
        assert {event["name"] for event in events if event["ph"] in "BX"} == right


def test_yaml(names):
    records = yaml.safe_load(xhost("convert", "-y", *traced(names)).bytes)["records"]
    found = {record["function"] for record in records}
    assert {with_bad_bytes_spelled(name) if isinstance(name, bytes) else name
            for name in found} == set(map(with_bad_bytes_spelled, names))


@pytest.mark.parametrize("layout, column", [("csv", "name"), ("llvm-csv", "function")])
def test_csv(names, layout, column):
    rows = csv.DictReader(io.StringIO(xhost("account", "-f", layout, *traced(names)).stdout))
    assert {row[column] for row in rows} == set(map(with_controls_spelled, names))


def test_graphviz(names):
    *binary, trace = traced(names)
    right = set(map(with_controls_spelled, names))
    for command in (["graph"], ["graph-diff", trace]):
        for layout in ("dot", "llvm-dot"):
            for label in ("none", "count"):
                source = xhost(*command, "-f", layout, "-v", label, *binary, trace).bytes
                drawn = drawn_texts(source)
                del drawn["F0"]
                assert {texts[0] for texts in drawn.values()} == right
                assert {len(texts) for texts in drawn.values()} == {1 + (label == "count")}


def test_text_has_one_line_for_each_name(names):
    trace = traced(names)
    for command in ("account", "account -f llvm-text", "stack --top 0",
                    "stack --top 0 -f llvm-text"):
        output = xhost(*command.split(), *trace).stdout
        assert not CONTROLS.search(output.replace("\n", ""))
        assert all(with_controls_spelled(name) in output for name in names)
    assert len(xhost("stack", "-f", "folded", *trace).stdout.split("\n")) == len(names) + 1


@pytest.mark.parametrize("layout", ["csv", "llvm-csv"])
def test_a_formula_is_defused(layout):
    trace = write("trace.xray", basic_log(Program().calls([("f", 1)])))
    output = xhost("account", "-f", layout, "-m", write("map.yaml", yaml_map(["=1+1"])), trace)
    assert "\"'=1+1\"" in output.stdout


@pytest.mark.parametrize("layout", ["dot", "llvm-dot"])
def test_a_very_long_name_stays_within_the_limit_of_graphviz(layout):
    program = Program()
    *binary, trace = program.save(program.calls([("&" * 30_000, 1, ("<" * 30_000, 1))]))
    for command in (["graph"], ["graph-diff", trace]):
        source = xhost(*command, "-f", layout, "--name-width", "99999", *binary, trace).bytes
        run("dot", "-Tcanon", stdin=source)
