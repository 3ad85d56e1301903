import gzip

import pytest
from harness import repairs, write, xhost
from stack_files import random_stacks, refusal, saved_variants, stacks, summed

TEXT = "main;parse 3\nmain;parse;read 2\nmain 1\nmain;parse 4\n"
RIGHT = {"main": 1, "main;parse": 7, "main;parse;read": 2}


def test_figures_are_samples_and_equal_stacks_add_up():
    rows = xhost("account", "-f", "json", write("in", TEXT)).json["functions"]
    assert {row["name"]: (row["sum"], row["self"]) for row in rows} == {
        "main": (10, 1), "parse": (9, 7), "read": (2, 2)}
    assert stacks("-", stdin=gzip.compress(TEXT.encode())) == RIGHT


@pytest.mark.parametrize("text", saved_variants(TEXT) + [
    TEXT.replace("main", "  main"), TEXT.replace(" ", "\t"), TEXT.replace(" ", "; "),
    TEXT.replace("\n", ".000\n"), TEXT.replace("\nmain 1", "\n\ufeffmain 1") + "idle 0\n"])
def test_text_as_people_save_it(text):
    result = xhost("flame", "-f", "folded", "--strict", write("in", text))
    assert (result.stdout, result.stderr) == ("main 1\nmain;parse 7\nmain;parse;read 2\n", "")


@pytest.mark.parametrize("order", [list, sorted])
def test_random_stacks_over_many_reads(order):
    weighed = order(random_stacks(1, 12_000, ["a", "ab", "abc", "b c", "a" * 17, "a" * 18]))
    text = "".join(f"{';'.join(stack)} {weight}\n" for stack, weight in weighed)
    assert stacks(write("in", text)) == summed(weighed)


def test_frames_without_names_and_names_like_comments():
    assert stacks(write("in", "#7;;f 2\n 5\n#7 1\n")) == {
        "#7": 1, "#7;[unknown];f": 2, "[unknown]": 5}


def test_two_figures_are_two_metrics():
    path = write("in", "main;a 10 30\nmain;b 5 0\n")
    assert stacks(path) == {"main;a": 30}
    assert stacks("--metric", "before", path) == {"main;a": 10, "main;b": 5}
    assert stacks(write("in", "main;step 3 4\nmain 1\n")) == {"main": 1, "main;step_3": 4}


def test_decimals_are_rounded_with_a_warning():
    result = xhost("flame", "-f", "folded", write("in", "a;b 1.5\na 2.4\n"))
    assert result.stdout == "a 2\na;b 2\n" and "rounded" in result.stderr


def test_a_cut_stack_is_left_out():
    path = write("in", TEXT + "main;par")
    assert (stacks(path), repairs(path)) == (RIGHT, {"stray_bytes": 8})


@pytest.mark.parametrize("line, cause", [
    ("main;f", "ends in 'main;f'"), ("main;f -3", "ends in 'main;f -3'"),
    ("main;f 1,200", "figure such as 120"), (f"main {2**64}", "does not fit"),
    ("ma\0in 1", "NUL byte"), (";" * (1 << 20) + "f 1", "over 1048576 frames")],
    ids=lambda value: value[:12].replace("\0", ""))
def test_a_bad_line_is_named(line, cause):
    error = refusal(write("in", f"{TEXT * 20}{line}\n{TEXT}"))
    assert "line 81" in error and cause in error


def test_lines_that_end_in_cr_alone_are_refused():
    assert "CR alone" in refusal(write("in", TEXT.replace("\n", "\r")))


def test_a_line_longer_than_the_head():
    names = [f"function_{level}" for level in range(30_000)]
    rows = xhost("account", "-f", "json", write("in", ";".join(names) + " 2\n")).json["functions"]
    assert {row["name"] for row in rows} == set(names)


def test_what_needs_times_or_addresses_says_so():
    path = write("in", TEXT)
    assert "named stacks" in xhost("heatmap", path, status=1).stderr
    assert "their times" in xhost("account", "--from", "1ms", path, status=1).stderr
