"""The stored summaries are never made again: they stand for what users have kept. Beside each
lies what the build that wrote it printed for it."""
import json

import pytest

from harness import DATA, account, xhost

STORED = DATA / "summary"


def known_part(result, known):
    """`result` without the keys that were added since `known` was printed."""
    if isinstance(known, dict):
        return {key: known_part(result[key], value) for key, value in known.items()}
    if isinstance(known, list) and len(result) == len(known):
        return [known_part(*pair) for pair in zip(result, known)]
    return result


@pytest.mark.parametrize("name", sorted(path.stem for path in STORED.glob("*.xsum")))
@pytest.mark.parametrize("is_merged", [False, True])
def test_a_stored_summary_gives_the_same_figures(name, is_merged):
    stored = STORED / f"{name}.xsum"
    if is_merged:
        xhost("summary", "-o", "again.xsum", stored)
    for command, known in json.loads((STORED / f"{name}.json").read_text()).items():
        result = xhost(*command.split(), "again.xsum" if is_merged else stored)
        assert known_part(result.json if "json" in command else result.stdout, known) == known


@pytest.mark.parametrize("options", [[], ["--per-thread"]])
def test_version_1_gains_the_figures_of_open_calls(options):
    stored, trace = (xhost("account", "-f", "json", *options, path).json["open"]
                     for path in (STORED / "version-1-open.xsum", STORED / "open.json.in"))
    assert stored == trace
    assert [(row["sum"], row["outermost"], row["self"]) for row in stored] == [
        (1950_000, 1000_000, 890_000)]


def test_version_1_has_samples_as_its_only_metric():
    stored = STORED / "version-1-samples.xsum"
    assert all(row["weight"] == row["sum"] > 0 for row in account(stored).values())
    assert "its metrics are: samples" in xhost("--metric", "cycles", stored, status=2).stderr
