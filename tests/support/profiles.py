"""Reads sample profiles, in LLVM's text form and as GCC's .afdo."""
import io
import struct
from dataclasses import dataclass, field


@dataclass
class Body:
    """A function or an inlined call. A place is (line offset, discriminator)."""
    total: int = field(default=0, compare=False)  # .afdo has none
    head: int = 0
    lines: dict = field(default_factory=dict)  # place: count
    targets: dict = field(default_factory=dict)  # (place, name): count
    inlined: dict = field(default_factory=dict)  # (place, name): Body
    checksum: int = None  # with pseudo probes, whose numbers stand for the offsets


def read_llvm(text):
    functions, stack = {}, []
    for line in text.splitlines():
        depth = len(line) - len(line.lstrip(" "))
        if depth == 0:
            name, total, head = line.rsplit(":", 2)
            assert name not in functions
            stack = [functions.setdefault(name, Body(int(total), int(head)))]
            continue
        del stack[depth:]
        where, rest = line[depth:].split(": ", 1)
        if where == "!CFGChecksum":
            stack[-1].checksum = int(rest)
            continue
        place = tuple(map(int, (where + ".0").split(".")[:2]))
        if rest[0].isdigit():
            count, *targets = rest.split(" ")
            stack[-1].lines[place] = int(count)
            for name, calls in (target.rsplit(":", 1) for target in targets):
                stack[-1].targets[place, name] = int(calls)
        else:
            name, total = rest.rsplit(":", 1)
            stack.append(stack[-1].inlined.setdefault((place, name), Body(int(total))))
    return functions


def line_counts(bodies, path=()):
    """All counts, by the names and places that lead to them."""
    counts = {}
    for key, body in bodies.items():
        counts.update({(*path, key, place): count for place, count in body.lines.items()})
        counts.update(line_counts(body.inlined, (*path, key)))
    return counts


class Afdo:
    def __init__(self, contents):
        self.stream = io.BytesIO(contents)
        magic, self.version, _ = self.take("III")
        assert magic == 0x67636461
        if self.version == 3:
            tag, *self.summary, count = self.take("I6Q")
            assert tag == 0xa8000000
            self.cutoffs = [self.take("IQQ") for _ in range(count)]
        assert self.take("II")[0] == 0xaa000000
        assert self.version != 3 or self.take("I") == (0,)
        self.names = [self.name() for _ in range(*self.take("I"))]
        tag, _, count = self.take("III")
        assert tag == 0xac000000
        self.functions = dict(self.body(self.take("QQ" if self.version == 3 else "Q")[0])
                              for _ in range(count))
        assert self.take("5I") == (0xae000000, 0, 0, 0xaf000000, 384)
        self.working_sets = [self.take("IQ") for _ in range(128)]
        assert self.stream.read() == b""

    def take(self, layout):
        return struct.unpack("<" + layout, self.stream.read(struct.calcsize("<" + layout)))

    def name(self):
        text = self.stream.read(self.take("I")[0] * (1 if self.version in (2, 3) else 4))
        assert text.endswith(b"\0") and (self.version != 3 or self.take("I") == (0xffffffff,))
        return text.rstrip(b"\0").decode()

    def place(self):
        return self.take("HH")[::-1]

    def body(self, head=0):
        body = Body(head=head)
        name, line_count, call_count = self.take("III")
        for _ in range(line_count):
            place = self.place()
            target_count, body.lines[place] = self.take("IQ")
            for _ in range(target_count):
                _, target, calls = self.take("IQQ")
                body.targets[place, self.names[target]] = calls
        for _ in range(call_count):
            place = self.place()
            callee, body.inlined[place, callee] = self.body()
        return self.names[name], body
