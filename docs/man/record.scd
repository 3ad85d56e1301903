xhost-record(1)

# NAME

xhost-record - run a program, and record it into a folder

# SYNOPSIS

*xhost record* [_OPTIONS_] *--* _COMMAND_ [_ARGUMENT_]...

# DESCRIPTION

Runs the command under the recorder that fits its program, and prints what it
runs. The folder is an input for every plugin, with no other flag, also after a
rebuild and on another machine. It is _PROGRAM-N.xrec_ with the first free _N_,
unless *-o* names another. One that exists is never written to, and no system
setting is changed.

The program keeps its standard streams. Ctrl-C reaches it, and so do SIGINT,
SIGQUIT, SIGTERM, SIGHUP, SIGUSR1 and SIGUSR2 if they are sent to xhost. xhost
ends as the program did, by its status or its signal. If that status is 0 and
the recording failed or is empty, it is 1.

With *--runs*, the folder holds the recordings _run-001_, _run-002_ and so on. A
signal ends the series, and unless it came in the first run, that run's folder is
hidden by a dot before its name. A status other than 0 does not, and the last such is
xhost's. *xhost diff* reads each run with its own names. Other plugins add the
runs up, and refuse XRay runs of different builds. An XRay recording adds up only
with others of its kind; to join it with other inputs, make a summary of it first.

# OPTIONS

@OPTIONS@

Of the host's options, it takes only *--quiet*.

# RECORDERS

*xray*
	For a program built with *-fxray-instrument*. Every call is recorded, in basic
	mode, down to a depth of 16384. Settings in *XRAY_OPTIONS* and
	*XRAY_BASIC_OPTIONS* come on top. A thread writes 1024 records at a time, so a
	signal or *\_exit* loses its last ones, unless you set _thread_buffer_size=1_.

	Libraries built with *-fxray-shared* get their numbers from the order in which
	glibc's dynamic linker initialises them in the first process, for which
	*LD_DEBUG* is set. Those that only a later process loads have no names, or
	wrong ones. A relative path, as given to *dlopen*(3), is taken to start where
	the program did, with a warning.

*uftrace*
	For a dynamically linked program built with *-pg*, *-finstrument-functions* or
	*-fpatchable-function-entry*. With *--with uftrace*, others are patched as they
	start. Ctrl-C ends the recording, even if the program goes on.

*perf*
	For all others, scripts too, with their child processes. It takes 999 samples
	for each second on a processor, with the event _cpu-clock_, which needs no
	hardware counter. On x86-64 and AArch64 each sample has 16 KiB of the stack,
	so call chains need no frame pointers. It needs perf 5.10 or later, a
	_kernel.perf_event_paranoid_ of 2 or less, and *ptrace*(2) to hold the program
	until perf has attached, so a set-user-ID bit has no effect. Libraries without
	a build id, and the maps of code made at run time, are not kept.

# THE FOLDER

This is version 1. A reader refuses a version that it does not know, and passes
over other entries than these, and over hidden ones in _logs_ and _objects_.

_xhost-recording_
	Text. Its first line is *xhost recording 1*. The rest is for people: the
	recorder, the command, and the build id and path of the files that xhost copied.

_logs/_
	Each entry is an input, as its recorder wrote it. There is at least one.

_objects/N/_
	Holds one ELF file, which is XRay object _N_; 0 is the program. It takes the
	place of an ELF file that *-m* gives for that number.

_names/_
	Is searched as a folder given with *-m* is. It holds programs, libraries and
	debug files, by their names or laid out as perf's build-id cache.

Logs of other XRay programs that the command started are left in _others/_.

The folder has copies of the binaries, and from perf also pieces of the program's
stack and perhaps the kernel's addresses. Share it as you would a core dump.

# EXAMPLES

```
xhost record --view -- ./app input.txt

xhost record --runs 5 -o before -- ./app
make
xhost record --runs 5 -o after -- ./app
xhost diff --baseline before after
```

# SEE ALSO

*xhost-trace*(1), *xhost-view*(1), *xhost-diff*(1)
