"""Perfetto's protobuf."""
import zlib

from fuzzing import CALLS, records
from harness import write, xhost
from perfetto_packets import (BEGIN, CLEARED, annotation, begin, clock, defaults, end, event,
                              interned, legacy, nested, packet, process, snapshot, text, thread,
                              thread_track, track, whole)
from traces import basic_log

COMMANDS = [*CALLS, "account --by thread,function,arg.key input"]


def seeds():
    notes = [annotation(name_id=1, entries=[annotation(name="a", items=[annotation(real=0.5)])]),
             annotation(name="b", json="[1]"),
             annotation(name="c", nested=nested(type=1, keys=["k"], values=[nested(signed=1)]))]
    packets = b"".join([
        thread_track(name="main"), packet(track=track(uuid=9, process=process(pid=5))),
        packet(track=track(uuid=2, parent=9, name="io")),
        packet(flags=CLEARED, defaults=defaults(clock=64, event=event(track=1)),
               old_thread=thread(pid=5, tid=6),
               interned=interned(names=[text(id=1, text="f")], keys=[text(id=1, text="key")]),
               snapshot=snapshot(clocks=[clock(id=64, time=1, is_incremental=1),
                                         clock(id=6, time=9)])),
        packet(time=1, event=event(type=BEGIN, name_id=1, annotations=notes)),
        whole("main", 1, 5, 2),
        end(1), begin("late", 1, 3),
        *[packet(event=event(name="old", delta_us=1, legacy=legacy(phase=ord(phase), duration_us=2,
                                                                   id=1))) for phase in "Xbie"]])
    short = write("short.xray", basic_log(records(1)[:12]))
    return [packets, packet(zlib=zlib.compress(packets)),
            xhost("convert", "-f", "perfetto", short).bytes]
