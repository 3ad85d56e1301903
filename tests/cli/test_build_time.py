"""config/build-time.ini on a build folder, whose traces are written as clang would."""
from build_times import build_times
from harness import DATA


def test_the_costliest_come_first():
    tables = build_times(DATA / "chrome/build")
    assert {section: list(rows.items()) for section, rows in tables.items()} == {
        "files": [("main", 620), ("grid", 310)],
        "files-parsed": [("main", 400), ("grid", 200)],
        "files-compiled": [("main", 200), ("grid", 100)],
        "headers": [("main.h", 140), ("pair.h", 90), ("grid.h", 70)],
        "templates": [("Grid<float>::fill", 150), ("Pair<int>", 30)],
        "functions": [("main_run", 120), ("grid_run", 60)]}
