xhost-perfetto(1)

# NAME

xhost-perfetto - read Perfetto's protobuf traces

# SYNOPSIS

*xhost* _PLUGIN_ [_OPTIONS_] _TRACE.pftrace_

# DESCRIPTION

This source reads the track events of a Perfetto trace, as the Perfetto SDK, Chrome
and *xhost convert -f perfetto* write them. It is chosen by the file's content.
Packets may be compressed with zlib or zstd.

A slice is a call, and an instant is an event whose data is its name. Debug
annotations are their values, for *--by arg.NAME* and *--where*; a nested one is
one value, as JSON. Events with a phase of Chrome's JSON are read as
*xhost-chrome*(1) says.

A note counts what is left out: counters, flows, typed arguments, profiles, and
the packets of other data sources. That includes ftrace, and so the slices of
Android's atrace.

# TRACKS

A thread's track is that thread. Any other track becomes a thread with the
track's name, in the process that it lies under, with an id above 5000000. Tracks
of one name and parent share that thread, and take further lanes while they
overlap.

# CLOCKS

Times are nanoseconds on the trace's primary clock. Other clocks, incremental ones
too, are converted by the latest snapshot before each time. A file as xhost wrote it
is not sorted, and gives back the tree that it was made from.

# REPAIRS

*lost_packets*, *events_without_state*
	The recorder lost packets, or a ring buffer overwrote them. Events that need
	their names or times are skipped until the writer starts afresh.

*events_without_time*
	An event has no timestamp, or its sequence never described its clock.

*unknown_names*
	An event refers to a text that was never interned.

*broken_packets*
	A packet cannot be decoded or decompressed. It alone is skipped.

*cut_files*
	The file ends early, and its whole packets are used.

# LIMITS

A packet may have 64 MiB, also when decompressed, and compression may reach 1000
to 1. Annotations may nest 64 deep. A trace may have 16,777,216 tracks, and
1,048,576 each of sequences and threads.

One packet is in memory at a time, beside the tracks and interned texts. Events are
sorted through a temporary file in *$TMPDIR*.

# EXAMPLES

	xhost account trace.pftrace++
xhost flame --by command,function trace.pftrace

# SEE ALSO

*xhost-chrome*(1), *xhost-convert*(1)
