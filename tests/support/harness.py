"""Runs the built program. Every test starts in an empty folder of its own."""
import json
import os
import subprocess
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
DATA = ROOT / "tests/data"
PROGRAMS = ROOT / "tests/programs"
BUILD = Path(os.environ.get("XHOST_BUILD", ROOT / "build"))
XHOST = BUILD / "xhost"
TEST_PLUGINS = BUILD / "tests/plugins"
SANITIZED = bool(os.environ.get("XHOST_SANITIZE"))

# A sanitizer's finding must not pass for the status 1 that a test expects.
for tool in ("ASAN", "UBSAN", "TSAN"):
    os.environ[f"{tool}_OPTIONS"] = "exitcode=99:allocator_may_return_null=1"
# GCC 12 guesses the extent of a loaded library's thread-local block, and its leak check then dies.
os.environ["ASAN_OPTIONS"] += ":intercept_tls_get_addr=0"


class Result:
    def __init__(self, process):
        self.status = process.returncode
        self.bytes = process.stdout
        self.stderr = process.stderr.decode(errors="replace")

    @property
    def stdout(self):
        return self.bytes.decode()

    @property
    def json(self):
        return json.loads(self.stdout)


def run(*command, status=0, stdin=b"", timeout=120, **options):
    """Runs any program, and checks its status unless that is None."""
    result = Result(subprocess.run([str(word) for word in command], input=stdin,
                                   capture_output=True, timeout=timeout, **options))
    assert status is None or result.status == status, result.stderr
    return result


def xhost(*arguments, **options):
    return run(XHOST, *arguments, **options)


def write(name, contents):
    path = Path(name)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(contents.encode() if isinstance(contents, str) else contents)
    return path


def account(*arguments, key="id", **options):
    """The rows of `account -f json`, by id or by name."""
    rows = xhost("account", "-f", "json", *arguments, **options).json["functions"]
    return {row[key]: row for row in rows}


def repairs(*arguments):
    return xhost("info", "-f", "json", *arguments).json["repairs"]
