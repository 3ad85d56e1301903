"""YAML maps and listings of nm."""
from fuzzing import DEMO, NAMES, files
from harness import run
from traces import yaml_map

COMMANDS = [
    "extract -s input",
    "account -m input calls.xray",
    "heatmap -f csv -m input profile.pa",
]


def seeds():
    kallsyms = b"ffffffff81000000 T _text\nffffffffc0000010 t lookup\t[nf_nat]\n"
    return [*files("xray/*/*.map.yaml"), yaml_map(NAMES[:3]).encode(), kallsyms,
            *(run("nm", *flags, DEMO).bytes for flags in [["-n"], ["-S", "-C"]])]
