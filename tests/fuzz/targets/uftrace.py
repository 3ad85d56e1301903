"""uftrace's folders."""
from fuzzing import CALLS
from harness import DATA

COMMANDS = CALLS
IS_FOLDER = True


def seeds():
    """A folder as one file, with its longer record files cut short."""
    def member(path):
        return b"\n==> %s\n%s" % (path.name.encode(), path.read_bytes()[:2048])
    return [b"".join(map(member, sorted(folder.iterdir())))
            for folder in sorted(DATA.glob("uftrace/*.data"))]
