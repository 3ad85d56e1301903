"""Metrics, and what a source may do beyond ABI 1.0."""
from collections import defaultdict

import pytest
from harness import TEST_PLUGINS, account, write, xhost
from traces import basic_log, events
from weighed import Sample, dump, paths, paths_of, random_samples, script

TWO = [Sample(("main", "burst"), (10, 990)), Sample(("main", "trickle"), (80, 10), count=8),
       Sample(("main", "idle"), (0, 5))]


def metrics(*arguments):
    return [(metric["name"], metric["unit"]) for metric in dump(*arguments).json["metrics"]]


@pytest.mark.parametrize("choice, expected", [
    ([], {"burst": (1, 10, 10), "trickle": (8, 80, 80)}),
    (["--metric", "samples"], {"burst": (1, 1, 1), "trickle": (8, 8, 8)}),
    (["--metric", "FAULTS"], {"burst": (1, 990, 990), "trickle": (8, 10, 10), "idle": (1, 5, 5)})])
def test_a_metric_has_its_own_samples_and_weights(choice, expected):
    found = paths(script(TWO), *choice)
    assert {path[1]: figures for path, figures in found.items() if path[1:]} == expected


def test_the_released_service_still_counts_samples():
    rows = account("--plugin-dir", TEST_PLUGINS, script(TWO), key="name")
    assert {name: (row["sum"], row["self"]) for name, row in rows.items()} == {
        "main": (9, 0), "burst": (1, 1), "trickle": (8, 8)}


@pytest.mark.parametrize("words, expected", [
    (["--metric", "faults, samples", "--metric", "cpu"], ["faults", "samples", "cpu"]),
    (["--all"], ["cpu", "faults"]), (["--all", "--metric", "faults"], ["faults", "cpu"]),
    (["--all", "--metric", "samples"], ["samples", "cpu", "faults"])])
def test_the_order_of_metrics(words, expected):
    assert [name for name, _ in metrics(script(TWO), *words)] == expected


def test_a_trace_has_time():
    trace = write("t", basic_log(events("+1 1, -1 5")))
    assert metrics(trace) == metrics(trace, "--metric", "time") == [("time", "ticks")]
    assert "its metrics are: time" in dump(trace, "--metric", "samples", status=2).stderr


def test_an_unknown_metric_is_refused_with_those_of_the_input_that_lacks_it():
    other = script(TWO, "cpu:nanoseconds heap:bytes", "other")
    stderr = dump(script(TWO), other, "--metric", "faults", status=2).stderr
    assert "other has no metric 'faults'; its metrics are: cpu, heap, samples" in stderr


def test_different_units_never_add_up():
    inputs = [script(TWO), script(TWO, "cpu:bytes faults:count", "other")]
    assert "do not add up" in dump(*inputs, "--metric", "cpu", status=1).stderr
    result = dump(*inputs)
    assert "so the metric is samples" in result.stderr
    assert paths_of(result.json["metrics"][0])[("main",)] == (18, 18, 0)


def test_two_clocks_add_up_in_any_order():
    inputs = [script(TWO), script(TWO, "clock:nanoseconds faults:count", "other")]
    assert metrics(*inputs) == metrics(*inputs[::-1]) == [("clock", "nanoseconds")]
    assert paths(*inputs)[("main",)] == (18, 180, 0)


@pytest.mark.parametrize("metric, is_uniform", [("cpu", True), ("faults", False)])
def test_equal_periods_are_noticed(metric, is_uniform):
    assert dump(script(TWO), "--metric", metric).json["metrics"][0]["uniform"] == is_uniform


@pytest.mark.parametrize("seed", range(3))
def test_weights_match_a_model_on_any_number_of_workers(seed):
    samples = random_samples(seed)
    outputs = [dump(script(samples), "--all", "--jobs", jobs).stdout for jobs in (1, 2, 7)]
    assert outputs[0] == outputs[1] == outputs[2]
    for index, metric in enumerate(dump(script(samples), "--all").json["metrics"]):
        expected = defaultdict(lambda: [0, 0, 0])
        for sample in (sample for sample in samples if sample.weights[index]):
            expected[sample.stack][2] += sample.weights[index]
            for depth in range(1, len(sample.stack) + 1):
                expected[sample.stack[:depth]][0] += sample.count
                expected[sample.stack[:depth]][1] += sample.weights[index]
        assert paths_of(metric) == {path: tuple(figures) for path, figures in expected.items()}


def test_repairs_from_all_workers_name_the_first_place():
    path = script(random_samples(0))
    write(path, path.read_text() + "bad\n" * 50)
    assert "bad lines (50, from line 302)" in dump(path, "--jobs", 5).stderr


@pytest.mark.parametrize("words", [
    ["--weight-scale", "3"], ["--plugin", "scripted", "--weight-scale=3"], ["--config", "run.ini"]])
def test_a_source_has_options(words):
    write("run.ini", "[run]\nweight-scale = 3\n")
    result = xhost("--plugin-dir", TEST_PLUGINS, "--plugin", "dump_weights", *words, script(TWO),
                   script(TWO))
    assert paths_of(result.json["metrics"][0])[("main",)] == (18, 540, 0)
    assert result.stderr.count("its weights are scaled") == 1


def test_a_source_s_options_are_checked_listed_and_printed():
    trace = write("t", basic_log(events("+1 1, -1 5")))
    assert "must be at least 1" in dump(trace, "--weight-scale", 0, status=2).stderr
    assert "--weight-scale" in xhost("--plugin-dir", TEST_PLUGINS, "--help").stdout
    assert "weight-scale = 2" in dump(trace, "--weight-scale", 2, "--print-config").stdout


@pytest.mark.parametrize("words, cause", [
    (["heatmap"], "needs code addresses"), (["dump_samples"], "needs the addresses of samples"),
    (["account", "--to", "5"], "with their times")])
def test_what_named_stacks_cannot_give_is_refused(words, cause):
    assert cause in xhost("--plugin-dir", TEST_PLUGINS, *words, script(TWO), status=1).stderr


def test_the_caption_has_the_metric_the_choices_and_the_warnings_but_no_folders():
    trace = write("secret/t", basic_log(events("+1 1, +2 3, -2 4")))
    caption = dump(trace, "--quiet", "--exclude", "x y", "--from", "2", "--by", "thread",
                   "--jobs", 1, "--no-inline").json["caption"]
    texts = [line["text"] for line in caption]
    assert texts[:2] == ["Metric: time", "Made with --by thread --from 2 --exclude x y"]
    assert any(text.startswith("Warning: t needed repairs") for text in texts)
    assert "secret" not in str(texts)


def test_a_filter_does_not_make_periods_equal():
    metric, = dump(script(TWO), "--metric", "faults", "--root", "burst").json["metrics"]
    assert not metric["uniform"]
