"""The other ways in which perf stores a Recording of perfdata.py."""
import struct
from pathlib import Path

from harness import run, write
from perfdata import BUILD_ID_FEATURE, FINISHED_ROUND, MAGIC

ATTRIBUTE, BUILD_ID, FEATURE, COMPRESSED, COMPRESSED2 = 64, 67, 80, 81, 83
DIRECTORY_FEATURE = 24


def without_rounds(recording):
    return [record for record in recording.records if record != recording.record(FINISHED_ROUND)]


def pipe(recording, records=None):
    """The bytes that `perf record -o -` would write."""
    features = recording.features()
    features.pop(BUILD_ID_FEATURE, None)
    return b"".join([
        recording.encode("QQ", MAGIC, 16),
        *(recording.record(ATTRIBUTE, recording.attribute(event) + recording.identifier(index))
          for index, event in enumerate(recording.events)),
        *(recording.record(FEATURE, recording.encode("Q", bit) + contents)
          for bit, contents in features.items()),
        *recording.build_id_records(BUILD_ID),
        *(recording.records if records is None else records)])


def deal(records, chance, hands):
    """The records as that many CPUs would have them in their buffers."""
    buffers = [[] for _ in range(hands)]
    for record in records:
        chance.choice(buffers).append(record)
    return buffers


def shuffled(recording, chance, round_size, marks_rounds=True):
    """The records as perf writes them: in each round it empties one buffer after another, so the
    later buffers have some records that are newer than any of the earlier ones' next round."""
    numbered = deal(enumerate(without_rounds(recording)), chance, 4)
    records = []
    for start in range(0, len(recording.records) + round_size, round_size):
        for cpu, buffer in enumerate(numbered):
            now = start + cpu * round_size // 4
            records += [record for number, record in buffer if now - round_size <= number < now]
        records += [recording.record(FINISHED_ROUND)] * marks_rounds
    return records


def compressed(recording, records, chance, kind=COMPRESSED):
    """One zstd frame, never closed, in records that end anywhere."""
    frame = run("zstd", "-c", "--no-check", stdin=b"".join(records)).bytes
    at = 5 + (not frame[4] & 0x20)  # after the frame's header, as it is for an unknown size
    while not frame[at] & 1:
        header, = struct.unpack("<I", frame[at:at + 3] + b"\0")
        at += 3 + (1 if header >> 1 & 3 == 1 else header >> 3)
    frame = frame[:at] + bytes([frame[at] & ~1]) + frame[at + 1:]
    packed = []
    while frame:
        size = chance.randint(1, 3000)
        piece, frame = frame[:size], frame[size:]
        if kind == COMPRESSED2:
            piece = recording.encode("Q", len(piece)) + piece + bytes(-len(piece) % 8)
        packed.append(recording.record(kind, piece))
    return packed


def directory(recording, path, chance, pack=lambda records: records):
    """As `perf record --threads`. One of its files is empty."""
    records = without_rounds(recording)
    for number, buffer in enumerate(deal(records[1:], chance, 3)):
        write(Path(path) / f"data.{number}", b"".join(pack(buffer)))
    write(Path(path) / "data.3", b"")
    recording.write(Path(path) / "data", records[:1], {DIRECTORY_FEATURE: recording.encode("Q", 1)})
    return Path(path)
