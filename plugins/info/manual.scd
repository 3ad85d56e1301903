xhost-info(1)

# NAME

xhost-info - what is in an input, and which repairs it needed

# SYNOPSIS

*xhost info* [_OPTIONS_] _INPUT_...

# DESCRIPTION

Reads the inputs to their end. It shows each one's format, header and clock, its
metrics for *--metric*, and its keys for *--by* and *--where*. For all together it
shows the records, samples, calls, duration and recorded binaries, the first 100
threads as *--thread* takes them, and each kind of repair with its first place.

# OPTIONS

@OPTIONS@

# OUTPUT

JSON has these keys. What the input cannot give is null.

*format*
	Such as xray-basic; "mixed" if the inputs differ.

*frequency*, *first_time*, *last_time*
	Ticks per second, 0 if unknown; and the ends of the trace in ticks.

*records*, *samples*, *calls*, *threads*
	Counts. Samples are those of all events, and calls include open ones.

*metric*
	The *name* and *unit* of the one that other commands would use.

*thread_list*
	For each thread: *process*, *thread*, *process_name* and *name*.

*repairs*
	A count for each kind, such as *unmatched_exits*. Empty for a whole trace.

*inputs*
	For each: *path*, *format*, *frequency*, *records*, *samples*, *facts*, *metrics*
	and *keys*.

# EXAMPLES

	xhost info -f json app.xray | jq .repairs

# SEE ALSO

*xhost-trace*(1), *xhost-account*(1)
