"""Call trees in a form that does not depend on the input's format."""
from harness import xhost


def _paths(*arguments):
    paths = {None: ()}
    for node in xhost("tree", "-f", "json", *arguments).json["nodes"]:
        paths[node["id"]] = paths[node["parent"]] + (node["name"],)
        yield ";".join(paths[node["id"]]), node


def thread_trees(*arguments):
    """A sorted row for each node."""
    keys = ["count", "sum", "self", "min", "max"]
    return sorted((node["thread"], path, *map(node.get, keys)) for path, node in _paths(*arguments))


def merged_tree(*arguments):
    """Calls, total and self time by path, as in "main;parse"."""
    tree = {}
    for path, node in _paths(*arguments):
        known = tree.get(path, (0, 0, 0))
        tree[path] = tuple(map(sum, zip(known, (node["count"], node["sum"], node["self"]))))
    return tree


def call_counts(*arguments):
    """By function, with the calls that never returned."""
    counts = {}
    for _, node in _paths(*arguments):
        counts[node["name"]] = counts.get(node["name"], 0) + node["count"]
    return counts


def server_calls(requests, workers):
    """What tests/programs/server.c calls of its own, with fewer than 1000 requests."""
    handled = requests * workers
    return {"main": 1, "worker": workers, "log_flush": workers, "handle_request": handled,
            "parse": handled, "checksum": handled, "cache_lookup": handled, "render": 3 * handled,
            "copy_buf": 2 * handled + workers}


def recorded_values(trace):
    """The text of the arguments and results in a trace, as (phase, function, text)."""
    events = xhost("convert", "-f", "chrome", trace).json["traceEvents"]
    return [(event["ph"], event["name"], event["args"]["data"]) for event in events
            if event["ph"] in "BE" and "data" in event.get("args", {})]
