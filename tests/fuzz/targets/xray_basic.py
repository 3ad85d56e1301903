"""XRay's basic logs, plain and compressed."""
import gzip

from fuzzing import CALLS, records, xray_logs
from harness import run
from traces import basic_log, random_trace

COMMANDS = CALLS


def seeds():
    made = [basic_log(records(version), version=version, order=order)
            for version, order in [(1, "<"), (2, "<"), (3, "<"), (3, ">")]]
    return [*xray_logs(0), *made, basic_log(random_trace(1, 40, damage=0.2)),
            gzip.compress(made[2], mtime=0), run("zstd", stdin=made[2]).bytes]
