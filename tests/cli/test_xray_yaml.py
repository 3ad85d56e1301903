"""Reading YAML traces."""
import json
import textwrap

import pytest
import yaml
from converted import parse_yaml, read_items
from fdr import Event
from harness import DATA, account, repairs, write, xhost
from traces import ENTRY_WITH_ARGUMENTS, EXIT, Record, events, random_trace, yaml_map, yaml_trace

RECORDS = [Record(ENTRY_WITH_ARGUMENTS, 1, 100, 5, 6, 2, (7, 2**64 - 1)),
           Record(EXIT, 1, 130, 5, 6)]
CLEAN = yaml_trace(RECORDS, frequency=2000)
FORMS = {
    "clean": CLEAN,
    "any version": CLEAN.replace("version: 1", "version: 77"),
    "wrapped": CLEAN.replace(", ", ",\n      "),
    "block": yaml.dump(parse_yaml(CLEAN)),
    "all flow": yaml.dump(parse_yaml(CLEAN), default_flow_style=True),
    "quoted keys": json.dumps(parse_yaml(CLEAN)),
    "header last": yaml.dump(dict(reversed(parse_yaml(CLEAN).items())), sort_keys=False),
    "comments": "# RUN: xhost %s\n\n" + CLEAN.replace("\n", "  # note\n\n"),
    "windows": "\ufeff" + CLEAN.replace("\n", "\r\n"),
    "indented": textwrap.indent(CLEAN, "    "),
    "no markers": CLEAN.replace("---\n", "").replace("\n...\n", ""),
    "empty documents": "---\n# none\n" + CLEAN + "---\n...\n---\n",
    "upper case": CLEAN.upper(),
    "other spellings": CLEAN.replace("100", "0x64").replace("130", "0202").replace("true", "yes"),
}


@pytest.mark.parametrize("form", FORMS)
def test_forms_of_one_trace(form):
    text = FORMS[form].encode()
    assert read_items(write("trace", text)) == RECORDS
    assert xhost("account", "-f", "json", "-", stdin=text).json["frequency"] == 2000


def trace_of(*records):
    return write("trace", yaml_trace([]).replace("...\n", "".join(f"  - {r}\n" for r in records)))


def test_function_is_a_name_unless_it_is_the_id():
    names = {1: "'1'", 2: "'#2'", 3: "'f(int)'", 4: "'9'", 5: "''", 6: "_Z1gv", 7: "'f(int)'"}
    trace = trace_of(*(f"{{ func-id: {id}, function: {name}, kind: function-{kind}, tsc: 1 }}"
                       for id, name in names.items() for kind in ("enter", "exit")))
    assert {id: row["name"] for id, row in account(trace).items()} == {
        1: "#1", 2: "#2", 3: "f(int)", 4: "9", 5: "#5", 6: "g()", 7: "f(int)"}


def test_events():
    trace = trace_of('{ type: 0, func-id: 3, kind: custom-event, tsc: 1, data: "a\\0\\xE9" }',
                     '{ type: 9, kind: typed-event, tsc: 2, data: !!binary "eP95 eg==" }',
                     "{ type: 9, kind: custom-event, tsc: 3 }")
    assert read_items(trace) == [Event("a\0é".encode(), 1, None, 0, 0),
                                 Event(b"x\xffyz", 2, 9, 0, 0), Event(b"", 3, None, 0, 0)]


@pytest.mark.parametrize("record, cause", [
    ("{ kind: function-enter, tsc: 1, colour: red }", "unknown key 'colour'"),
    ("{ kind: function-entry, tsc: 1 }", "unknown kind 'function-entry'"),
    ("{ kind: function-enter }", "no 'tsc'"),
    ("{ tsc: 1 }", "no 'kind'"),
    ("{ kind: function-enter, tsc: 1, tsc: 2 }", "'tsc' is repeated"),
    ("{ kind: function-enter, tsc: 1.5 }", "tsc must be a number"),
    ("{ kind: function-enter, tsc: 18446744073709551616 }", "tsc must be a number"),
    ("{ kind: function-enter, tsc: 1, args: 5 }", "a list of numbers"),
    ("{ kind: custom-event, tsc: 1, data: !!binary '?' }", "not base64"),
    ("{ kind: custom-event, tsc: 1, data: [] }", "data must be text"),
    ("{ kind: function-enter, tsc: 1 ]", "invalid YAML"),
    ("{ kind: function-enter, tsc: 1, values: [ 5 ] }", "a map with 'type' and 'value'"),
    ("{ kind: function-enter, tsc: 1, values: [ { value: 5 } ] }", "needs both"),
    ("{ values: [ { type: unsigned, value: -5 } ] }", "'-5' is no value of the type unsigned"),
    ("*alias", "expected a record"),
    ("{ args: " + "[" * 100_000, "an argument must be a number"),
    ("{ function: " + "f" * (2**20 + 1) + " }", "limit"),
], ids=lambda value: value[:40])
def test_errors_name_the_line_and_the_cause(record, cause):
    trace = trace_of("{ kind: function-enter, tsc: 1 }", record)
    message = xhost("account", trace, status=1).stderr
    assert "trace: line 10: " in message and cause in message


def test_error_in_the_header():
    trace = write("trace", CLEAN.replace("2000", "fast"))
    assert "trace: line 7: cycle-frequency" in xhost("account", trace, status=1).stderr


def test_two_documents_are_not_half_read():
    assert "second YAML document" in xhost("account", write("two", CLEAN * 2), status=1).stderr


def test_a_repair_names_its_line():
    trace = write("trace", yaml_trace(events("+1 1, -2 2, -1 3")))
    assert "line 10" in xhost("account", "--strict", trace, status=1).stderr


@pytest.mark.parametrize("text", ['{"header": {"title": "x"}, "rows": []}', "name: x\nheader: y\n"])
def test_other_text_is_not_claimed(text):
    assert "line" not in xhost("account", write("other", text), status=1).stderr


def test_a_map_belongs_after_m():
    assert "with -m" in xhost("account", write("map", yaml_map(["f"])), status=1).stderr


def test_a_byte_that_is_no_text_is_placed_by_offset_and_by_no_other_line():
    text = yaml_trace(random_trace(1, 2000)).encode()
    error = xhost(write("t.yaml", text[:90_000] + b"\xff" + text[90_000:]), status=1).stderr
    assert "(byte 90000)" in error and "line" not in error


@pytest.mark.parametrize("case, expected", [("yaml-last-marker", {}),
                                            ("yaml-cut", {"cut_files": 1})])
def test_cases(case, expected):
    trace = DATA / "yaml" / case / "trace.yaml"
    assert [(row["count"], row["sum"]) for row in account(trace).values()] == [(1, 8000)]
    assert repairs(trace) == expected


def test_a_cut_at_any_byte_keeps_the_whole_records():
    whole = CLEAN.replace("...\n", "")
    rest = "  - { function: 'é}', args: [ 1 ], kind: function-enter, tsc: 200 }\n...".encode()
    for size in range(len(rest)):
        found = xhost("info", "-f", "json", write("trace", whole.encode() + rest[:size])).json
        has_third = b" 200 }" in rest[:size]
        is_cut = rest[:size].strip() and not rest[:size].rstrip().endswith(b" }")
        assert found["records"] == 2 + has_third, rest[:size]
        assert ("cut_files" in found["repairs"]) == bool(is_cut), rest[:size]


def test_a_fault_in_the_last_record_is_no_cut():
    text = CLEAN.replace("...\n", "  - { kind: function-enter, tsc: 1, colour: red }")
    assert "unknown key 'colour'" in xhost("account", write("trace", text), status=1).stderr


@pytest.mark.parametrize("text", ['[1], "x": [2', "{a: 1}", "[NaN]", "[1,]", '[\\"\\\\e\\"]',
                                  "[1,\\n2]", "[" * 1000 + "]" * 1000])
def test_a_json_value_that_is_none_stays_text(text):
    quoted = json.dumps(text) if "\\" not in text else f'"{text}"'
    trace = trace_of(f"{{ kind: function-enter, tsc: 1, func-id: 1, "
                     f"values: [ {{ type: json, value: {quoted} }} ] }}")
    assert xhost("calls", "-f", "jsonl", trace).json["arguments"] == {"0": json.loads(quoted)}
