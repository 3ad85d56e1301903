"""--by and --where."""
import json
import random
from collections import Counter, defaultdict

import pytest
from harness import DATA, account, write, xhost
from traces import (ENTRY, ENTRY_WITH_ARGUMENTS, basic_log, events, expected_calls, random_trace,
                    yaml_map)
from weighed import Sample, dump, paths, random_samples, script

SAMPLES = [Sample(("main", "f"), (1, 0), tenant="x"), Sample(("main", "f", "g"), (20, 0), cpu=1),
           Sample(("main", "g"), (300, 0), thread=2, tenant="y")]


def with_arguments(records, values):
    """Gives entries the argument that `values` has for their time."""
    return [r._replace(kind=ENTRY_WITH_ARGUMENTS, arguments=(values[r.time],))
            if r.kind == ENTRY and r.time in values else r for r in records]


def requests():
    records = events("+1 0, +2 10, +3 12, -3 15, -2 20, +2 30, -2 60, +2 70, +3 71, -3 72, -2 75,"
                     "-1 100")
    return ["-m", write("map", yaml_map(["main", "serve", "query"])),
            write("t", basic_log(with_arguments(records, {10: 7, 30: 4096, 70: 7})))]


def selves(*arguments):
    return {"/".join(path): self for path, (_, _, self) in paths(*arguments).items()}


@pytest.mark.parametrize("words, expected", [
    (["--by", "function,arg.0"],
     {"main": 55, "main/serve [arg.0=7]": 11, "main/serve [arg.0=7]/query": 4,
      "main/serve [arg.0=4096]": 30}),
    (["--by", "arg.0"], {"[no arg.0]": 55, "[no arg.0]/arg.0=7": 15, "[no arg.0]/arg.0=4096": 30}),
    (["--by", " Process ", "--by", "thread"], {"process 1": 0, "process 1/thread 1": 100}),
    (["--by", "input,function", "--exclude", "main|query"], {"t": 0, "t/serve": 45}),
    (["--where", "arg.0=7"], {"serve": 11, "serve/query": 4}),
    (["--where", "arg.0 != 7"], {"serve": 30}), (["--where", "arg.0>=0x1000"], {"serve": 30}),
    (["--where", "arg.0<8", "--where", "function~^se", "--include", "query"], {"query": 4}),
    (["--where", "function=query", "--by", "module"], {"map": 4})])
def test_calls(words, expected):
    assert selves(*requests(), *words) == expected


@pytest.mark.parametrize("words, expected", [
    (["--by", "cpu,thread"], {"cpu 0": 0, "cpu 0/thread 1": 1, "cpu 0/thread 2": 300, "cpu 1": 0,
                              "cpu 1/thread 1": 20}),
    (["--by", "arg.tenant"], {"tenant=x": 1, "tenant=y": 300, "[no arg.tenant]": 20}),
    (["--where", "function=f"], {"main": 0, "main/f": 1}),
    (["--where", "arg.tenant!=x", "--root", "f"], {"f": 0, "f/g": 20}),
    (["--where", "thread=1:2", "--where", "cpu<1"], {"main": 0, "main/g": 300})])
def test_samples(words, expected):
    assert selves(script(SAMPLES), *words) == expected


def test_a_thread_that_moves_is_cut_there():
    records = events("+1 0, +2 10, -2 30, -1 100")
    moved = records[:2] + [record._replace(cpu=1) for record in records[2:]]
    assert selves(write("t", basic_log(moved)), "--by", "cpu") == {"cpu 0": 30, "cpu 1": 70}


def test_threads_and_processes_have_their_last_names():
    found = selves("--by", "process,thread", "-m", DATA / "perf/fork/demo",
                   DATA / "perf/fork/perf.data")
    assert len(found) == 6 and all(path.endswith(" (demo)") for path in found)


@pytest.mark.parametrize("seed", range(3))
def test_percentiles_by_argument_match_a_model(seed):
    chance = random.Random(seed)
    records = random_trace(seed, 20000, damage=0.002)
    values = {record.time: chance.randint(1, 3) for record in records if chance.random() < 0.8}
    durations = defaultdict(list)
    for call in expected_calls(records):
        suffix = f" [arg.0={values[call.start]}]" if call.start in values else ""
        if call.ending != "open":
            durations[f"#{call.path[-1]}{suffix}"].append(call.duration)
    rows = account(write("t", basic_log(with_arguments(records, values))), "--by", "function,arg.0",
                   "--jobs", seed + 1, key="name")
    assert {name: (row["count"], row["p90"]) for name, row in rows.items()} == {
        name: (len(all), sorted(all)[len(all) * 9 // 10]) for name, all in durations.items()}


@pytest.mark.parametrize("keys", ["thread", "cpu,function", "arg.tenant", "process,module",
                                  "input,function,arg.tenant"])
def test_no_grouping_loses_weight(keys):
    samples = random_samples(5)
    assert sum(selves(script(samples), "--by", keys).values()) == sum(s.weights[0] for s in samples)


def test_a_condition_and_its_opposite_split_the_samples():
    path = script(random_samples(6))
    for wanted, opposite in [("arg.tenant=x", "arg.tenant!=x"), ("function~[ab]", "function!~[ab]"),
                             ("thread<2", "thread>=2")]:
        parts = [Counter(selves(path, "--where", condition)) for condition in (wanted, opposite)]
        assert all(parts) and parts[0] + parts[1] == +Counter(selves(path))


@pytest.mark.parametrize("words, cause", [
    (["--by", "library"], "has no key 'library'; its keys are: input, process, command, thread,"),
    (["--by", "function,"], "has no key ''"), (["--where", "arg.0"], "takes KEY=VALUE"),
    (["--where", "arg.0>big"], "take a number"), (["--where", "function~("], "no regular exp"),
    (["--by", "arg.size"], "has arg.size; they have arg.0"),
    (["--by", ",".join(f"arg.{n}" for n in range(17))], "at most 16")])
def test_bad_keys(words, cause):
    result = dump(*requests(), *words, status=2)
    assert cause in result.stderr and not result.stdout


def test_a_key_that_the_input_lacks_is_refused():
    stderr = xhost("--by", "arg.0", DATA / "perf/fork/perf.data", status=2).stderr
    assert "has no key 'arg.0'" in stderr and "arg.NAME" not in stderr


@pytest.mark.parametrize("words, warning", [
    (["--where", "arg.0=1"], "--where keeps nothing"), (["--by", "function,line"], "as from -g")])
def test_what_has_no_effect_is_pointed_out(words, warning):
    assert warning in dump(*requests(), *words).stderr


def test_inputs_that_share_a_process_id_keep_their_own_names():
    inputs = [write(f"{name}.json", json.dumps([
        {"ph": "M", "pid": 1, "tid": 1, "name": "process_name", "args": {"name": name}},
        {"ph": "X", "pid": 1, "tid": 1, "name": f"in_{name}", "ts": 0, "dur": 1}]))
        for name in ("ant", "bee")]
    assert set(selves(*inputs, "--where", "process=bee")) == {"in_bee"}
    assert set(selves(*inputs, "--by", "command,function")) == {
        "ant", "ant/in_ant", "bee", "bee/in_bee"}
