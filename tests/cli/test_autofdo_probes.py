"""Profiles by pseudo probe, from sections that the tests write."""
import random

import pytest

from harness import run, write, xhost
from perfdata import Binary
from probes import CALL, add_probes, body, descriptors, probe, probe_at, sentinel
from profiles import read_llvm

DESCRIBED = descriptors(f=11, g=22, h=33)
G = body("g", probe(1, 0))
F = body("f", probe(1, 0), probe(2, 20), probe(3, 4, CALL), probe(2, 16, discriminator=256),
         inlined=[(4, body("h", probe(1, -30)))])
TREES = G + F + body("f", sentinel("f.cold"), probe(5, 1))


def link(*units):
    sources = [write(f"{number}.s", "".join(
        f".type {name},%function\n{name}: .zero 64\n.size {name},64\n" for name in names))
        for number, names in enumerate(units)]
    run("gcc", "-nostdlib", "-static", "-Wl,-Ttext=0x1000,-e0", *sources, "-o", "plain")


@pytest.fixture(autouse=True)
def program():
    link(["f", "g", "f.cold"])
    assert Binary("plain")["g"] == 0x1040


def autofdo(trees, samples, *options, described=DESCRIBED, status=0):
    return xhost("autofdo", "-m", add_probes("plain", described, trees), *options,
                 write("profile.pa", samples), status=status)


def test_runs_give_each_probe_the_count_at_its_address():
    result = autofdo(TREES, "F 1000 1018 100\nF 100a 103f 7\nF 1040 1050 90\nF 1080 1088 3\n"
                            "B 1018 1040 90 0\n")
    assert result.stdout == ("f:431:100\n 1: 100\n 2: 107\n 2.256: 7\n 3: 107 g:90\n 5: 3\n"
                             " 4: h:107\n  1: 107\n  !CFGChecksum: 33\n !CFGChecksum: 11\n"
                             "g:90:90\n 1: 90\n !CFGChecksum: 22\n")


def test_an_instruction_pointer_counts_for_the_block_that_it_is_in():
    f = read_llvm(autofdo(TREES, "S 1003 5\nS 100b 30\nS 100c 40\nS 1020 9\n").stdout)["f"]
    assert f.lines == {(1, 0): 5, (2, 0): 9, (3, 0): 9, (2, 256): 0, (5, 0): 0}
    assert f.inlined[(4, 0), "h"].lines == {(1, 0): 40}


def test_a_call_that_lost_its_probe_counts_for_the_function_itself():
    trees = body("g", probe(1, 0), inlined=[(0, body("h", probe(2, 4)))])
    assert autofdo(trees, "F 1040 1050 40\n").stdout == (
        "g:40:40\n 1: 40\n !CFGChecksum: 22\nh:40:0\n 2: 40\n !CFGChecksum: 33\n")


def test_addresses_as_llvm_15_writes_them():
    trees = body("g", probe_at(1, 0x1040)) + body("f", probe(1, -0x40))
    functions = read_llvm(autofdo(trees, "F 1000 1010 20\nF 1040 1050 30\n").stdout)
    assert {name: function.head for name, function in functions.items()} == {"f": 20, "g": 30}


def test_probes_that_could_be_another_function_s_are_left_out():
    samples = "S 1000 60\nS 1040 40\n"
    result = autofdo(TREES + G, samples)
    assert list(read_llvm(result.stdout)) == ["f"] and "left out 40.0%" in result.stderr
    link(["f", "g"], ["f"])
    assert "-funique-internal-linkage-names" in autofdo(TREES, samples, status=1).stderr


def test_probes_that_no_profile_can_hold_are_counted():
    trees = body("g", probe(1, 0), probe(70_000, 1), inlined=[(2, body("unknown", probe(1, 1)))])
    result = autofdo(trees, "S 1040 40\n")
    assert result.stdout == "g:40:40\n 1: 40\n !CFGChecksum: 22\n"
    assert "left out 2 of the pseudo probes" in result.stderr


def test_hot_code_without_probes_is_an_error():
    assert "build every unit with -fpseudo" in autofdo(G, "S 1000 60\nS 1040 40\n", status=1).stderr
    assert "missing or empty" in xhost("autofdo", "--use-probes", "-m", "plain", "profile.pa",
                                       status=1).stderr


def nested(depth):
    return body("g", probe(1, 0), inlined=[(2, b"")]) * depth + G


@pytest.mark.parametrize("described, trees, problem", [
    (DESCRIBED, G[:-1], "probed: cannot read section .pseudo_probe at byte 12: it is cut short"),
    (DESCRIBED[:-1], G, ".pseudo_probe_desc at byte 53: it is cut short"),
    (b"", G, ".pseudo_probe_desc at byte 0: it is missing"),
    (descriptors(**{"a\0b": 1}), G, "holds a NUL"),
    (DESCRIBED, G[:8] + b"\xff" * 11, "more than 64 bits"),
    (DESCRIBED, body("g", probe(1 << 32, 0)), "too large"),
    (DESCRIBED, nested(1001), "more than 1000 deep")], ids=range(7))
def test_damage_is_named(described, trees, problem):
    assert problem in autofdo(trees, "S 1040 40\n", described=described, status=1).stderr


def test_the_deepest_inlining():
    assert autofdo(nested(1000), "S 1040 40\n").stdout.startswith("g:40040:40\n")


def test_random_damage_gives_a_profile_or_an_error():
    chance = random.Random(1)
    for _ in range(20):
        trees = bytearray(TREES)
        trees[chance.randrange(len(trees))] = chance.randrange(256)
        result = autofdo(bytes(trees), "F 1000 103f 50\n", status=None)
        assert read_llvm(result.stdout) if result.status == 0 else "error: autofdo" in result.stderr
