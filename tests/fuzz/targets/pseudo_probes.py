"""The pseudo probes of an ELF file."""
from pathlib import Path

from harness import run, write
from probes import CALL, add_probes, body, descriptors, probe, probe_at, sentinel

COMMANDS = [
    "autofdo -m input runs.pa",
    "autofdo -f extbinary --symbol-list -m input addresses.pa",
]


def seeds():
    # The program is tiny, so that most changes fall in its probes.
    source = write("two.s", "".join(f".type {name},%function\n{name}: .zero 16\n.size {name},16\n"
                                    for name in ("f", "f.cold")))
    run("gcc", "-nostdlib", "-static", "-Wl,-Ttext=0x1000,-N,-e0,--build-id=none", source, "-o",
        "two")
    write("runs.pa", "F 1000 100f 50\nF 1010 1014 3\nB 1008 1000 20 0\n")
    write("addresses.pa", "S 1001 50\nS 1009 20\nS 1012 3\n")
    inlined = [(4, body("g", probe(1, -2), inlined=[(2, body("g", probe(1, 3)))]))]
    return [Path(add_probes("two", descriptors(f=1, g=2), trees)).read_bytes() for trees in [
        body("f", probe(1, 0), probe(2, 8, CALL, discriminator=256), inlined=inlined)
        + body("f", sentinel("f.cold"), probe(3, 0)),
        body("f", probe_at(1, 0x1000), probe(2, 18), inlined=inlined)]]
