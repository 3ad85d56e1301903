"""XRay's YAML traces."""
from fuzzing import CALLS, files, records
from harness import DATA, xhost
from traces import yaml_trace

COMMANDS = CALLS + ["replay --min-duration 5 input", "convert -f perfetto input"]


def seeds():
    converted = [xhost("convert", DATA / "xray" / name).bytes
                 for name in ["fdr-typed-event/events.xray", "yaml-event-data/cust.xray"]]
    converted.append(xhost("convert", "--from", "30us", DATA / "uftrace/edge.data").bytes)
    return [text for text in files("xray/*/*.yaml") if b"records:" in text] + [
        *converted, yaml_trace(records(1)[:12]).encode()]
