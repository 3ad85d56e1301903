"""XRay traces whose functions are written by name."""
from harness import write
from traces import GIGAHERTZ, Record, basic_log, yaml_map, ENTRY, EXIT


class Program:
    """Hands out ids as names are first used, and writes the map that goes with them."""

    def __init__(self, *names):
        self.ids = {}
        for name in names:
            self.id(name)

    def id(self, name):
        return self.ids.setdefault(name, len(self.ids) + 1)

    def events(self, table, thread=1, process=1):
        """Records from a table such as "+main 0, +f 10, -f 20, -main 30"."""
        return [Record(ENTRY if what[0] == "+" else EXIT, self.id(what[1:]), int(time), thread,
                       process) for what, time in map(str.split, table.split(","))]

    def calls(self, calls, thread=1):
        """Records of calls that follow each other. A call is (name, self time, callee...)."""
        records = []

        def add(time, name, self_time, *callees):
            records.append(Record(ENTRY, self.id(name), time, thread))
            time += self_time
            for callee in callees:
                time = add(time, *callee)
            records.append(Record(EXIT, self.id(name), time, thread))
            return time

        time = 1000
        for call in calls:
            time = add(time, *call)
        return records

    def map(self, path="map.yaml"):
        return write(path, yaml_map(self.ids))

    def save(self, records, frequency=GIGAHERTZ):
        """The arguments that give xhost this trace and its names."""
        return "-m", self.map(), write("trace.xray", basic_log(records, frequency))


def from_table(table, **options):
    program = Program()
    return program.save(program.events(table), **options)


def from_calls(calls):
    program = Program()
    return program.save(program.calls(calls))


def recursion(depth):
    """The records of function 1 calling itself, with a tick between any two."""
    return [Record(ENTRY if time < depth else EXIT, 1, time) for time in range(2 * depth)]


def request(cost, rehashes=False):
    """A call like handle_request in server.c. `cost(name, usual ticks)` gives each self time."""
    def call(name, ticks, *callees):
        return (name, cost(name, ticks), *callees)

    return call("handle_request", 300,
                call("parse", 1000, call("copy_buf", 1000), call("checksum", 3000)),
                call("cache_lookup", 1000, *([call("rehash", 300_000)] if rehashes else [])),
                call("render", 1000, call("render", 1000), call("copy_buf", 1000)))
