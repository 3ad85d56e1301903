xhost-calls(1)

# NAME

xhost-calls - single calls, or the slowest with their subtrees

# SYNOPSIS

*xhost calls* [_OPTIONS_] _INPUT_...

# DESCRIPTION

Lists the calls that meet all the conditions given. A thread's calls come as
they end, so a call follows those that it made. A _NAME_ is a function's name
with or without its parameters, its symbol, or its id.

The host's *--thread* picks threads. Its *--from* and *--to* cut calls to a window.
*--overlap-from* and *--overlap-to* instead pick the calls that touch a window, with
their true start and end. In all four, a time with a unit counts from the trace's
first record, and a plain number is a timestamp.

*--slowest* shows the slowest of the matching calls, each followed by the calls
below it in the order in which they began. *--min-duration* and *--max-depth* thin
these subtrees too, and leave self times as they are; the other conditions do
not. Without *--function* the slowest calls are usually the roots, whose subtrees
are whole threads.

Memory does not grow with the trace. Long subtrees wait in a temporary file in
*TMPDIR*, at 48 bytes a call, and their arguments in another of up to 32 GiB.

# OPTIONS

@OPTIONS@

# OUTPUT

The table gives a call's start as *--overlap-from* and *--overlap-to* take it,
rounded up to a nanosecond, its thread with the names of the process and the
thread where they are known, and its arguments and result in parentheses.
*chrome* is a trace of just the listed calls, for Perfetto, with these in _args_.

*csv* has a row for each call, *jsonl* an object on each line, and *json* one object
with *frequency* and a list of *calls*. Times are ticks of the trace's own clock.

*start*, *end*, *duration*, *self*, *depth*
	Self time is the duration less that of the direct callees. A root has depth 0.

*process*, *thread*, *function*, *name*, *caller*
	Three ids and two names. A root's caller is null.

*flags*
	*unwound*: it had no exit, and ended with a caller. *open*: it was running at
	its thread's last record. *clipped*: *--from* or *--to* cut it. *negative*: it
	ended before it began, so its duration is 0.

*process_name*, *thread_name*
	Empty if unknown.

*arguments*
	An object of the values at the call's entry and exit, by name or else by
	position; in *csv* too it is JSON. Addresses, NaN and infinities are strings.

*rank*, *level*
	With *--slowest*: which slow call it belongs to, from 1, and how far it is
	below that call.

*frequency*
	In *jsonl*: ticks per second, or 0 if unknown.

# EXAMPLES

The three slowest requests, and the ten slowest as a trace:

	xhost calls -m app --function handle_request --slowest 3 app.xray

	xhost calls -m app --function handle_request --slowest 10 -f chrome -o slow.json app.xray

What every thread was running 1.5 seconds in:

	xhost calls -m app --overlap-from 1.5s --overlap-to 1.5s app.xray

# SEE ALSO

*xhost-trace*(1), *xhost-replay*(1), *xhost-tail*(1), *xhost-tree*(1)
