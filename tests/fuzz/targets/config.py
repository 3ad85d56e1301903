"""Config files."""
from harness import ROOT, xhost

# Running a config file would load the code and write the files that it names.
COMMANDS = ["read the config file"]


def seeds():
    return [path.read_bytes() for path in sorted(ROOT.glob("config/*.ini"))] + [
        xhost("account", "--print-config", "--from", "1ms", "--include", "a|b", "calls.xray").bytes]
