"""XRay's flight data recorder logs."""
from fdr import fdr_log, random_items
from fuzzing import CALLS, xray_logs

COMMANDS = CALLS


def seeds():
    return xray_logs(1) + [
        fdr_log(random_items(version, version, 30), version=version, order=order, per_buffer=12,
                rotate=version % 2) for version in range(1, 6) for order in "<>"]
