"""BOLT's pre-aggregated profiles."""
from fuzzing import files
from perfdata import Binary

COMMANDS = [
    "info input",
    "heatmap -m demo input",
    "heatmap -f svg -m demo input",
    "cdf -m demo input",
    "autofdo -m demo input",
    "autofdo -f gcc -m demo input",
]


def seeds():
    at = Binary("demo")["main"]
    return [*files("perf/*/*.pa"), f"E cycles\nS {at:x} 3\nS X:{at + 4:x} 1\n".encode(),
            f"B {at:x} {at + 9:x} 5 1\nF {at:x} {at + 9:x} 2\nf {at:x} {at + 2:x} 1\n"
            f"T {at:x} {at + 4:x} {at + 9:x} 7\nR {at:x} {at + 4:x} {at + 9:x} 1\n".encode()]
