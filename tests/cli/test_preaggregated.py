"""BOLT's pre-aggregated text."""
import pytest

from harness import write, xhost
from sampled import DEMO, HOT, RARE, dump, info, ranges, self_counts

PROFILE = f"""E cycles
S {HOT:x} 5
S {DEMO.build_id}:{HOT:x} 2
S X:{HOT:x} 3
S 0123abcd:40 4
B {RARE:x} {HOT:x} 7 1
F 10 20 100
f 10 20 10
r 10 20 1
F 20 10 9
T {RARE:x} {HOT:x} {HOT + 4:x} 20
R X:0 {HOT:x} {HOT + 4:x} 30 2
T 30 40 ffffffffffffffff 8
T -1 50 60 6
"""


def read(text, *options, **more):
    return dump("-m", DEMO.path, *options, write("profile.pa", text), **more)


def test_every_kind_of_line():
    result = read(PROFILE)
    assert ranges("address", result) == {("demo", HOT, HOT): 7, ("-", HOT, HOT): 3,
                                         ("0123abcd", 0x40, 0x40): 4}
    assert ranges("run", result) == {("demo", 0x10, 0x20): 111, ("demo", HOT, HOT + 4): 50,
                                     ("demo", 0x50, 0x60): 6}
    assert ranges("branch", result) == {("demo", RARE, HOT): 27, ("demo", 0x30, 0x40): 8}
    facts = info("profile.pa")
    assert (facts["format"], facts["samples"]) == ("bolt-preaggregated", 14)


@pytest.mark.parametrize("retype", [
    lambda text: text.replace("\n", "\r\n"),
    lambda text: text.replace("\n", "\r"),
    lambda text: "\ufeff" + text,
    lambda text: text.rstrip(),
    lambda text: "# made by a script\n\n" + text.replace("\n", " # why\n\n\t").replace(" ", "  "),
    lambda text: text.replace("F 10 20", "F 0x10 0X20"),
    str.upper, str.lower])
def test_text_as_people_save_it(retype):
    assert read(retype(PROFILE)).stdout == read(PROFILE).stdout


def test_lines_across_reads_add_up():
    text = f"S {HOT:x} 1\nS {RARE:x} 20\n" * 20000
    assert self_counts("-m", DEMO.path, "-", stdin=text.encode()) == {"hot": 20000, "rare": 400000}


@pytest.mark.parametrize("line, cause", [
    ("S 10", "'S ADDRESS COUNT'"), ("S 10 a", "decimal"), ("S 10 -1", "decimal"),
    ("S 10 1 1", "'S ADDRESS COUNT'"), (f"S 10 {1 << 64}", "decimal"), ("F 1g 20 1", "hex"),
    ("S lib.so:10 1", "hex"), ("Q 10 1", "starts with E, S"), ("S 1\0 1", "hex"),
    ("#" * 70000, "longer than")], ids=lambda text: text[:20])
def test_a_bad_line_is_named(line, cause):
    for text, place in [(f"S 1 1\n\n{line}\nS 1 1\n", "line 3"), (f"E x\n{line}", "line 2")]:
        result = read(text, status=1)
        assert "profile.pa" in result.stderr and place in result.stderr and cause in result.stderr


def test_a_profile_without_counts_is_an_error():
    assert "counts no samples" in read("E cycles\nS 10 0\n", status=1).stderr


def test_events_are_never_added_silently():
    path = write("two.pa", f"E cycles\nS {HOT:x} 1\nE misses\nS {HOT:x} 2\nE cycles\nS {HOT:x} 4\n")
    for options, count, words in [([], 5, "cycles, misses; choose with --event"),
                                  (["--event", "misses"], 2, ""),
                                  (["--event", "misses,cycles"], 7, "adding up")]:
        assert self_counts("-m", DEMO.path, *options, path) == {"hot": count}
        assert words in xhost("account", *options, path).stderr
        assert info(*options, path)["samples"] == 7
    assert "names cycles, misses" in xhost("account", "--event", "miss", path, status=1).stderr
