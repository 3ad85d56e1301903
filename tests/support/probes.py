"""Writes the sections in which clang describes pseudo probes."""
import hashlib
import struct

from harness import run, write

BLOCK, CALL, SENTINEL, HAS_DISCRIMINATOR, IS_DISTANCE = 0, 2, 0x20, 0x40, 0x80


def guid(name):
    return hashlib.md5(name.encode()).digest()[:8]


def leb128(number):
    """Signed, which for a number above 0 is a valid unsigned one too."""
    if -64 <= number < 64:
        return bytes([number & 0x7f])
    return bytes([number & 0x7f | 0x80]) + leb128(number >> 7)


def descriptors(**checksums):
    return b"".join(guid(name) + struct.pack("<Q", checksum) + leb128(len(name)) + name.encode()
                    for name, checksum in checksums.items())


def probe(number, distance, kind=BLOCK, discriminator=0):
    flags = kind | IS_DISTANCE | HAS_DISCRIMINATOR * bool(discriminator)
    return (leb128(number) + bytes([flags]) + leb128(distance)
            + (leb128(discriminator) if discriminator else b""))


def probe_at(number, address):
    return leb128(number) + bytes([BLOCK]) + struct.pack("<Q", address)


def sentinel(symbol):
    return bytes([0, SENTINEL]) + guid(symbol)


def body(name, *probes, inlined=()):
    """`inlined` has pairs of a call's probe number and a body."""
    return (guid(name) + leb128(len(probes)) + leb128(len(inlined)) + b"".join(probes)
            + b"".join(leb128(site) + callee for site, callee in inlined))


def add_probes(binary, described, trees, output="probed"):
    run("objcopy", f"--add-section=.pseudo_probe_desc={write('described', described)}",
        f"--add-section=.pseudo_probe={write('trees', trees)}", binary, output)
    return output
