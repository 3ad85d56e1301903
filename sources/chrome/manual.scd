xhost-chrome(1)

# NAME

xhost-chrome - read Chrome's trace-event JSON

# SYNOPSIS

*xhost* _PLUGIN_ [_OPTIONS_] _TRACE.json_

# DESCRIPTION

This source lets every plugin read the JSON of *clang -ftime-trace*,
*cmake --profiling-format=google-trace*, *uftrace dump --chrome*,
*llvm-xray convert*, *xhost convert*, Node and Chrome. It is chosen by the file's
content, and needs no binary.

The file is an object with a list _traceEvents_, or the bare list. Numbers may be
strings. Times are read exactly, and rounded to nanoseconds; if some are
negative, all are shifted to begin at 0. NaN, Infinity, nan and inf are numbers,
and a comma may stand before a closing bracket.

# OPTIONS

*--chrome-read* auto|calls|samples
	One run reads either the calls or the samples of a file. _auto_ takes the
	calls, unless the file has samples and no call that takes time.

# CALLS

*B*, *E*
	Begin and end a call. An E ends the innermost call of its name, or else the
	running one.

*X*
	A whole call. Without _dur_ it is still open at the end.

*b*, *e*, *S*, *F*
	Begin and end an async span, which is a call on the thread of its begin. The
	two have the same _cat_, _scope_ and _id_ or _id2_.

*i*, *I*, *n*, *R*, *T*, *p*
	An instant: an event whose data is its name.

*M*
	_process_name_ and _thread_name_ give names.

The members of _args_ are the values of a call, with their names and types, for
*--by arg.NAME* and *--where*. An array or object is one value, as JSON.

A note counts all other events by kind. Among them are the "Total" rows of clang,
which only sum up its other events.

Events may come in any order. Of two X events with the same start and end, the
caller is the later one if the file lists callees first, as clang does, and else
the earlier. A file as *xhost convert* or *llvm-xray convert* wrote it is not
sorted, and gives back the tree that it was made from.

# LANES

An X event or async span that does not nest among the calls of its thread keeps
its times, and goes to a lane. That is a further thread, named as in
_main, lane 1_, whose id is that of the thread plus a multiple of 1000000000.

B and E always stay. An async span gives way to an X event, and of two X events
the later one moves. The X events within it follow it, and a span follows one with
the same id.

# SAMPLES

_samples_, *P* with _sf_
	Each has a stack from _stackFrames_. Each _name_ is a metric that sums their
	_weight_.

_Profile_, _ProfileChunk_, _CpuProfile_
	V8's profiles, with the metric *wall*. See *xhost-cpuprofile*(1).

# REPAIRS

*broken_events*
	An event is not JSON, as when a name holds a bare quote. It alone is skipped.

*broken_trailers*
	What follows the list of events is not JSON, and is read only up to there.

*cut_files*
	The file ends early, and its whole events are used. A bare list may end after
	any event without this.

*overlapping_calls*
	An X event without _dur_ ends with the one around it, and is marked as unwound.

*open_calls*
	An async span without an end lasts until the trace's last event, on a lane.

*samples_without_stack*
	A sample's frame, or one of its parents, is not in the file.

# LIMITS

JSON may nest 10,000 deep, and a string may have 256 MiB. The arguments of an event
may have 64 MiB. A file may have 1,048,576 threads and lanes, 4,096 profiles and
256 names of samples. An E looks for its name among the innermost 4,096 calls, and
an e among the innermost 256 spans of its id.

Events are sorted in a fixed amount of memory, with about 10 bytes for each in a
temporary file in *$TMPDIR*. So are their arguments, if the run uses them. A call
on a lane takes up to 100 bytes of memory.

# EXAMPLES

Where does the compiler spend its time on one file?

	clang++ -ftime-trace -c parser.cpp++
xhost tree --by function,arg.detail parser.json

# SEE ALSO

*xhost-cpuprofile*(1), *xhost-perfetto*(1)
