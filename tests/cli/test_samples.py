"""The accountant for samples: trees, stats, ranges and filters."""
import random
from collections import Counter

import pytest

from harness import DATA, account, xhost
from named import from_table
from perfdata import KERNEL, OUTSIDE, Binary, Recording, branch_stacks
from sampled import DEMO, HOT, MAIN, RARE, dump, ranges, self_counts


@pytest.fixture
def calls():
    """Five samples, a microsecond apart."""
    recording = Recording(chains=True)
    process = recording.start(DEMO)
    process.sample(HOT, [MAIN + 1])
    process.sample(HOT + 1, [RARE + 1, MAIN + 1])
    process.sample(RARE, [HOT + 1, RARE + 1, HOT + 1, MAIN + 1], thread=101)
    process.sample(MAIN)
    process.sample(HOT, thread=101)
    return recording.write()


def totals(*arguments):
    rows = account(*arguments, key="name")
    return {name: (row["sum"], row["self"]) for name, row in rows.items()}


def test_a_sample_counts_once_in_each_of_its_functions(calls):
    assert totals(calls) == {"main": (4, 1), "hot": (4, 3), "rare": (2, 1)}
    assert totals(calls, calls) == {"main": (8, 2), "hot": (8, 6), "rare": (4, 2)}
    assert account(calls, key="name")["hot"].get("median") is None


@pytest.mark.parametrize("options, wanted, addresses", [
    (["--thread", "101"], {"main": (1, 0), "hot": (2, 1), "rare": (1, 1)}, {RARE: 1, HOT: 1}),
    (["--from", "1us", "--to", "1us"], {"main": (1, 0), "rare": (1, 0), "hot": (1, 1)},
     {HOT + 1: 1}),
    (["--exclude", "hot"], {"main": (4, 2), "rare": (2, 2)}, {RARE: 1, MAIN: 1}),
    (["--include", "hot"], {"hot": (4, 4)}, {HOT: 2, HOT + 1: 1}),
    (["--root", "rare"], {"rare": (2, 1), "hot": (2, 1)}, {HOT + 1: 1, RARE: 1}),
])
def test_filters(calls, options, wanted, addresses):
    assert totals(*options, calls) == wanted
    found = ranges("address", dump(*options, calls))
    assert {start: count for (_, start, _), count in found.items()} == addresses


def test_a_call_at_the_very_end_of_a_function_is_that_functions():
    recording = Recording(chains=True)
    recording.start(DEMO).sample(MAIN, [DEMO.functions["hot"].end])
    assert totals(recording.write()) == {"hot": (1, 0), "main": (1, 1)}


def test_the_longest_chain_and_stack_that_a_record_holds():
    recording = Recording(chains=True, branches=True)
    process = recording.start(DEMO)
    for _ in range(5):
        process.sample(HOT, [RARE + 1] * 8180)
        process.sample(HOT, branches=[(HOT + 4, HOT)] * 2727)
    assert self_counts(recording.write()) == {"hot": 10}
    assert ranges("run", dump(recording.write())) == {("demo", HOT, HOT + 4): 5 * 2726}


def test_thread_trees_equal_a_model():
    chance = random.Random(1)
    recording = Recording(chains=True)
    process = recording.start(DEMO)
    passed, ended = Counter(), Counter()
    for _ in range(6000):
        thread = chance.randint(100, 102)
        path = tuple(chance.choices(["main", "hot", "rare"], k=chance.randint(1, 5)))
        process.sample(DEMO[path[-1]], [DEMO[name] + 1 for name in path[-2::-1]], thread=thread)
        passed.update((thread, *path[:depth + 1]) for depth in range(len(path)))
        ended[(thread, *path)] += 1
    paths, found = {}, {}
    for node in xhost("tree", "-f", "json", recording.write()).json["nodes"]:
        paths[node["id"]] = (*paths.get(node["parent"], [node["thread"]]), node["name"])
        found[paths[node["id"]]] = (node["count"], node["sum"], node["self"])
    assert found == {path: (count, count, ended[path]) for path, count in passed.items()}


@pytest.mark.parametrize("jobs", [1, 3])
def test_ranges_equal_a_model(jobs):
    recording = Recording(branches=True)
    process = recording.start(DEMO)
    wanted = {"run": Counter(), "branch": Counter(), "end": Counter()}
    chance = random.Random(2)
    for stack in branch_stacks(DEMO, seed=2, count=2500):
        stack = chance.sample(stack, len(stack)) if chance.random() < 0.2 else stack
        process.sample(stack[0][1], branches=stack)
        wanted["end"].update([(stack[0][1],) * 2, (stack[-1][0],) * 2])
        wanted["branch"][stack[0]] += 1
        for (end, _), (source, start) in zip(stack, stack[1:]):
            if 0 <= end - start <= 1 << 20:
                wanted["run"][start, end] += 1
                wanted["branch"][source, start] += 1
    result = dump("--jobs", jobs, recording.write())
    for kind, counts in wanted.items():
        found = ranges(kind, result)
        inside = {key[1:]: count for key, count in found.items() if key[0] == "demo"}
        assert inside == {key: count for key, count in counts.items() if max(key) < OUTSIDE}
        assert list(inside) == sorted(inside) and len(inside) > 5


def test_an_interrupt_does_not_split_a_run():
    recording = Recording(branches=True)
    process = recording.start(DEMO)
    process.sample(HOT, branches=[(HOT + 9, HOT), (KERNEL + 0x30, HOT + 5),
                                  (KERNEL + 8, KERNEL + 0x20), (HOT + 5, KERNEL), (RARE, HOT + 1)])
    result = dump(recording.write())
    assert ranges("run", result) == {("demo", HOT + 1, HOT + 9): 1,
                                     ("[kernel]!", KERNEL, KERNEL + 8): 1,
                                     ("[kernel]!", KERNEL + 0x20, KERNEL + 0x30): 1}
    assert ranges("end", result) == {("demo", HOT, HOT): 1, ("demo", RARE, RARE): 1}


def test_the_longest_run():
    recording = Recording(branches=True)
    process = recording.start(DEMO)
    process.map("/missing/big", OUTSIDE, 1 << 22, 0)
    for length in 1 << 20, (1 << 20) + 1:
        process.sample(HOT, branches=[(OUTSIDE + length, HOT), (HOT, OUTSIDE)])
    assert ranges("run", dump(recording.write())) == {("big+", 0, 1 << 20): 1}


def test_traced_functions_are_ranges_weighted_by_their_calls():
    arguments = from_table("+main 0, +f 10, -f 20, +f 30, -f 40")  # main is still open
    assert ranges("function", dump(*arguments)) == {("map.yaml", 0x1000, 0x1000): 1,
                                                    ("map.yaml", 0x2000, 0x2000): 2}
    folder = DATA / "xray/exception"
    arguments = "-m", folder / "exc.elf", folder / "exc.xray"
    functions = Binary(folder / "exc.elf").functions
    assert ranges("function", dump(*arguments)) == {
        ("exc.elf", functions[name].address, functions[name].end - 1): row["count"]
        for name, row in account("--no-demangle", *arguments, key="name").items()}
