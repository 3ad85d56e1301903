"""Writes Perfetto's protobuf, with the field numbers of its own .proto files."""
import struct

BEGIN, END, INSTANT, COUNTER = 1, 2, 3, 4
CLEARED, NEEDS_STATE = 1, 2


def varint(number):
    number %= 2**64
    return bytes([number]) if number < 128 else bytes([number & 127 | 128]) + varint(number >> 7)


def field(number, value):
    if value is None:
        return b""
    if isinstance(value, list):
        return b"".join(field(number, item) for item in value)
    if isinstance(value, float):
        return varint(number << 3 | 1) + struct.pack("<d", value)
    if isinstance(value, int):
        return varint(number << 3) + varint(value)
    data = value.encode() if isinstance(value, str) else value
    return varint(number << 3 | 2) + varint(len(data)) + data


def message(**numbers):
    return lambda **values: b"".join(field(numbers[name], values[name]) for name in values)


_packet = message(ftrace=1, snapshot=6, time=8, sequence=10, event=11, interned=12, flags=13,
                  dropped=42, old_thread=44, zlib=50, clock=58, defaults=59, track=60, zstd=133)
event = message(delta_us=1, annotations=4, legacy=6, type=9, name_id=10, track=11, categories=22,
                name=23)
legacy = message(phase=2, duration_us=3, id=6, local_id=10, pid=18, tid=19)
track = message(uuid=1, name=2, process=3, thread=4, parent=5)
thread = message(pid=1, tid=2, name=5, reference_us=6)
process = message(pid=1, name=6)
annotation = message(name_id=1, flag=2, unsigned=3, signed=4, real=5, text=6, pointer=7, nested=8,
                     json=9, name=10, entries=11, items=12, text_id=17)
nested = message(type=1, keys=2, values=3, items=4, signed=5, text=8)
interned = message(names=2, keys=3, texts=29)
text = message(id=1, text=2)
snapshot = message(clocks=1, primary=2)
clock = message(id=1, time=2, is_incremental=3, unit=4)
defaults = message(event=11, clock=58)


def packet(sequence=1, **fields):
    return field(1, _packet(sequence=sequence, **fields))


def thread_track(uuid=1, pid=5, tid=6, name=None):
    return packet(track=track(uuid=uuid, thread=thread(pid=pid, tid=tid, name=name)))


def begin(name, time, track=1, annotations=None, **fields):
    return packet(time=time, event=event(type=BEGIN, name=name, track=track,
                                         annotations=annotations), **fields)


def end(time, track=1, **fields):
    return packet(time=time, event=event(type=END, track=track), **fields)


def whole(name, start, stop, track=1, **fields):
    return begin(name, start, track, **fields) + end(stop, track, **fields)
