xhost-chrome(1)

# NAME

xhost-chrome - read Chrome's trace-event JSON

# SYNOPSIS

*xhost* _PLUGIN_ [_OPTIONS_] _TRACE.json_

# DESCRIPTION

This source lets every plugin read the JSON of *clang -ftime-trace*,
*cmake --profiling-format=google-trace*, *uftrace dump --chrome*,
*llvm-xray convert* and *xhost convert*. It is chosen by the file's content, and
needs no binary.

The file is an object with a list _traceEvents_, or the bare list. Numbers may be
strings. Times are read exactly, and rounded to nanoseconds; if some are
negative, all are shifted to begin at 0.

# EVENTS

*B*, *E*
	Begin and end a call. An E without a name ends the running call.

*X*
	A whole call. Without _dur_ it is still open at the end. The "Total" rows of
	clang are summaries, and are left out.

*M*
	_process_name_ and _thread_name_ give names.

Other events, such as the asynchronous ones in which clang lists included files,
are no calls. *xhost info* counts them. Arguments are not kept.

Events may come in any order. They are sorted in a fixed amount of memory, with
about 10 bytes for each in a temporary file in *$TMPDIR*. Of two X events with
the same start and end, the caller is the later one if the file lists callees
first, as clang does, and else the earlier. A file as *xhost convert -f chrome*
wrote it is not sorted, and gives back the tree that it was made from.

# REPAIRS

*overlapping_calls*
	Two calls of one thread overlap, and neither holds the other. One is shortened
	and marked as unwound.

*cut_files*
	The file ends early, and its whole events are used. A bare list may end after
	any event without this.

# EXAMPLES

Where does a build spend its time?

	clang++ -ftime-trace -c parser.cpp++
xhost tree parser.json
