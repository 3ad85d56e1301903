"""Writes stacks as pprof, speedscope and perf script do, and reads xhost's view of them."""
import json
import random
from collections import Counter

from harness import xhost
from pages import folded

PLAIN_NAMES = ["main", "parse", "ns::f<int, 2>(char*)", "Ünï.cødé", "(*T).Run", "a b", "[kernel]"]


def stacks(*arguments, **options):
    return folded(xhost("flame", "-f", "folded", *arguments, **options).stdout)


def refusal(*arguments):
    return xhost("account", *arguments, status=1).stderr


def random_stacks(seed, count=60, names=PLAIN_NAMES):
    """Pairs of a stack, outermost first, and its weight."""
    chance = random.Random(seed)
    return [(tuple(chance.choices(names, k=chance.randint(1, 6))), chance.randint(1, 10**6))
            for _ in range(count)]


def summed(weighed):
    totals = Counter()
    for stack, weight in weighed:
        totals[";".join(stack)] += weight
    return dict(totals)


def saved_variants(text):
    """The same text as editors save it."""
    return [text.replace("\n", "\r\n"), "\ufeff" + text, text.rstrip("\n"), f"\n\n{text}\n\n",
            text.replace("\n", "\n\n"), text.replace("\n", " \n"), "# a comment\n" + text]


def varint(number):
    number %= 1 << 64
    groups = [number >> shift & 0x7f for shift in range(0, max(number.bit_length(), 1), 7)]
    return bytes([group | 0x80 for group in groups[:-1]] + groups[-1:])


def field(number, value):
    if isinstance(value, int):
        return varint(number << 3) + varint(value)
    return varint(number << 3 | 2) + varint(len(value)) + value


def message(*values):
    """Fields numbered from 1. A list repeats its field."""
    return b"".join(field(number, item) for number, value in enumerate(values, 1)
                    for item in (value if isinstance(value, list) else [value]))


class Pprof:
    """As Go writes it, the strings come last."""

    def __init__(self, *types, default=None):
        self.strings, self.functions, self.locations, self.parts = {"": 0}, {}, {}, []
        for name in types:
            self.add(1, message(*map(self.string, name.split("/"))))
        if default:
            self.add(14, self.string(default))

    def add(self, number, value):
        self.parts.append(field(number, value))

    def string(self, text):
        return self.strings.setdefault(text, len(self.strings))

    def function(self, name, file):
        if (name, file) not in self.functions:
            id = self.functions[name, file] = len(self.functions) + 1
            self.add(5, message(id, self.string(name), 0, self.string(file)))
        return self.functions[name, file]

    def location(self, *lines, address=0, mapping=0):
        """Each line is a name, or a name, a file and a number; the innermost comes first."""
        key = lines, address
        if key not in self.locations:
            id = self.locations[key] = len(self.locations) + 1
            lines = [(line, "", 0) if isinstance(line, str) else line for line in lines]
            self.add(4, message(id, mapping, address, [
                message(self.function(name, file), number) for name, file, number in lines]))
        return self.locations[key]

    def sample(self, stack, *values, **labels):
        """`stack` has names or location ids, outermost first."""
        ids = [self.location(frame) if isinstance(frame, str) else frame for frame in stack[::-1]]
        tags = [message(self.string(key), 0, value) if isinstance(value, int)
                else message(self.string(key), self.string(value)) for key, value in labels.items()]
        self.add(2, message(b"".join(map(varint, ids)), b"".join(map(varint, values)), tags))

    def bytes(self):
        return b"".join(self.parts + [field(6, text.encode()) for text in self.strings])


def speedscope(frames, *profiles, **more):
    frames = [{"name": frame} if isinstance(frame, str) else frame for frame in frames]
    return json.dumps({"profiles": profiles, "shared": {"frames": frames}, **more})


def sampled_profile(samples, weights, unit="none", name="main"):
    return {"type": "sampled", "name": name, "unit": unit, "startValue": 0,
            "samples": samples, "weights": weights}


def evented_profile(table, unit="milliseconds", start=0):
    """`table` is like "O0 1, C0 2.5"."""
    events = [{"type": event[0], "frame": int(event[1:]), "at": json.loads(at)}
              for event, at in map(str.split, table.split(","))]
    return {"type": "evented", "name": "main", "unit": unit, "startValue": start, "events": events}


def script_sample(stack, period=1, heading="tool 10 1.000000:", event="cycles"):
    frames = "".join(f"\t{0x401140:16x} {name}+0x4 (/opt/tool)\n" for name in stack[::-1])
    return f"{heading} {period:10} {event}: \n{frames}\n"


def script_mappings(binary, base, pid=10):
    return "".join(f"PERF_RECORD_MMAP2 {pid}/{pid}: [{base + code.address:#x}({code.size:#x}) @ "
                   f"{offset:#x} fe:00 7 0]: r-xp {binary.path}\n"
                   for offset, code in binary.segments)


def script_branches(branches):
    return "".join(f" {source:#x}/{target:#x}/P/-/-/0 " for source, target in branches)
