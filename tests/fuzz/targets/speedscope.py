"""speedscope's JSON."""
from fuzzing import PROFILES, made_recording
from harness import xhost
from stack_files import evented_profile, sampled_profile, speedscope

COMMANDS = [*PROFILES, "source input", "calls input"]


def seeds():
    frames = ["main", {"name": "f", "file": "a.py", "line": 3}, {"name": "f", "file": "b.py"}]
    events = "O0 0, O1 1, C1 2.5, O2 3, C2 6, C0 10"
    made = [speedscope(frames, sampled_profile([[0, 1], [], [2]], [0.5, 1, 2], "seconds"),
                       sampled_profile([[1]], [3])),
            speedscope(frames, evented_profile(events)),
            speedscope(frames, evented_profile(events, "bytes"))]
    return [*(text.encode() for text in made),
            *(xhost("flame", "-f", "speedscope", "--per-thread", path).bytes
              for path in ["calls.xray", made_recording("<").write()])]
