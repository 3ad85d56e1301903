"""All that 1.0 installed keeps working: the kit and draft headers, their library, and plugins that
were built with them. If a test here fails, mend the headers or the library."""
import hashlib
import platform
import re
import shutil
from pathlib import Path

import pytest
from declarations import Types, including, prototypes
from harness import BUILD, ROOT, account, run, write, xhost
from traces import ENTRY_WITH_ARGUMENTS, EXIT, Record, basic_log, events, yaml_map

HERE = Path(__file__).parent
FROZEN = HERE / "1.0"
CURRENT = ROOT / "sdk/include"
LIBRARY = BUILD / "sdk/libxhost-sdk.a"
HEADERS = sorted(str(path.relative_to(FROZEN)) for path in FROZEN.rglob("*.h"))
ABI_HEADERS = [name for name in HEADERS if name.count("/") == 1 and name != "xhost/xhost.h"]


def test_the_frozen_files_are_untouched():
    files = sorted(path for path in FROZEN.rglob("*") if path.is_file())
    digest = hashlib.sha256(b"".join(map(Path.read_bytes, files))).hexdigest()
    assert digest[:16] == "ae4d469e4aef354b"


def demands(header, functions):
    """C that compiles only if this header alone still gives what it gave."""
    text = (FROZEN / header).read_text()
    lines = [f'_Static_assert(__builtin_types_compatible_p(__typeof__(&{name}), {type}), "{name}");'
             for home, name, type in functions if home == header]
    lines += [f"#ifndef {name}\n#error {name}\n#endif"
              for name in re.findall(r"#define (XH_\w+)", text)]
    lines += [f'_Static_assert({name} == {value}, "{name}");'
              for name, value in re.findall(r"#define (XH_\w+) (\d\w*)\s", text)]
    return including([header]) + "\n".join(lines) + "\n"


def check_functions(headers, status=0):
    functions = prototypes(FROZEN, HEADERS)
    assert {name for _, name, _ in functions} >= {"xh_put", "xh_flame_cut", "xh_vprintf"}
    files = [write(f"{index}.c", demands(header, functions))
             for index, header in enumerate(HEADERS)]
    return run("gcc", "-fsyntax-only", "-I", headers, *files, status=status).stderr


def changed_types(headers):
    """The host's structs may grow, and layout.c guards them. A plugin allocates the library's."""
    old, new = Types(FROZEN, HEADERS), Types(headers, HEADERS)
    may_grow = Types(FROZEN, ABI_HEADERS).structs()
    members = new.structs()
    changed = {name for name, known in old.structs().items()
               if any(member not in members.get(name, []) for member in known)}
    changed |= {name for kind in (Types.sizes, Types.typedefs, Types.enumerators)
                for now in [kind(new)] for name, known in kind(old).items()
                if now.get(name) != known}
    return changed - may_grow.keys()


def test_each_header_has_its_functions_and_macros():
    check_functions(CURRENT)


def test_the_librarys_types_are_unchanged():
    assert changed_types(CURRENT) == set()


def test_the_library_has_each_function():
    names = [name for _, name, _ in prototypes(FROZEN, HEADERS)]
    source = including(HEADERS) + f"void *all[] = {{{', '.join(names)}}};"
    run("gcc", "-c", "-I", FROZEN, write("uses.c", source))
    assert set(re.findall(r"\bxh_\w+", run("nm", "-u", "uses.o").stdout)) - set(
        run("nm", "-j", "--defined-only", LIBRARY).stdout.split()) == set()


def test_a_break_is_noticed():
    def edit(header, old, new):
        path = Path("edited/xhost", header)
        path.write_text(path.read_text().replace(old, new))
    shutil.copytree(FROZEN, "edited")
    edit("kit/table.h", "bool xh_table_write(", "int xh_table_write(")
    edit("draft/levels.h", "xh_keep_levels", "xh_cut_levels")
    edit("kit/walk.h", "XH_WALK_BY_SUM 2u", "XH_WALK_BY_SUM 4u")
    edit("draft/flame.h", "uint64_t total;", "double total;")
    edit("draft/wanted.h", "} xh_wanted;", "int more; } xh_wanted;")
    edit("draft/figures.h", "  XH_FIGURE_LIMIT", "  XH_FIGURE_MEAN, XH_FIGURE_LIMIT")
    errors = check_functions("edited", status=1)
    assert all(name in errors for name in ("xh_table_write", "xh_keep_levels", "XH_WALK_BY_SUM"))
    assert changed_types("edited") == {"xh_flame", "xh_wanted", "XH_FIGURE_LIMIT"}


def kept_binary():
    if platform.machine() != "x86_64":
        pytest.skip("the kept binary is for x86-64")
    return FROZEN / "plugin/latencies-x86_64.so"


def built_with(headers):
    run("gcc", "-Wall", "-Werror", "-shared", "-fPIC", "-fvisibility=hidden", "-I", headers,
        FROZEN / "plugin/latencies.c", LIBRARY, "-lm", "-o", "latencies.so")
    return "./latencies.so"


def requests():
    """Tenant 7's calls take 1 to 100 ns, and tenant 8's ten times as long."""
    records, time = events("+1 0"), 0
    for duration in range(1, 101):
        for tenant, factor in ((7, 1), (8, 10)):
            records.append(Record(ENTRY_WITH_ARGUMENTS, 2, time, arguments=(tenant,)))
            time += duration * factor
            records.append(Record(EXIT, 2, time))
    return ["-m", write("map", yaml_map(["main", "serve"])),
            write("log", basic_log(records + events(f"-1 {time}")))]


@pytest.mark.parametrize(
    "make", [kept_binary, lambda: built_with(FROZEN), lambda: built_with(CURRENT)],
    ids=["binary", "frozen", "current"])
def test_a_released_plugin_runs_and_gains_the_keys(make):
    plugin = make()
    assert xhost(plugin, "--function", "serve", *requests()).stdout == """\
calls  median     p90     p99  function
  200   92 ns  810 ns  990 ns  serve
main: 55.6 µs
  serve: 55.6 µs
main 55550
"""
    lines = xhost(plugin, "--by", "function,arg.0", *requests()).stdout.splitlines()
    assert {" ".join(line.split()) for line in lines} >= {
        "100 51 ns 91 ns 100 ns serve [arg.0=7]", "100 510 ns 910 ns 1.00 µs serve [arg.0=8]"}


def test_account_has_percentiles_by_argument_too():
    rows = account("--by", "function,arg.0", "--function", "serve", *requests(), key="name")
    assert {name: (row["median"], row["p99"]) for name, row in rows.items()} == {
        "serve [arg.0=7]": (51, 100), "serve [arg.0=8]": (510, 1000)}


def test_later_additions_are_asserted():
    asserted = "".join(path.read_text() for path in HERE.glob("layout*.c"))
    missing = [f"FIELD({name}, {member.name},"
               for name, members in Types(CURRENT, ABI_HEADERS).structs().items()
               for member in members]
    missing += [f"CONSTANT({name}," for header in ABI_HEADERS for name in re.findall(
        r"(?m)^#define (\w+) (?:\d|\(-|UINT)", (CURRENT / header).read_text())]
    assert [text for text in missing if text not in asserted] == [], "add them to layout_1_1.c"
    for width in ("-m64", "-m32") if platform.machine() == "x86_64" else ("-g",):
        run("gcc", width, "-ffreestanding", "-fsyntax-only", "-I", CURRENT, HERE / "layout_1_1.c")
