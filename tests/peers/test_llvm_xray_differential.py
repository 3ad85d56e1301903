"""`xhost llvm-xray` against llvm-xray 22 on random well-formed traces, with random flags.

The outputs must be equal byte for byte. Each function that loosens this stands for hash order or
for a row of the table in docs/llvm-xray.md."""
import random
import re
from collections import Counter
from functools import partial

import pytest

from fdr import Event, Writer, fdr_log
from harness import account, run, write, xhost
from traces import ENTRY, ENTRY_WITH_ARGUMENTS, EXIT, TAIL_EXIT, basic_log, random_trace, yaml_trace

FIGURES = ["count", "min", "med", "90p", "99p", "max", "sum"]
SEEDS = range(24)
SOURCE = f"""
#define TRACED [[clang::xray_always_instrument]]
template <int N> TRACED int nested(int) {{ return N; }}
TRACED void plain() {{}}
TRACED void takes(char *, unsigned long &) {{}}
TRACED [[clang::xray_log_args(1)]] int logged(long x) {{ return x; }}
extern "C" TRACED void {"a" * 40}() {{}}
extern "C" TRACED void {"b" * 60}() {{}}
extern "C" TRACED void {"c" * 61}() {{}}
TRACED int main() {{ return nested<1>(0); }}
"""


@pytest.fixture(scope="module")
def binary(tmp_path_factory):
    folder = tmp_path_factory.mktemp("program")
    run("clang++-22", "-g", "-fxray-instrument",
        write(folder / "program.cc", SOURCE), "-o", folder / "program")
    return folder / "program"


class Flags:
    """Chooses options, and spells each in one of the ways that LLVM takes."""

    def __init__(self, seed):
        self.chance = random.Random(seed)
        self.words = []

    def spelled(self, names):
        return self.chance.choice(["-", "--"]) + self.chance.choice(names.split())

    def give(self, names, value):
        word = self.spelled(names)
        self.words += self.chance.choice([[word, value], [f"{word}={value}"]])
        return value

    def pick(self, names, values, default=None):
        return default if self.chance.random() < 0.25 else self.give(names,
                                                                     self.chance.choice(values))

    def switch(self, names, default=False):
        ending = self.chance.choice([None, None, "", "", "=true", "=1", "=false", "=0"])
        if ending is None:
            return default
        self.words.append(self.spelled(names) + ending)
        return ending in ("", "=true", "=1")


def make_trace(seed, name="trace", formats=("basic", "fdr", "yaml"), **shape):
    """Threads take turns in long runs, so that no flaw of llvm-xray's comes into play."""
    chance = random.Random(seed)
    records = []
    for thread in range(1, shape.pop("threads", chance.randint(1, 3)) + 1):
        offset = records[-1].time if records else 0
        records += [record._replace(thread=thread, time=record.time + offset) for record in
                    random_trace(chance.random(), chance.choice([8, 60, 900]), 1, 10, **shape)]
    for index, record in enumerate(records):
        if chance.random() < 0.1:
            records[index] = (record._replace(kind=TAIL_EXIT) if record.kind == EXIT else
                              record._replace(kind=ENTRY_WITH_ARGUMENTS, arguments=(index,)))
    # llvm-xray's account refuses a record that is older than the first, and it reads an FDR log's
    # threads in hash order.
    kind = chance.choice([kind for kind in formats if kind != "fdr" or records[-1].thread == 1])
    frequency = chance.choice([10**9, 2_601_000_000, 1000, 3])
    # It also shuffles a thread's buffers if more than 16 begin within one second.
    make = {"basic": basic_log, "fdr": partial(fdr_log, per_buffer=100), "yaml": yaml_trace}[kind]
    return write(f"{name}.{kind}", make(records, frequency))


def same(*words, loosened=lambda text: text):
    ours = xhost("llvm-xray", *words).bytes.decode("latin-1")
    theirs = run("llvm-xray-22", *words).bytes.decode("latin-1")
    assert theirs
    assert loosened(ours) == loosened(theirs), words


def in_any_order(text):
    return sorted(text.split("\n"))


@pytest.mark.parametrize("seed", SEEDS)
def test_account(seed, binary):
    trace, flags = make_trace(seed), Flags(seed)
    flags.pick("f format", ["text", "csv"])
    flags.pick("m instr_map", [binary])
    flags.pick("r sortorder", ["asc", "dsc"])
    flags.switch("k keep-going")
    flags.switch("d deduce-sibling-calls")
    recursive = ["--recursive-calls-only"] * flags.switch("recursive-calls-only")
    order = flags.pick("s sort", ["funcid", *FIGURES], "funcid")
    key = {"funcid": "id", "med": "median", "90p": "p90", "99p": "p99"}.get(order, order)
    keys = [row[key] for row in account(*recursive, trace).values()]
    if len(set(keys)) < len(keys):
        same("account", *flags.words, trace, loosened=in_any_order)
    else:
        flags.pick("p top", [-1, 0, 1, 3, 100])
        same("account", *flags.words, trace)


@pytest.mark.parametrize("seed", SEEDS)
def test_graph(seed, binary):
    flags = Flags(seed)
    for names in ("e edge-label", "v vertex-label", "c color-edges", "b color-vertices"):
        flags.pick(names, ["none", *FIGURES])
    flags.pick("m instr_map", [binary])
    flags.switch("k keep-going")
    flags.switch("d deduce-sibling-calls")
    same("graph", make_trace(seed), *flags.words, loosened=in_any_order)


def with_vertices_named(text):
    """Vertices are numbered in hash order. The tooltips say which is which."""
    names = {}
    for caller, callee, *tooltip in re.findall(r'(F\d+) -> (F\d+) \[tooltip="(.*) -> (.*?)"', text):
        names[caller], names[callee] = tooltip
    return in_any_order(re.sub(r"(?m)(?:^|(?<=-> ))F\d+(?= )", lambda id: names[id[0]], text))


@pytest.mark.parametrize("seed", SEEDS)
def test_graph_diff(seed):
    flags = Flags(seed)
    for names in ("e edge-label", "v vertex-label", "c edge-color", "b vertex-color"):
        flags.pick(names, ["none", *FIGURES])
    flags.pick("t vertex-label-trun", [-1, 0, 1, 2, 40])
    for side in ("", "1", "2"):
        flags.switch(f"k{side} keep-going{'-' * len(side)}{side}")
        flags.switch(f"d{side} deduce-sibling-calls{'-' * len(side)}{side}")
    same("graph-diff", make_trace(seed, "old"), *flags.words, make_trace(seed + 100, "new"),
         loosened=with_vertices_named)


def threads_in_any_order(text):
    return sorted(re.split(r"(?m)^(?=Thread \d+:)", text))


def without_stacks(text):
    """Which of two threads wins a tie is a matter of hash order."""
    return re.findall(r"(?m)^(?:Unique|Top|Sum|Count).*", text)


@pytest.mark.parametrize("seed", SEEDS)
def test_stack(seed, binary):
    flags = Flags(seed)
    flags.pick("m instr_map", [binary])
    flags.pick("stack-format", ["human"])
    flags.pick("aggregation-type", ["time", "count"])
    flags.switch("k keep-going")
    mode, threads, loosened = [
        ([], 1, str), (["--aggregate-threads"], 1, str), ([], 3, without_stacks),
        (["--per-thread-stacks"], 3, threads_in_any_order)][seed % 4]
    traces = [make_trace(seed + 100 * index, f"trace{index}", threads=threads)
              for index in range(1 + seed % 3 // 2)]
    same("stack", *mode, *flags.words, *traces, loosened=loosened)


@pytest.mark.parametrize("seed", SEEDS[:12])
def test_stack_flame(seed, binary):
    flags = Flags(seed)
    flags.words.append(flags.spelled("all all-stacks"))
    flags.give("stack-format", "flame")
    flags.pick("m instr_map", [binary])
    is_time = flags.pick("aggregation-type", ["time", "count"], "time") == "time"
    is_merged = flags.switch("aggregate-threads")
    words = ["stack", *flags.words, make_trace(seed, threads=1 if is_merged else 3)]
    inclusive = {path: int(value) for path, value in
                 re.findall(r"(.*); (\d+)\n", run("llvm-xray-22", *words).stdout)}
    below = Counter()
    for path, value in inclusive.items():
        below[path.rpartition(";")[0]] += value * is_time
    expected = [f"{path} {value - below[path]}" for path, value in inclusive.items()]
    if not is_merged:
        expected.sort(key=lambda line: line.split(";")[0])
    assert expected and xhost("llvm-xray", *words).stdout.splitlines() == expected


def frames_in_any_order(text):
    events, _, frames = text.partition('"stackFrames"')
    return events, sorted(line.rstrip(",") for line in frames.split("\n"))


@pytest.mark.parametrize("seed", SEEDS)
def test_convert(seed, binary):
    flags = Flags(seed)
    layout = flags.pick("f output-format", ["raw", "yaml", "trace_event"], "raw")
    flags.pick("m instr_map", [binary])
    flags.switch("y symbolize")
    flags.switch("s sort")
    for name in flags.chance.sample(["demangle", "no-demangle"], 2):
        flags.switch(name)
    trace = make_trace(seed, formats=["basic", "yaml"] + ["fdr"] * (layout != "raw"))
    same("convert", *flags.words, trace,
         loosened=frames_in_any_order if layout == "trace_event" else str)


@pytest.mark.parametrize("seed", SEEDS[:8])
def test_extract(seed, binary):
    flags = Flags(seed)
    flags.switch("s symbolize")
    for name in flags.chance.sample(["demangle", "no-demangle"], 2):
        flags.switch(name)
    same("extract", *flags.words, binary)


def buffers_by_thread(text):
    return sorted(text.split("\n[New Block]"), key=lambda block: re.findall("Thread ID.*", block))


@pytest.mark.parametrize("seed", SEEDS[:10])
def test_fdr_dump(seed):
    flags = Flags(seed)
    verifies = flags.switch("verify")
    version = 1 + seed % 5
    items = []
    for record in random_trace(seed, size=120):
        record = record._replace(cpu=record.time // 20_000)
        if record.kind == ENTRY and flags.chance.random() < 0.1:
            record = record._replace(kind=ENTRY_WITH_ARGUMENTS, arguments=(record.time, 255))
        items.append(record)
        if version > 2 and flags.chance.random() < 0.1:
            kind = flags.chance.choice([None, 7]) if version == 5 else None
            items.append(Event(b"event", record.time, kind, record.thread, cpu=record.cpu))
    if version == 1:
        # llvm-xray takes what fills up a buffer for records, so this log has one that is full.
        full = Writer(1).buffer([item for item in items if item.thread == items[0].thread])
        log = Writer(1).header(buffer_size=len(full)) + full
    else:
        log = fdr_log(items, version=version, per_buffer=30)
    same("fdr-dump", *flags.words, write("trace.fdr", log),
         loosened=buffers_by_thread if verifies else str)
