"""An installed xhost at a terminal: Tab in bash and zsh, and man."""
import os
import pty
import shutil
import subprocess
import tty
from pathlib import Path

import pytest
from harness import BUILD, TEST_PLUGINS, run, write

# What is typed before Tab, and the line after it.
COMPLETIONS = {
    "acc": "account",
    "graph-": "graph-diff",
    "llvm-x": "llvm-xray",
    "-m app fl": "-m app flame",
    "-m app tra": "-m app trace one.xray",
    "graph tr": "graph trace one.xray",
    "--plugin graph --plugin tre": "--plugin graph --plugin tree",
    "--list-": "--list-plugins",
    "graph --edge-l": "graph --edge-label",
    "graph --stri": "graph --strict",
    "tree --edge-l": "tree --edge-l",
    "--plugin tree --plugin graph:b -k --edge-l": "--plugin tree --plugin graph:b -k --edge-label",
    "account --format js": "account --format json",
    "account --format=js": "account --format=json",
    "account -f cs": "account -f csv",
    "account --top tra": "account --top tra",
    "account --strict tra": "account --strict trace one.xray",
    "account -m tra": "account -m trace one.xray",
    "account --binary=tra": "account --binary=trace one.xray",
    "--output-dir mi": "--output-dir mine",
    "account -- --stri": "account -- --stri",
    "llvm-xray --stri": "llvm-xray --stri",
    "--plugin-dir ~/mine fau": "--plugin-dir ~/mine faulty",
    "./mine/faulty.so --fau": "./mine/faulty.so --fault",
}
SHELLS = {
    "bash": (["bash", "--norc", "-i"], "source /usr/share/bash-completion/bash_completion"),
    "plain bash": (["bash", "--norc", "-i"],
                   "source $SHARE/bash-completion/completions/xhost-trace"),
    "zsh": (["zsh", "-f", "-i"], "bindkey -e; fpath=($SHARE/zsh/site-functions $fpath); "
                                 "autoload compinit; compinit -u -D"),
}


@pytest.fixture(scope="module")
def prefix(tmp_path_factory):
    folder = tmp_path_factory.mktemp("install")
    run("cmake", "--install", BUILD, "--prefix", folder)
    return folder


def completed(prefix, shell, lines, first_on_path=""):
    """Types each line and Tab, then turns it into a command that records its words."""
    command, setup = SHELLS[shell]
    keys = "".join(f"{line}\t\x01echo >>lines \n" for line in lines)
    keyboard, terminal = pty.openpty()
    tty.setraw(terminal)
    with subprocess.Popen(command, stdin=terminal, stdout=terminal, stderr=terminal, env={
            "PATH": f"{first_on_path or prefix}:{prefix}/bin:/usr/bin:/bin", "HOME": os.getcwd(),
            "TERM": "xterm", "SHARE": f"{prefix}/share",
            "XDG_DATA_DIRS": f"{prefix}/share:/usr/share"},
            start_new_session=True):
        os.close(terminal)
        os.write(keyboard, f"{setup}\n{keys}exit\n".encode())
        try:  # The shell stalls unless the screen is read.
            subprocess.run("cat", stdin=keyboard, capture_output=True, timeout=60)
        finally:
            os.close(keyboard)
    recorded = Path("lines").read_text().replace(os.getcwd(), "~")
    return [line.rstrip("/") for line in recorded.splitlines()]


@pytest.mark.parametrize("shell", SHELLS)
def test_tab_completes_plugins_options_choices_and_files(prefix, shell):
    write("trace one.xray", "")
    write("mint", "")
    shutil.copy(TEST_PLUGINS / "faulty.so", write("mine/faulty.so", ""))
    lines = completed(prefix, shell, [f"xhost-trace {typed}" for typed in COMPLETIONS])
    assert lines == [f"xhost-trace {line}" for line in COMPLETIONS.values()]


@pytest.mark.parametrize("shell", ["plain bash", "zsh"])
def test_the_short_name_completes_where_it_is_ours(prefix, shell):
    ours = prefix / "lib/xhost-trace/bin"
    assert completed(prefix, shell, ["xhost acc"], ours) == ["xhost account"]


@pytest.mark.parametrize("shell", SHELLS)
def test_another_xhost_is_not_asked(prefix, shell):
    write("x11/xhost", '#!/bin/sh\necho "$@" >>asked\n').chmod(0o755)
    write("asked", "")
    assert completed(prefix, shell, ["xhost acco"], Path("x11").resolve()) == ["xhost acco"]
    assert "--describe" not in Path("asked").read_text()


def test_man_finds_every_page_and_has_no_complaint(prefix):
    pages = sorted((BUILD / "man").iterdir())
    shown = run("man", "--warnings", "-M", prefix / "share/man", *(page.stem for page in pages),
                env={**os.environ, "MANWIDTH": "80", "LC_ALL": "C.UTF-8"})
    assert shown.stderr == ""
    assert shown.stdout.count("\nNAME\n") == len(pages) > 20
    assert not (prefix / "share/man/man1/xhost.1").exists()
