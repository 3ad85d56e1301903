"""Names and source lines, from each kind of file that -m takes."""
import shutil
from pathlib import Path

import pytest

from harness import DATA, account, run, write, xhost
from sleds import assemble
from traces import basic_log, events, yaml_map

CASES = DATA / "xray"
TAIL, TAIL_TRACE = CASES / "tail-call/tail.elf", CASES / "tail-call/tail.xray"
FIB_MAP, FIB_TRACE = CASES / "yaml-map-names/fib.map.yaml", CASES / "yaml-map-names/fib.xray"
LIBRARY = CASES / "shared-library"
TAIL_LINES = {"callee(int)": 2, "caller(int)": 3, "main": 4}


def trace_of(*ids):
    return write("trace.xray", basic_log(events(", ".join(f"+{id} 1, -{id} 2" for id in ids))))


def column(key, *arguments):
    return {row["name"]: row.get(key) for row in account(*arguments).values()}


def names(*arguments):
    return {id: row["name"] for id, row in account(*arguments).items()}


def warnings(*arguments):
    return xhost("account", *arguments).stderr


def test_optimised_functions_have_their_real_lines():
    assert column("line", "-m", TAIL, TAIL_TRACE) == TAIL_LINES
    rows = xhost("llvm-xray", "account", "-f", "csv", "-m", TAIL, TAIL_TRACE).stdout
    assert [row.split(",")[8] for row in rows.splitlines()[1:]] == [
        '"tail.cc:2:0"', '"tail.cc:3:0"', '"tail.cc:4:0"']


@pytest.mark.parametrize("prefix", [[], ["llvm-xray"]])
def test_a_yaml_map_gives_its_names(prefix):
    assert "fib(int)" in xhost(*prefix, "account", "-m", FIB_MAP, FIB_TRACE).stdout
    assert column("count", "-m", FIB_MAP, FIB_TRACE) == {"fib(int)": 15, "main": 1}


def test_a_map_without_names_gives_addresses_unless_a_listing_has_them():
    xhost("extract", TAIL, "-o", "map.yaml")
    assert names("-m", "map.yaml", TAIL_TRACE) == {1: "@(1140)", 2: "@(1160)", 3: "@(1190)"}
    listing = write("listing", run("nm", TAIL).stdout)
    assert names("-m", "map.yaml", "-m", listing, TAIL_TRACE)[2] == "caller(int)"


@pytest.mark.parametrize("change", [
    lambda text: "\ufeff" + text.replace("\n", "\r\n"),
    lambda text: "# made by hand\n\n" + text.replace("---\n", "").replace("...\n", ""),
    lambda text: text.replace("- { ", "- ").replace(" }", "").replace(", ", "\n  "),
    lambda text: text.replace("false", "No").replace("function-enter", "Function-Enter")])
def test_a_yaml_map_may_be_written_in_other_ways(change):
    changed = write("map.txt", change(FIB_MAP.read_text()))
    assert names("-m", changed, FIB_TRACE) == {1: "fib(int)", 2: "main"}


def test_a_map_may_come_through_a_pipe():
    assert account("-m", "/dev/stdin", FIB_TRACE, stdin=FIB_MAP.read_bytes())[2]["name"] == "main"


@pytest.mark.parametrize("contents, problem", [
    (b"", "it is empty"),
    (b"\xcf\xfa\xed\xfe\x07\0\0\1", "Mach-O"),
    (b"\xca\xfe\xba\xbe\0\0\0\2", "Mach-O"),
    (b"\x7fELF", "cut short"),
    (basic_log([]), "not an ELF file, a YAML instrumentation map, an nm listing"),
    ("int main() {}\n", "not an ELF file, a YAML instrumentation map, an nm listing"),
    ("00001000 T f\n".encode("utf-16"), "UTF-16"),
    ("00001000 T f\nwhat is this\n", "line 2: expected ADDRESS"),
    ("---\nheader: {}\n", "line 2: expected a list of sleds"),
    ("- { id: 1, address: 1, kind: tail-exit }", "line 1: the sled has no 'function'"),
    ("\n- { id: 1, address: 0xZ }", "line 2: address must be a number"),
    ("- { id: 1, id: 2 }", "'id' is repeated"),
    ("- { id: 1, name: f }", "unknown key 'name'"),
    ("- { id: 1, kind: jump }", "unknown kind 'jump'"),
    ("- { id: 1, address: 1", "invalid YAML"),
    ("- " + "[" * 10_000, "expected a sled"),
    ("[]\n---\n[]\n", "line 3: expected nothing after")], ids=range(17))
def test_other_files_are_refused_with_the_cause(contents, problem):
    error = xhost("account", "-m", write("given", contents), FIB_TRACE, status=1).stderr
    assert "given: " in error and problem in error


def test_a_missing_file_is_refused():
    assert "absent: No such" in xhost("account", "-m", "absent", FIB_TRACE, status=1).stderr


def split_tail(debug_file):
    Path(debug_file).parent.mkdir(parents=True, exist_ok=True)
    run("objcopy", "--only-keep-debug", TAIL, debug_file)
    run("strip", "-o", "tail", TAIL)


@pytest.mark.parametrize("debug_file", ["tail.debug", ".debug/tail.debug", ".debug/tail"])
def test_a_debug_file_is_found_by_its_link(debug_file):
    split_tail(debug_file)
    run("objcopy", "-R", ".note.gnu.build-id", f"--add-gnu-debuglink={debug_file}", "tail")
    assert column("line", "-m", "tail", TAIL_TRACE) == TAIL_LINES
    run("objcopy", "--only-keep-debug", LIBRARY / "dso.elf", debug_file)
    assert names("-m", "tail", TAIL_TRACE)[1] == "@(1140)"


def test_a_debug_file_is_found_by_build_id():
    assemble("full", ["f"], "-Wl,--build-id=0xabcdef01")
    run("strip", "-o", "stripped", "full")
    Path(".build-id/ab").mkdir(parents=True)
    run("objcopy", "--only-keep-debug", "full", ".build-id/ab/cdef01.debug")
    assert names("-m", "stripped", trace_of(1)) == {1: "f"}


@pytest.mark.parametrize("order", [1, -1])
def test_a_debug_file_may_be_another_binary(order):
    split_tail("elsewhere/symbols")
    run("objcopy", "--add-gnu-debuglink=elsewhere/symbols", "tail")
    given = ["-m=tail", "-m=elsewhere/symbols"][::order]
    assert column("line", *given, TAIL_TRACE) == TAIL_LINES
    assert "symbols" not in warnings(*given, TAIL_TRACE)
    assert "only debug data" in warnings("-m", "elsewhere/symbols", TAIL_TRACE)


def test_a_shared_library_is_given_with_its_number():
    executable, trace = ["-m", LIBRARY / "dso.elf"], LIBRARY / "dso.xray"
    rows = account(*executable, "-m", f"1={LIBRARY}/libdemo.so", trace)
    assert [(rows[id]["name"], rows[id]["sum"]) for id in (16777217, 16777218)] == [
        ("lib_leaf()", 581), ("lib_entry()", 2624)]
    assert names(*executable, trace)[16777217] == "#16777217"
    assert "-m 1=FILE" in warnings(*executable, trace)
    clash = xhost("account", *executable, "-m", LIBRARY / "libdemo.so", trace, status=2)
    assert f"-m 1={LIBRARY}/libdemo.so" in clash.stderr
    assert "0 to 255" in xhost("account", "-m", f"256={TAIL}", trace, status=2).stderr
    assert names(*executable, *executable, trace) == names(*executable, trace)


def test_the_last_objects_have_negative_ids():
    id = (255 << 24 | 2) - (1 << 32)
    assert names("-m", f"255={FIB_MAP}", trace_of(id)) == {id: "main"}


def test_an_fdr_trace_cannot_tell_sixteen_libraries_apart():
    case = CASES / "fdr-16-libraries"

    def given(count):
        return [f"-m={case}/many.elf"] + [f"-m={n + 1}={case}/libdemo.so" for n in range(count)]
    assert "only 15 shared libraries" in warnings(*given(16), case / "many.xray")
    assert "libraries" not in warnings(*given(15), case / "many.xray")
    assert "libraries" not in warnings(*given(16), trace_of(1))
    rows = account(*given(16), case / "many.xray").values()
    assert sorted((row["name"], row["count"]) for row in rows) == [
        ("lib_leaf()", 1), ("lib_leaf()", 1), ("own()", 2)]


def test_ids_that_the_map_lacks_get_a_warning():
    trace = trace_of(1, 9, 7)
    assert names("-m", FIB_MAP, trace) == {1: "fib(int)", 7: "#7", 9: "#9"}
    assert "lacks 2 of the 3 traced function ids, such as 7" in warnings("-m", FIB_MAP, trace)
    assert "no xray_instr_map" in warnings("-m", DATA / "perf/dwarf5/demo", trace)
    assert warnings("-m", FIB_MAP, trace_of(1, 2)) == ""


def test_static_functions_of_one_name_stay_apart_when_inputs_add_up():
    given = ["-m", assemble("program", ["helper", "helper"]),
             "-m", "1=" + assemble("library", ["helper"], "-shared")]
    trace = trace_of(1, 2, 2, 1 << 24 | 1)
    rows = account(*given, trace, shutil.copy(trace, "again.xray"))
    assert {id: (row["name"], row["count"]) for id, row in rows.items()} == {
        1: ("helper", 2), 2: ("helper", 4), 1 << 24 | 1: ("helper", 2)}


def shown(symbol):
    return names("-m", write("map.yaml", yaml_map([symbol])), trace_of(1))[1]


@pytest.mark.parametrize("symbol, name", [
    ("_ZN1a1bEi", "a::b(int)"),
    ("_Z1fv.cold", "f() [clone .cold]"),
    ("_Z1fv@plt", "f()@plt"),
    ("_ZN4core3fmt5write17h0123456789abcdefE", "core::fmt::write"),
    ("_RNvNtCs1234_5crate6module4work", "crate::module::work"),
    ("_ZN" + "3abc" * 400 + "Ev", "::".join(["abc"] * 400) + "()"),
    ("i", "i"),
    ("_Zebra", "_Zebra")], ids=range(8))
def test_demangling(symbol, name):
    assert shown(symbol) == name


@pytest.mark.parametrize("symbol, name", [
    ("_ZNSt8__detail5__modImTnT_Lm624ETnS1_Lm1ETnS1_Lm0EEES1_S1_",
     "std::__detail::__mod<unsigned long, ...>"),
    ("_Z1fIJiETpTnmJEEvv.cold", "f<int, ...>.cold"),
    ("_Z1fITk5SmalliEvT_@plt", "f<...>@plt"),
    ("_Z1fIiQ5SmallIT_EEvS0_", "f<int, ...>"),
    ("_ZNK5Queue3aTnI3bTnTnT_Li1EEEvv", "Queue::aTn<bTn, ...> const"),
    ("_ZN1aIzE3bTnITnjLj1EEEvv", "a<...>::bTn<...>"),
    # These are not f, but a lambda in it and a function that takes the lambda.
    ("_ZZ1fITnjLj1EEvvENKUlvE_clEv", None),
    ("_Z1gIZ1fITnjLj1EEvvEUlvE_EvT_", None)], ids=range(8))
def test_a_name_ends_before_a_declared_template_parameter(symbol, name):
    # A newer libiberty, which binutils shares, reads some of them to their end.
    whole = run("c++filt", stdin=symbol.encode()).stdout
    assert shown(symbol) in (name or symbol, whole if whole != symbol else None)


def doubling_type(depth):
    """a<T, T> nested in itself, each second T as a back reference."""
    digits = "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ"
    numbers = list(digits) + ["1" + digit for digit in digits]
    return "1aI" + "S_I" * depth + "iiE" + "".join(f"S{number}_E" for number in numbers[:depth])


@pytest.mark.parametrize("symbol", [
    "_Z1f" + doubling_type(60),
    "_Z1fDp" + doubling_type(60),
    "_ZN1acvT_I" + "N1acvT_I" * 50 + "i" + "EE" * 50 + "EEv",
    "_Z1f" + "P" * 60_000 + "i",
    "_Z1f" + "1aI" * 15_000 + "i" + "E" * 15_000,
    "_RINvC1a1f" + "R" * 60_000 + "uE",
    "_Z" + "Z" * 100_000], ids=range(7))
def test_a_name_that_would_take_forever_is_shown_as_it_is(symbol):
    assert shown("_Z1f" + doubling_type(1)) == "f(a<a<int, int>, a<int, int> >)"
    assert shown(symbol) == symbol
