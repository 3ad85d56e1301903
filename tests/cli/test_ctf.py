"""The ctf source, on LTTng recordings of tests/programs/server.c."""
import os
import shutil
import signal
import struct
import subprocess
from pathlib import Path

import pytest
from call_trees import call_counts, merged_tree, server_calls
from harness import BUILD, DATA, TEST_PLUGINS, XHOST, repairs, run, write, xhost

pytestmark = pytest.mark.skipif(not (BUILD / "plugins/ctf.so").exists(),
                                reason="built without libbabeltrace2")
CTF = DATA / "ctf"
SERVER = CTF / "server"
CALLS = server_calls(10, 2)
PACKET_SIZE = 4096
KERNEL_METADATA = '/* CTF 1.8 */ env { domain = "kernel"; };'


def copy(name, to="copy"):
    return Path(shutil.copytree(CTF / name, to))


def longest_stream(folder):
    return max(folder.glob("channel_*"), key=lambda path: path.stat().st_size)


@pytest.mark.parametrize("name", ["normal", "fast", "bare"])
@pytest.mark.parametrize("names_from", ["binary", "listing"])
def test_calls_and_names(name, names_from):
    """The bare trace has no vpid, and no state dump to say where the program was loaded."""
    names = SERVER if names_from == "binary" else write("names.txt", run("nm", SERVER).bytes)
    assert call_counts("-m", names, CTF / name) == CALLS
    assert merged_tree("-m", names, CTF / name)["worker;handle_request;parse;checksum"][0] == 20
    assert repairs(CTF / name) == {}


def test_threads_and_processes_have_names():
    text = xhost("tree", "-m", SERVER, CTF / "normal").stdout
    assert text.count("(server)") == 4


@pytest.mark.parametrize("name", ["normal", "bare"])
def test_without_the_binary_functions_are_addresses(name):
    counts = call_counts(CTF / name)
    assert sorted(counts.values()) == sorted(CALLS.values())
    assert all(function.startswith("@(") for function in counts)
    assert "-m" in xhost("account", CTF / name).stderr


def test_another_build_names_nothing():
    run("gcc", "-O0", "-pthread", DATA.parent / "programs/server.c", "-o", "server")
    assert "not the build" in xhost("account", "-m", "server", CTF / "normal", status=1).stderr
    assert all(name.startswith("@(") for name in call_counts("-m", "server", CTF / "bare"))


def test_a_session_with_several_traces():
    copy("normal", "session/ust/uid/0/64-bit")
    copy("fast", "session/ust/uid/1000/64-bit")
    write("session/kernel/metadata", KERNEL_METADATA)
    assert call_counts("-m", SERVER, "session") == {name: 2 * n for name, n in CALLS.items()}


def test_lost_events_are_counted():
    records = xhost("info", "-f", "json", CTF / "lossy").json["records"]
    lost_calls = 2 * sum(server_calls(100, 2).values()) - records
    # The state dump, of under 100 events, may have lost some too.
    assert 0 < lost_calls <= repairs(CTF / "lossy")["lost_events"] < lost_calls + 100
    assert "lost" in xhost("account", "--strict", CTF / "lossy", status=1).stderr


@pytest.mark.parametrize("kept", [10, 1000])
def test_a_cut_stream_keeps_its_whole_packets(kept):
    def cut(folder, size):
        os.truncate(longest_stream(folder), 2 * PACKET_SIZE + size)
        return folder
    whole, damaged = cut(copy("normal", "whole"), 0), cut(copy("normal"), kept)
    os.mkdir("scratch")
    result = xhost("account", "-m", SERVER, damaged, env=os.environ | {"TMPDIR": "scratch"})
    assert result.stdout == xhost("account", "-m", SERVER, whole).stdout
    assert f"offset {2 * PACKET_SIZE}: {kept} bytes make no whole packet" in result.stderr
    assert os.listdir("scratch") == []


@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGKILL])
def test_a_signal_leaves_nothing_of_a_cut_trace(ending):
    """Ctrl-C goes to the whole group, and a kill to the host alone."""
    write(copy("lossy") / "stray", "no stream")
    os.mkdir("scratch")
    process = subprocess.Popen(
        [XHOST, TEST_PLUGINS / "faulty.so", "--fault", "pause", "--jobs", "1", "copy"],
        stderr=subprocess.PIPE, env=os.environ | {"TMPDIR": "scratch"}, start_new_session=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL))
    assert any(b"waiting" in line for line in process.stderr) and os.listdir("scratch")
    (os.killpg if ending == signal.SIGINT else os.kill)(process.pid, ending)
    process.communicate(timeout=10)
    assert (process.returncode, os.listdir("scratch")) == (-ending, [])


def test_the_binary_may_lie_in_the_trace():
    folder = copy("normal")
    shutil.copy(SERVER, folder)
    assert call_counts("-m", folder / "server", folder) == CALLS


@pytest.mark.parametrize("offset, status, words", [
    (49, 1, "cannot decode a stream"), (55, 0, "make no whole packet")])
def test_a_wrong_size_of_content_does_not_abort_the_library(offset, status, words, monkeypatch):
    # libbabeltrace2 leaks the event that it fails in, in its own babeltrace2 program too.
    monkeypatch.setenv("LSAN_OPTIONS", "detect_leaks=0")
    stream = copy("fast") / "channel_0"
    data = stream.read_bytes()
    stream.write_bytes(data[:offset] + b"\xff" + data[offset + 1:])
    leaky_library = os.environ | {"LSAN_OPTIONS": "detect_leaks=0"}
    assert words in xhost("account", "copy", status=status, env=leaky_library).stderr


def test_a_garbled_packet_is_an_error():
    stream = longest_stream(copy("normal"))
    data = stream.read_bytes()
    stream.write_bytes(data[:PACKET_SIZE + 200] + b"\xfe" * 200 + data[PACKET_SIZE + 400:])
    assert "cannot decode a stream" in xhost("account", "copy", status=1).stderr


@pytest.mark.parametrize("metadata, message", [
    ("nonsense", "cannot read the"), ("/* CTF 1.8 */ lttng_ust_cyg_profile {", "cannot read the"),
    (KERNEL_METADATA, "no function events"),
])
def test_bad_metadata_is_explained(metadata, message):
    write(copy("normal") / "metadata", metadata)
    assert message in xhost("account", "copy", status=1).stderr


@pytest.mark.parametrize("size, offset", [(1000, 0), (PACKET_SIZE + 100, PACKET_SIZE)])
def test_cut_metadata_is_an_error(size, offset):
    os.truncate(copy("normal") / "metadata", size)
    result = xhost("account", "copy", status=1)
    assert f"copy/metadata: offset {offset}: the packet is cut" in result.stderr


@pytest.mark.parametrize("name", ["metadata", "channel_0"])
def test_one_file_of_a_trace_is_explained(name):
    assert "give the folder" in xhost("account", CTF / "normal" / name, status=1).stderr


def test_calls_are_told_apart_by_cpu():
    names = call_counts("--by=cpu,function", "-m", SERVER, CTF / "normal")
    assert any("cpu" in name.lower() for name in names)
    folder = copy("normal")
    write(folder / "metadata", (folder / "metadata").read_bytes().replace(b"cpu_id", b"unused"))
    assert "cpu" in xhost("account", "--by=cpu", folder, status=2).stderr


@pytest.mark.parametrize("has_packets", [False, True])
def test_ctf_2_is_read_or_explained(has_packets):
    text = b'\x1e{"type": "preamble", "version": 2}\n'
    bits = 8 * (44 + len(text))
    header = struct.pack("<I16xIII3xBB3xI", 0x75d11d57, 0, bits, bits, 2, 0, 8 * 44)
    write("new/metadata", header * has_packets + text)
    can_read = run("pkg-config", "--atleast-version=2.1", "babeltrace2", status=None).status == 0
    assert ("no function events" if can_read else "--trace-format=ctf-1.8") in (
        xhost("account", "new", status=1).stderr)
