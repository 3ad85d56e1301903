import shutil
from pathlib import Path

import pytest
from harness import TEST_PLUGINS, write, xhost
from traces import basic_log, events, yaml_map

CLEAN = "[run]\ninput = dé jà.xray\nbinary = map\n\n[graph]\nedge-label = sum\n"


@pytest.fixture(autouse=True)
def inputs(in_scratch_folder):
    write("job/dé jà.xray", basic_log(events("+1 1, +2 2, -2 5, -1 9")))
    write("job/map", yaml_map(["outer", "a ;b"]))


def configured(text, *arguments, **options):
    return xhost("--config", write("job/run.ini", text), *arguments, **options)


def direct(*arguments):
    return xhost(*arguments, "-m", "job/map", "job/dé jà.xray").stdout


@pytest.mark.parametrize("text", [
    CLEAN, CLEAN.replace("\n", "\r\n"), "\ufeff" + CLEAN, CLEAN.replace("\n", "\n    "),
    CLEAN.replace("\n", " \t\n"), CLEAN.rstrip(), CLEAN.replace(" = ", "="),
    CLEAN.replace(" = ", ": "), CLEAN.replace("\n", " ; why\n"), CLEAN.replace("\n", "  # why\n"),
    CLEAN.replace("edge-label = sum", "EDGE_LABEL = Sum").replace("[run]", "[ Run ]"),
    CLEAN.replace("dé jà.xray", '"dé jà.xray"').replace("sum", "'sum' ; quoted"),
    "; " + "x = y " * 100 + "\n" + CLEAN, CLEAN.replace("= map", "= " + "./" * 300 + "map"),
    CLEAN.replace("= map", "= 0=map")])
def test_files_as_people_save_them(text):
    assert configured(text).stdout == direct("graph", "-e", "sum")


@pytest.mark.parametrize("text, expected", [
    (CLEAN + "edge-lable = sum\n", "run.ini:7: [graph] has no key 'edge-lable'; did you mean"),
    (CLEAN + "vertex-label = mean\n", "run.ini:7: vertex-label takes"),
    (CLEAN + "edge-label = max\n", "run.ini:7: edge-label is set twice; see line 6"),
    (CLEAN + "jobs = 2\n", "run.ini:7: 'jobs' belongs under [run]"),
    (CLEAN + "[acount]\n", "run.ini:7: there is no plugin 'acount'; did you mean account?"),
    (CLEAN + "[graph]\n", "run.ini:7: [graph] is on line 5 too"),
    (CLEAN + "[graph\n", "run.ini:7: a heading is"),
    (CLEAN + f"[graph:{'x' * 60}]\n", "run.ini:7: a heading may have at most"),
    (CLEAN + "strict\n", "run.ini:7: expected 'key = value'"),
    (CLEAN + 'focus = "a\n', "run.ini:7: the closing \" is missing"),
    (CLEAN + "focus = “a”\n", "run.ini:7: the value begins with a curly quote"),
    ("jobs = 2\n" + CLEAN, "run.ini:1: 'jobs' comes before any section"),
    (CLEAN.replace("input", "inputs"),
     "run.ini:2: [run] has no key 'inputs'; did you mean 'input'"),
    (CLEAN.replace("\n", "\r"), "run.ini:1: lines end in a lone carriage return"),
    (CLEAN.encode("utf-16"), "UTF-16")])
def test_mistakes_are_refused_before_any_trace_is_read(text, expected):
    Path("job/dé jà.xray").unlink()
    assert expected in configured(text, status=2).stderr


def test_sections_run_even_if_empty_and_paths_start_at_the_file():
    shutil.copy(TEST_PLUGINS / "count_calls.so", "job/mine.so")
    configured(CLEAN + "[run]\noutput-dir = out\n[account]\n[graph:slow]\nedge-label = max\n"
                       "[counter]\nplugin = ./mine.so\noutput = count\n")
    assert {path.name: path.read_text() for path in Path("job/out").iterdir()} == {
        "graph.dot": direct("graph", "-e", "sum"), "graph-slow.dot": direct("graph", "-e", "max"),
        "account.txt": direct("account")}
    assert Path("job/count").read_text() == "2\n"


@pytest.mark.parametrize("override", [["-e", "max"], ["graph", "-e", "max"],
                                      ["--plugin", "graph", "-e", "max"]])
def test_the_command_line_overrides_the_file(override):
    assert configured(CLEAN, *override).stdout == direct("graph", "-e", "max")


def test_inputs_on_the_command_line_replace_those_of_the_file():
    other = write("other", basic_log(events("+1 1, -1 100")))
    expected = xhost("graph", "-e", "sum", "-m", "job/map", other).stdout
    assert configured(CLEAN, other).stdout == expected


def test_a_printed_config_repeats_the_run_from_anywhere():
    shutil.copy(TEST_PLUGINS / "count_calls.so", "mine.so")
    words = ["--output-dir", "out", "-m", "0=job/map", "job/dé jà.xray", "-k", "--jobs", 2,
             "--exclude", 'a ;b|"q\\"', "--plugin", "graph", "-e", "sum", "--plugin", "graph",
             "--plugin", "account", "-f", "json", "--plugin", "./mine.so"]
    printed = xhost(*words, "--print-config").stdout
    assert not Path("out").exists()
    xhost(*words)
    Path("out").rename("direct")
    xhost("--config", write("else/where.ini", printed))
    names = sorted(path.name for path in Path("direct").iterdir())
    assert len(names) == 4
    for name in names:
        assert Path("out", name).read_bytes() == Path("direct", name).read_bytes()
    assert xhost("--config", "else/where.ini", "--print-config").stdout == printed


def test_a_no_break_space_is_named():
    config = write("pasted.ini", "[run]\nexclude =\xa0main\n")
    stderr = xhost("--config", config, status=2).stderr
    assert "pasted.ini:2: the value begins with a no-break" in stderr


@pytest.mark.parametrize("name", ["-", "/dev/stdin", "/dev/fd/0"])
def test_paths_in_a_piped_file_start_at_the_current_folder(name):
    trace = write("piped.xray", basic_log(events("+1 1, -1 2")))
    assert xhost("--config", name, stdin=b"[run]\ninput = piped.xray\n").bytes == xhost(trace).bytes


def test_a_label_on_the_command_line_finds_its_section_in_any_case():
    text = CLEAN.replace("[graph]", "[graph:Slow]")
    assert (configured(text, "--plugin", "graph:Slow", "-v", "count").stdout ==
            configured(CLEAN, "-v", "count").stdout)


def test_a_printed_value_keeps_a_no_break_space():
    words = ["flame", "--title", "\xa0a\xa0", "job/dé jà.xray"]
    assert configured(xhost(*words, "--print-config").bytes).stdout == xhost(*words).stdout


def test_a_bare_plugin_name_is_looked_for_beside_the_file():
    shutil.copy(TEST_PLUGINS / "count_calls.so", "job/mine.so")
    shutil.copy(TEST_PLUGINS / "count_calls.so", "job/graph.so")
    start = "[run]\ninput = dé jà.xray\n[counter]\nplugin = "
    assert configured(start + "mine.so").stdout == "2\n"
    assert "digraph" in configured(start + "graph.so").stdout
    shutil.move("job/mine.so", "mine.so")
    assert "no plugin 'mine.so'" in configured(start + "mine.so", status=2).stderr
