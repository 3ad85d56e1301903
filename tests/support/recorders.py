"""Records programs with uftrace and LTTng."""
import contextlib
import os
import pwd
import shutil
import signal
import subprocess
import tempfile
import time
from pathlib import Path

from harness import PROGRAMS, run

FUNCTION_EVENTS = "lttng_ust_cyg_profile*"
ALL_EVENTS = FUNCTION_EVENTS + ",lttng_ust_statedump:*,lttng_ust_lib:*"
NEVER_LOSING = ("--subbuf-size=1M", "--num-subbuf=4", "--blocking-timeout=inf")


def build(name, *flags, output=None):
    """Compiles a file of tests/programs/ into the current folder."""
    source = PROGRAMS / name
    output = Path(output or source.stem).resolve()
    run("g++" if source.suffix == ".cpp" else "gcc", "-g", "-pthread",
        f"-ffile-prefix-map={PROGRAMS}=.", *flags, source, "-o", output)
    return output


def record_uftrace(folder, *arguments):
    run("uftrace", "record", "-d", folder, *arguments, timeout=None)
    return Path(folder)


class Lttng:
    """A session daemon of our own, for user space only. Programs to trace go in `home`."""

    def __init__(self, home):
        self.home = home
        self.options = {"cwd": home, "env": {"PATH": os.environ["PATH"], "LTTNG_HOME": str(home)}}
        # For root, LTTng ignores LTTNG_HOME and takes the place of the system's daemon.
        if os.getuid() == 0:
            user = pwd.getpwnam("nobody")
            os.chown(home, user.pw_uid, user.pw_gid)
            self.options.update(user=user.pw_uid, group=user.pw_gid, extra_groups=[])

    def control(self, *words, status=0):
        # A member of the tracing group would be sent to the system's daemon.
        return run("lttng", "--no-sessiond", "--group=no-such-group", *words, status=status,
                   **self.options)

    def record(self, folder, command, fast=False, events=ALL_EVENTS, channel=NEVER_LOSING,
               contexts=("vpid", "vtid", "procname"), preload=(), rotates=False):
        """Runs the command, twice if the session rotates, and moves the session to `folder`."""
        self.control("create", "session", f"--output={self.home}/session")
        self.control("enable-channel", "-u", *channel, "channel")
        self.control("enable-event", "-u", "-c", "channel", events)
        for context in contexts:
            self.control("add-context", "-u", "-c", "channel", "-t", context)
        self.control("start")
        libraries = [f"liblttng-ust-cyg-profile{'-fast' if fast else ''}.so", *preload]
        traced = ["env", "LD_PRELOAD=" + ":".join(libraries), "LTTNG_UST_ALLOW_BLOCKING=1",
                  "LTTNG_UST_REGISTER_TIMEOUT=60000", *command]
        run(*traced, timeout=None, **self.options)
        if rotates:
            self.control("rotate")
            run(*traced, **self.options)
        self.control("destroy")
        shutil.rmtree(folder, ignore_errors=True)
        return Path(shutil.move(self.home / "session", folder))


@contextlib.contextmanager
def lttng_daemon():
    with tempfile.TemporaryDirectory() as home:
        lttng = Lttng(Path(home))
        daemon = subprocess.Popen(["lttng-sessiond", "--no-kernel", "--quiet"], **lttng.options)
        try:
            while lttng.control("list", status=None).status != 0:
                assert daemon.poll() is None, "lttng-sessiond did not start"
                time.sleep(0.05)
            yield lttng
        finally:
            daemon.send_signal(signal.SIGTERM)
            daemon.wait()
