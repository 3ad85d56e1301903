"""pprof's profiles."""
import gzip

from fuzzing import PROFILES, made_recording
from harness import xhost
from stack_files import Pprof, message

COMMANDS = [*PROFILES, "source input", "source --list . input",
            "account --by function,arg.tenant input", "flame -f pprof --metric samples,cpu input"]


def seeds():
    profile = Pprof("samples/count", "cpu/microseconds", default="cpu")
    profile.add(3, message(1, 0x1000, 0x2000, 0x1000, profile.string("demo")))
    inlined = profile.location(("step", "profile.pa", 4), ("run", "profile.pa", 30))
    profile.sample(["main", inlined], 2, 20, tenant="a", thread="4:5")
    profile.sample([profile.location(address=0x1150, mapping=1)], 1, 10, bytes=8)
    written = xhost("flame", "-f", "pprof", "--per-thread", made_recording("<").write()).bytes
    return [profile.bytes(), gzip.decompress(written)]
