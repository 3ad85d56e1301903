xhost-ctf(1)

# NAME

xhost-ctf - read LTTng traces of function entries and exits

# SYNOPSIS

*xhost* _PLUGIN_ [_OPTIONS_] [*-m* _BINARY_]... _FOLDER_

# DESCRIPTION

This source lets every plugin read CTF traces of LTTng's normal and fast
cyg-profile tracers. _FOLDER_ is one trace or a whole session, whose traces and
rotated chunks are merged. It is built if libbabeltrace2 is found.

LTTng writes CTF 2 from version 2.15 on, and libbabeltrace2 reads that from
version 2.1 on. With an older library, record with
*lttng create --trace-format=ctf-1.8*. Metadata may have up to 256 MiB.

A trace holds addresses. Its state dump says which files they are in, and names
come from those files, or from the ones given with *-m*: a binary, or the output
of *nm*(1). Without a state dump, xhost works out from the addresses where each
binary given with *-m* was loaded. An address without a name is shown as
_@(401136)_. A library from *dlopen*(3) is known only if _liblttng-ust-dl.so_ was
preloaded too.

Threads are told apart by the context _vtid_, or else _pthread_id_, and named by
_procname_. Without _vpid_ all are in process 0, unless each process has its own
trace. *--by cpu* works unless the trace's buffers were not per CPU.

The trace does not say how deep a call is. Calls that *longjmp*(3) skips end with
their caller, and those before *execve*(2) stay open around the new program's.
The fast tracer's exits do not name their function, so after a jump or lost
events its calls may be paired wrongly.

# REPAIRS

*lost_events*, *lost_packets*, *gaps*
	The tracer's buffers were full. Record with a larger *--subbuf-size*, or with
	*--blocking-timeout=inf* and *LTTNG_UST_ALLOW_BLOCKING=1*.

*stray_bytes*
	A stream file is cut, or a file in the trace is no stream. Whole packets are
	used, through a folder in *TMPDIR* that a child process removes if xhost is
	killed.

# EXAMPLES

	gcc -finstrument-functions -o server server.c++
lttng create --output=session++
lttng enable-event -u 'lttng_ust_cyg_profile\*,lttng_ust_statedump:\*,lttng_ust_lib:\*'++
lttng add-context -u -t vpid -t vtid -t procname++
lttng start++
LD_PRELOAD=liblttng-ust-cyg-profile.so:liblttng-ust-dl.so ./server++
lttng destroy++
xhost tree session
