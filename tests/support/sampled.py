"""What xhost makes of a recording."""
from harness import DATA, TEST_PLUGINS, account, xhost
from perfdata import Binary

DEMO = Binary(DATA / "perf/dwarf5/demo")  # position-independent
HOT, RARE, MAIN = DEMO["hot"], DEMO["rare"], DEMO["main"]


def dump(*arguments, **options):
    return xhost("--plugin", TEST_PLUGINS / "dump_samples.so", *arguments, **options)


def lines_of(kind, result):
    return [line.split()[1:] for line in result.stdout.splitlines() if line.split()[0] == kind]


def places(*arguments, **options):
    """For each sample, its address, callers and branches as text."""
    return [" ".join(words[3:]) for words in lines_of("sample", dump(*arguments, **options))]


def ranges(kind, result):
    """Counts by (module, start, end)."""
    return {(place.split(":")[0], int(place.split(":")[1], 16), int(end, 16)): int(count)
            for place, end, count in lines_of(kind, result)}


def self_counts(*arguments, **options):
    rows = account(*arguments, key="name", **options)
    return {name: row["self"] for name, row in rows.items() if row["self"]}


def info(*arguments, **options):
    return xhost("info", "-f", "json", *arguments, **options).json


def folded(*arguments, **options):
    """The figure of each stack."""
    lines = xhost("flame", "-f", "folded", *arguments, **options).stdout.splitlines()
    return {stack: int(figure) for stack, figure in (line.rsplit(" ", 1) for line in lines)}
