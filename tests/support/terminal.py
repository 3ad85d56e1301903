"""Runs xhost with a terminal as its standard output."""
import os
import pty
import subprocess
import termios

import pytest
from harness import XHOST


def on_terminal(*arguments, columns=100, **environment):
    ours, theirs = pty.openpty()
    termios.tcsetwinsize(theirs, (24, columns))
    others = {name: value for name, value in os.environ.items() if name != "NO_COLOR"}
    with subprocess.Popen([XHOST, *map(str, arguments)], stdout=theirs,
                          env=others | {"TERM": "xterm"} | environment):
        os.close(theirs)
        shown = b""
        with pytest.raises(OSError):  # how a terminal says that the other side is closed
            while True:
                shown += os.read(ours, 65536)
    os.close(ours)
    return shown.decode().replace("\r\n", "\n")
