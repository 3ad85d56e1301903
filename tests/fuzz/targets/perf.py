"""perf.data, as a file and as a pipe."""
import random
from pathlib import Path

import perflayouts
from fuzzing import files, made_recording

COMMANDS = [
    "account -m demo input",
    "tree --from 1ms --exclude main input",
    "info --strict input",
    "stack -f folded --event task-clock input",
    "heatmap -f csv -m demo input",
    "autofdo -m demo input",
]


def seeds():
    made = [recording for name in ["callchain", "killed", "old-mmap", "zstd"]
            for recording in files(f"perf/{name}/perf.data")]
    for recording in map(made_recording, "<>"):
        packed = perflayouts.compressed(recording, recording.records, random.Random(1),
                                        perflayouts.COMPRESSED2)
        made += [Path(recording.write()).read_bytes(), perflayouts.pipe(recording),
                 perflayouts.pipe(recording, packed)]
    return made
