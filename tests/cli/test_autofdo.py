"""The autofdo plugin, and AutoFDO's command lines."""
import random
import re
import shutil
from collections import Counter
from pathlib import Path

import pytest

from harness import DATA, PROGRAMS, TEST_PLUGINS, XHOST, run, write, xhost
from perfdata import BRANCH, KERNEL, Binary, Process, Recording, branch_stacks, transfers
from profiles import Afdo, Body, line_counts, read_llvm

CASES = DATA / "perf"
SOURCE = CASES / "dwarf5/demo.c"
EVERY_FUNCTION = ["--threshold", "0", "--threshold-fraction", "0"]


def case(name):
    return "-m", CASES / name / "demo", CASES / name / "perf.data"


def profile(*arguments):
    return read_llvm(xhost("autofdo", *arguments).stdout)


def afdo(*arguments):
    return Afdo(xhost("autofdo", "-f", "gcc", *arguments).bytes)


def refusal(*arguments, status=1):
    result = xhost("autofdo", "-o", "out", *arguments, status=status)
    assert not Path("out").exists()
    return result.stderr


def build(*arguments, name="demo", compiler="gcc"):
    run(compiler, "-O2", *arguments, "-o", name)
    return Binary(name)


def given(binary, *lines):
    """A pre-aggregated profile from lines such as ("F", start, end, count)."""
    text = "".join(f"{kind} {' '.join(f'{at:x}' for at in places)} {count}{' 0' * (kind == 'B')}\n"
                   for kind, *places, count in lines)
    return "-m", binary.path, write("profile.pa", text)


def whole(binary, name, count):
    return "F", binary[name], binary.functions[name].end - 1, count


def record_branches(binary, path="perf.data", seed=1):
    recording = Recording(branches=True)
    process = recording.start(binary)
    for stack in branch_stacks(binary, seed, 100, roots=["hot"]):
        process.sample(stack[0][1], branches=stack)
    return recording.write(path)


@pytest.mark.parametrize("name, totals", [
    ("dwarf5", {"hot": 190, "rare": 2}), ("gcov-version", {"hot": 195, "rare": 1}),
    ("killed", {"hot": 180, "rare": 1}), ("lld-small-pie", {"hot": 189}),
    ("no-lbr-empty", {"hot": 186, "rare": 1}), ("renamed", {"hot": 192, "rare": 1}),
    ("two-exec-segments", {"hot": 188, "rare": 1}), ("zstd", {"hot": 163, "rare": 1})])
def test_recordings_on_which_autofdo_s_tools_go_wrong(name, totals):
    functions = profile(*EVERY_FUNCTION, *case(name))
    assert {function: body.total for function, body in functions.items()} == totals
    assert list(functions["hot"].inlined) == [((3, 0), "mix")]
    xhost("create_gcov", "--binary", case(name)[1], "--profile", case(name)[2], "--gcov=out.afdo",
          "--gcov_version=2", "--use_lbr=false")
    run("gcc", "-O2", "-fauto-profile=out.afdo", "-fdump-tree-optimized=dump", "-c", SOURCE)
    assert set(re.findall(r"Function (\w+).*\(hot\)\n", Path("dump").read_text())) == {"hot"}


def test_an_inlined_call_has_its_name_and_lines():
    result = xhost("create_llvm_prof", "--binary=demo", "--profile=perf.data", "--format=text",
                   "--use_lbr=false", f"--out={Path.cwd()}/out.prof", cwd=CASES / "inline-name")
    assert Path("out.prof").read_text() == (
        "hot:170:0\n 1: 0\n 2.1: 0\n 4: 27\n 5: 0\n 7: 0\n 65520: 0\n"
        " 3: mix:138\n  2: 20\n  3: 41\n  4: 50\n")
    assert "100.0% of the 170 samples in demo reached a source line" in result.stderr


def test_instruction_pointers_stand_in_for_missing_branch_records():
    assert "as there are no branch records" in xhost("autofdo", *case("no-lbr-empty")).stderr
    assert "perf record -b" in refusal("--use-lbr", *case("no-lbr-empty"))


def test_branch_records_are_preferred():
    demo = build("-g", SOURCE)
    result = xhost("autofdo", record_branches(demo))
    assert "using branch records" in result.stderr and "warning" not in result.stderr
    hot, rare = (read_llvm(result.stdout)[name] for name in ("hot", "rare"))
    assert hot.targets == {((5, 0), "rare"): rare.head} and rare.head > 0
    assert profile("--use-lbr=false", "perf.data")["hot"].targets == {}


def test_recordings_add_up_in_any_order():
    demo = build("-g", SOURCE)
    first, second = record_branches(demo, "first"), record_branches(demo, "second", seed=2)
    both = xhost("autofdo", first, second, "--jobs", 1).stdout
    assert xhost("autofdo", second, first, "--jobs", 7).stdout == both
    assert (read_llvm(both)["hot"].total ==
            profile(first)["hot"].total + profile(second)["hot"].total)


def test_an_aggregated_sample_counts_as_often_as_it_came():
    demo = build("-g", "-no-pie", SOURCE)
    samples = []
    for stack in branch_stacks(demo, 1, 5, roots=["hot"]):
        branches = " ".join(f"{source:#x}/{target:#x}/P/-/-/0" for source, target in stack)
        samples.append(f"  {stack[0][1]:x} {branches}\n")
    repeated = write("repeated", "".join(line * times for times, line in enumerate(samples, 20)))
    counted = write("counted",
                    "".join(f"{times}\n{line}" for times, line in enumerate(samples, 20)))
    for choice in ("--use-lbr", "--use-lbr=false"):
        assert (xhost("autofdo", choice, "-m", "demo", counted).stdout ==
                xhost("autofdo", choice, "-m", "demo", repeated).stdout)


def test_samples_without_branch_records_are_not_dropped_silently():
    demo = build("-g", SOURCE)
    recording = Recording()
    process = recording.start(demo)
    for _ in range(100):
        process.sample(demo["hot"])
    result = xhost("autofdo", record_branches(demo), recording.write("plain.data"))
    assert "the rest are not used" in result.stderr


def test_functions_with_few_samples_are_left_out():
    demo = build("-g", SOURCE)

    def kept(hot, rare):
        return list(profile(*given(demo, ("S", demo["hot"], hot), ("S", demo["rare"], rare))))
    assert kept(100, 10) == kept(10_000_000, 50) == ["hot"]
    assert kept(100, 11) == kept(10_000_000, 51) == ["hot", "rare"]
    assert "left out 1 function" in xhost("autofdo", *case("dwarf5")).stderr


def test_an_empty_profile_is_an_error_with_its_cause():
    assert "libdemo.so has 192 of the 193" in refusal(*case("lib-only"))
    error = refusal(*case("wrong-binary"))
    assert "ca9614c4c5e4" in error and "fbddf4847048" in error
    assert "name its ELF file with -m" in refusal(CASES / "dwarf5/perf.data")
    assert "needs samples" in refusal(DATA / "xray/tail-call/tail.xray")
    assert "lower --threshold" in refusal("--threshold", 190, *case("dwarf5"))
    for strip, cause in [("--strip-debug", "no debug data"), ("--strip-all", "stripped")]:
        run("strip", strip, "-o", "demo", CASES / "dwarf5/demo")
        assert cause in refusal("-m", "demo", CASES / "dwarf5/perf.data")


def test_a_separate_debug_file_gives_the_same_profile():
    run("objcopy", "--only-keep-debug", "--compress-debug-sections", case("dwarf5")[1], "symbols")
    run("strip", "-o", "demo", case("dwarf5")[1])
    assert profile("-m", "demo", "-m", "symbols", case("dwarf5")[2]) == profile(*case("dwarf5"))


def test_units_of_several_dwarf_versions_and_of_none():
    objects = []
    for name, flags in [("two", "-gdwarf-2"), ("five", "-g -gsplit-dwarf"), ("none", "-g0")]:
        source = write(f"{name}.c", f"int {name}(int x)\n{{\n  return x * x + 1;\n}}\n")
        run("gcc", "-O2", *flags.split(), "-c", source)
        objects.append(f"{name}.o")
    library = build("-shared", *objects)
    arguments = given(library, *[("S", library[name], 50) for name in ("two", "five", "none")])
    result = xhost("autofdo", *arguments)
    assert "66.7% of the 150 samples" in result.stderr
    assert {name: body.lines[2, 0] for name, body in read_llvm(result.stdout).items()} == {
        "two": 50, "five": 50}
    Path("five.dwo").unlink()
    assert re.search("only 33.3% of the samples.*five.dwo is missing", refusal(*arguments))
    warning = xhost("autofdo", "--min-coverage", 0.3, *arguments).stderr
    assert re.search("most of the hot code.*five.dwo is missing", warning)


def test_the_cause_of_most_lost_samples_is_the_one_named():
    run("gcc", "-O2", "-c", write("bare.c", "int bare(int x) { return x * 5; }\n"))
    demo = build("-g", SOURCE, "bare.o")

    def cause(bare, outside):
        return refusal(*given(demo, ("S", demo["hot"], 20), ("S", demo["bare"], bare),
                              ("S", demo.sections[".plt"].address, outside)))
    assert "has debug data, but none for that code" in cause(50, 30)
    assert "has no function symbol" in cause(30, 50) and "-g" not in cause(30, 50).split()


SPLIT = """void fail(int) __attribute__((cold, noreturn));
int next(int);
static int __attribute__((noinline)) scale(int x, int by)
{
  for (int i = 0; i < by; i++)
    x += next(x) / by;
  return x;
}
int work(int x)
{
  if (next(x) == 1) { fail(next(x + 1)); }
  if (next(x) == 2)
    fail(2);
  return scale(x, 3) + scale(x + 1, 5);
}
int an_alias(int) __attribute__((alias("work")));
"""


def test_pieces_clones_and_aliases_have_the_compiler_s_name():
    library = build("-g", "-O3", "-shared", "-fPIC", write("split.c", SPLIT))
    first, second = (f"scale.constprop.{number}" for number in (0, 1))
    functions = profile(*given(
        library, whole(library, "work", 100), whole(library, "work.cold", 7),
        whole(library, first, 20), whole(library, second, 30),
        ("B", library["work"], library["work.cold"], 7),
        ("B", library["work"], library[first], 20)))
    assert set(functions) == {"work", "scale"}
    assert (functions["work"].lines[2, 0], functions["work"].lines[4, 0]) == (100, 7)
    assert functions["work"].head == 0
    assert list(functions["work"].targets.values()) == [20]
    assert (functions["scale"].lines[3, 0], functions["scale"].head) == (50, 20)
    assert profile(*given(library, whole(library, "work", 100)))["work"].lines[4, 0] == 0


@pytest.mark.parametrize("suffix, for_gcc_16", [
    (".resume", "f.resume"), (".llvm.12.destroy", "f.llvm.12.destroy"), (".memprof.1", None),
    (".123", None), (".isra.0.cold", "f")])
def test_a_suffixed_clone_has_the_name_that_its_compiler_looks_for(suffix, for_gcc_16):
    build("-g", "-shared", write("f.c", "static int f(int x) { return x * 3; }\nvoid *p = f;\n"))
    run("objcopy", f"--redefine-sym=f=f{suffix}", "demo")
    library = Binary("demo")
    arguments = given(library, whole(library, f"f{suffix}", 50))
    assert list(profile(*arguments)) == list(afdo(*arguments).functions) == ["f"]
    assert list(afdo("--gcov-version", 3, *arguments).functions) == [for_gcc_16 or f"f{suffix}"]


def test_gcc_16_s_copies_are_multiplied_and_added():
    run("gcc", "-O2", "-g", "-S", write("f.c", "void f(void)\n{\n}\n"))
    copies = [(3, 4, 1), (3, 4, 1), (3, 0, 2), (3, 2, 2047), (4, 0, 0)]
    code = "".join(f".loc 1 2 0 discriminator {base | times << 8 | copy << 15}\nnop\n"
                   for base, times, copy in copies)
    library = build("-shared", write("f.s", Path("f.s").read_text().replace("\tret", code + "ret")))
    arguments = given(library, *[("S", library["f"] + at, count)
                                 for at, count in enumerate([10, 20, 300, 4000, 7])])
    lines = afdo("--gcov-version", 3, *arguments).functions["f"].lines
    assert (lines[1, 3], lines[1, 4]) == (20 * 4 + 300 + 4000 * 2, 7)


def test_a_kernel_s_profile_comes_from_its_vmlinux():
    kernel = build("-g", "-fno-pie", "-mcmodel=kernel", "-nostdlib", "-static", SOURCE,
                   f"-Wl,-Ttext={KERNEL:#x},-e0,--defsym=_text={KERNEL:#x}",
                   "-Wl,--unresolved-symbols=ignore-all", name="vmlinux")
    recording, slide = Recording(branches=True), 0x1400_0000
    recording.branch_filter = 0xa  # any branch of the kernel's
    process = Process(recording, 1, slide)
    process.map("[kernel.kallsyms]_text", KERNEL + slide, 1 << 24, KERNEL + slide)
    recording.build_ids["[kernel.kallsyms]"] = bytes.fromhex(kernel.build_id)
    hot, rare = kernel.functions["hot"], kernel.functions["rare"]
    call = next(step for step in transfers(kernel) if step.target == rare.address)
    stack = [(rare.end - 1, call.next), (call.address, rare.address), (rare.end - 1, hot.address)]
    for _ in range(40):
        process.sample(call.next + slide,
                       branches=b"".join(BRANCH.pack(source + slide, target + slide, 0)
                                         for source, target in stack))
    result = xhost("autofdo", "-m", "vmlinux", recording.write())
    assert "using branch records: 100.0%" in result.stderr and "warning" not in result.stderr
    functions = read_llvm(result.stdout)
    assert (functions["rare"].head, functions["hot"].targets) == (40, {((5, 0), "rare"): 40})
    assert profile("--use-lbr=false", "-m", "vmlinux", "perf.data")["hot"].total == 40
    assert "name one with -m" in refusal("perf.data")


def test_names_stay_names():
    names = ["#f", "[g]", "1st", "a b:3"]
    library = build("-g", "-shared", write("odd.c", "".join(
        f'int f{i}(int x) __asm__("\\"{name}\\"");\nint f{i}(int x) {{ return x * {i + 3}; }}\n'
        for i, name in enumerate(names))))
    starts = sorted(int(line.split()[0], 16) for line in run("nm", "-g", "demo").stdout.splitlines()
                    if " T " in line)
    arguments = given(library, *[("F", start, start, 20) for start in starts],
                      ("B", starts[0], starts[3], 5))
    functions = profile(*arguments)
    assert set(functions) == {r"\x23f", r"\x5bg]", r"\x31st", "a b:3"}
    assert functions[r"\x23f"].targets == {((0, 0), r"a\x20b:3"): 5}
    assert set(afdo(*arguments).functions) == set(names)


def modelled(stacks, function, runs):
    """Each position's largest count, one byte at a time."""
    counts = Counter()
    for _, start, end, count in runs:
        counts.update(dict.fromkeys(range(start, min(end + 1, function.end)), count))
    root = Body()
    for address in range(function.address, function.end):
        body, place = root, None
        for name, _, line, _, discriminator, declared in reversed(stacks[address]):
            body = body.inlined.setdefault((place, name), Body()) if place else body
            place = ((int(line) - int(declared)) & 0xffff, int(discriminator))
        if place:
            body.lines[place] = max(body.lines.get(place, 0), counts[address])
    return root


def test_random_runs_match_a_model_in_each_afdo_version():
    program = build("-g", PROGRAMS / "inlined.cpp", compiler="g++")
    main = program.functions["main"]
    printed = xhost("--plugin", TEST_PLUGINS / "inline_stacks.so", *given(program, whole(
        program, "main", 1))).stdout
    stacks = {int(address, 16): [frame.split("|") for frame in frames]
              for address, *frames in (line.split("\t") for line in printed.splitlines())}
    for seed, version in enumerate([1, 2, 3, 0x3430372a] * 3):
        chance = random.Random(seed)
        starts = [chance.randrange(main.address, main.end) for _ in range(30)]
        runs = [("F", start, start + chance.randrange(60),
                 chance.randint(1, 10**chance.randint(1, 12))) for start in starts]
        written = afdo("--gcov-version", version, *given(program, *runs))
        assert written.version == version and written.names[0] == ""
        assert written.functions == {"main": modelled(stacks, main, runs)}


def test_the_summary_and_working_sets_of_an_afdo_file():
    written = afdo("--gcov-version", 3, *case("inline-name"))
    counts = sorted(line_counts(written.functions).values(), reverse=True)
    assert counts[:5] == [50, 41, 27, 20, 0]
    assert written.summary == [138, 50, 0, len(counts), 1]
    assert [written.cutoffs[index] for index in (0, 5, 15)] == [
        (10_000, 50, 1), (500_000, 41, 2), (999_999, 20, 4)]
    assert [written.working_sets[index] for index in (0, 63, 127)] == [(1, 50), (2, 41), (4, 20)]
    assert "GCC 12 to 15" in refusal("--gcov-version", 4, *case("dwarf5"), status=2)


def test_the_hottest_record_of_a_line_comes_last_for_gcc_12():
    demo = build("-g", SOURCE)
    arguments = given(demo, ("F", demo["hot"], demo["hot"] + 8, 99))
    on_line = [count for (offset, _), count in afdo(*arguments).functions["hot"].lines.items()
               if offset == 2]
    assert on_line[0] == 0 and on_line[-1] == 99


def test_annotated_lines():
    lines = xhost("autofdo", "-f", "annotate", "--top", 4, *case("dwarf5")).stdout.splitlines()
    assert lines[2:6] == [" share  samples  line",
                          " 35.4%       68  demo.c:7  x ^= x >> 17;",
                          "                   in mix",
                          "                   inlined at demo.c:19 in hot"]
    assert lines[-1] == "2 more; --top 0 shows all"
    shutil.copy(case("dwarf5")[1], "demo")
    result = xhost("autofdo", "-f", "annotate", "-m", "demo", case("dwarf5")[2])
    assert "68  demo.c:7\n" in result.stdout and "cannot read ./demo.c" in result.stderr


def test_an_annotated_source_file_is_never_replaced():
    for name in ("demo", "demo.c"):
        shutil.copy(CASES / "dwarf5" / name, name)
    xhost("autofdo", "-f", "annotate", "-m", "demo", case("dwarf5")[2], "-o", "demo.c", status=None)
    assert Path("demo.c").read_bytes() == SOURCE.read_bytes()


def test_the_other_tools_defaults_and_syntax():
    shutil.copy(case("dwarf5")[1], "data.binary")
    shutil.copy(case("dwarf5")[1], "a.out")
    shutil.copy(case("dwarf5")[2], "perf.data")
    Path("create_gcov").symlink_to(XHOST)
    run("./create_gcov")
    assert Afdo(Path("fbdata.afdo").read_bytes()).version == 2
    run("./create_gcov", "-gcov_version", "0x3", "--nouse_lbr", "--logtostderr", "-profiler=perf")
    assert Afdo(Path("fbdata.afdo").read_bytes()).version == 3
    xhost("create_llvm_prof", "--format=extbinary", "--prof_sym_list", "--gcov", "out.prof")
    assert Path("out.prof").read_bytes() == xhost(
        "autofdo", "-f", "extbinary", "--symbol-list", *case("dwarf5")).bytes
    assert "no room" in xhost("create_llvm_prof", "--prof_sym_list", "--out=out.prof").stderr
    assert Path("out.prof").read_text().startswith("hot:190:0\n")
    assert "--gcov_version" in run("./create_gcov", "--help").stdout


@pytest.mark.parametrize("words, problem", [
    ("create_llvm_prof", "--out"), ("create_llvm_prof --out=x --format=propeller", "text|binary"),
    ("create_gcov --use_lbr false", "--use_lbr=false"), ("create_gcov --profiler=text", "perf"),
    ("create_gcov --use_lbr", "no branch records"),
    ("create_gcov --sample_threshold_frac=1", "few")])
def test_the_other_tools_errors(words, problem):
    files = ["--binary", case("dwarf5")[1], "--profile", case("dwarf5")[2]]
    assert problem in xhost(*words.split(), *files, status=1).stderr
    assert list(Path().iterdir()) == []
