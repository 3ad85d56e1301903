"""The built manual pages against the declarations, and the listing that they are made from."""
import re
import shutil
from pathlib import Path

import pytest
from harness import BUILD, ROOT, TEST_PLUGINS, run, write, xhost
from traces import basic_log, events, yaml_map

PAGES = {path.stem.removeprefix("xhost-"): path for path in (BUILD / "man").glob("xhost-*")}
OPTION = r"(?<![\w-])--([a-z][\w-]*\w)"
# Other programs' options, and patterns of options.
FOREIGN = {
    "autofdo": "gcov gcov_version out prof_sym_list profile profiler use_lbr",
    "bolt": "emit-relocs pa",
    "chrome": "chrome profiling-format",
    "cpuprofile": "cpu-prof",
    "ctf": "blocking-timeout subbuf-size trace-format",
    "diff": "fail",
    "folded": "format",
    "heatmap": "allow-stripped ba pa print-mappings",
    "order": "section-ordering-file symbol-ordering-file",
    "perf-script": "buildid-mmap header no-inline show-lost-events show-mmap-events "
                   "show-task-events",
    "speedscope": "format",
    "stack": "all-stacks",
    "trace": "no-FLAG",
    "uftrace": "buffer estimate-return",
}


def described(*words):
    return [line.split("\t") for line in xhost("--describe", *words).stdout.splitlines()]


def names(rows, *kinds):
    return {row[1] for row in rows if row[0] in kinds}


def text_of(name):
    return re.sub(r"\\f[BIR]|\\&|\\(?=-)", "", PAGES[name].read_text())


def listed_options(name):
    return set(re.findall(rf"^(?:-\w, )?{OPTION}.*\n\.RS", text_of(name), re.MULTILINE))


def options_in_help(*words):
    text = xhost(*words, "--help").stdout
    return set(re.findall(rf"^  (?:-\w, |    ){OPTION}", text, re.MULTILINE))


@pytest.fixture(scope="module")
def declared():
    """The options that each page is to list."""
    host = described()
    options = {name: names(described(name), "option") for name in names(host, "plugin", "source")}
    fleet = set(re.findall(rf'"{OPTION}"', "".join(
        re.findall(r"add_argument\(.*", (ROOT / "fleet/xhost-fleet").read_text()))))
    return options | {
        "trace": names(host, "host-option", "action"), "config": set(), "fleet": fleet}


def test_every_plugin_has_a_page_that_the_hosts_page_names(declared):
    assert set(PAGES) == set(declared)
    for name, path in PAGES.items():
        assert f"xhost-{name}({path.suffix[1:]})" in text_of("trace") or name == "trace"
        assert f"\n.SH NAME\n.P\nxhost-{name} - " in text_of(name)


def test_each_page_lists_the_declared_options(declared):
    assert {name: listed_options(name) for name in PAGES} == declared


def test_the_listing_has_the_options_of_the_help(declared):
    assert declared["graph"] == options_in_help("graph") > {"output"}
    assert declared["trace"] == options_in_help() | {"plugin"}


def test_pages_mention_only_options_and_pages_that_exist(declared):
    unknown = set()
    for name in PAGES:
        text = text_of(name)
        references = set(re.findall(r"\bxhost(?:-([a-z-]+))?\(\d\)", text))
        unknown |= {(name, f"xhost-{other}") for other in references - set(PAGES)}
        assert not re.search("@[A-Z-]+@", text)
        # A page may show how its plugin is used with another.
        others = set(re.findall(r"(?:xhost|--plugin) ([a-z-]+)", text)) & set(declared)
        known = set(FOREIGN.get(name, "").split()).union(
            *(declared[page] for page in {name, "trace", *others}))
        known |= {f"no-{option}" for option in known}
        unknown |= {(name, option) for option in set(re.findall(OPTION, text)) - known}
    assert not unknown


def test_declarations_stay_text_in_a_page():
    stand_in = write("xhost", "#!/bin/sh\ncat rows\n")
    stand_in.chmod(0o755)
    write("rows", "option\ta_b\t- n * p in _x_ & \\d\tA\tchoice\t*|m_d=x\t*\trequired\t\n")
    run(ROOT / "docs/man/build", "scdoc", write("in.scd", "x(1)\n\n@OPTIONS@\n"), "x.1", "./xhost")
    text = re.sub(r"\\f[BIR]|\\&|\\(?=-)", "", Path("x.1").read_text())
    assert "-A, --a_b WORD\n" in text
    assert "- n * p in _x_ & \\\\d. One of: *, m_d or x. Default: *. Required.\n" in text


def test_the_example_of_a_config_file_runs():
    write("app.xray", basic_log(events("+1 1, -1 9")))
    write("app", yaml_map(["main"]))
    example = (ROOT / "docs/man/config.scd").read_text().split("```")[1]
    xhost("--config", write("run.ini", example))
    assert {path.name for path in Path("out").iterdir()} == {
        "account.csv", "graph.dot", "graph-slow.dot"}


def test_describing_follows_the_words_to_the_last_plugin(declared):
    shutil.copy(TEST_PLUGINS / "count_calls.so", write("mine/count_calls.so", ""))
    rows = described("-m", "graph", "--plugin-dir", "mine",
                     "--plugin", "graph", "--plugin", "tree:b")
    assert names(rows, "option") == declared["tree"]
    assert len(names(rows, "plugin") - set(declared)) == 1
    assert ["option", "output", "o", "path", "FILE", "", "", ""] in [
        row[:2] + row[3:] for row in rows]


@pytest.mark.parametrize("words", [[], ["--print-config"], ["--help"], ["--config", "missing.ini"],
                                   ["--check-plugin", "account"]])
def test_describing_runs_nothing(words):
    trace = write("t.xray", basic_log(events("+1 1, -1 9")))
    assert described("account", "-o", "out", trace, *words) == described("account")
    assert not Path("out").exists()


def test_describing_is_asked_for_first():
    assert "first word" in xhost("graph", "--describe", status=2).stderr


def test_the_packages_have_the_programs_version():
    version = xhost("--version").stdout.split()[1]
    assert f"xhost-trace ({version})" in (ROOT / "packaging/debian/changelog").read_text()
    assert re.search(r"^Version: +(.*)", (ROOT / "packaging/xhost-trace.spec").read_text(),
                     re.MULTILINE)[1] == version
