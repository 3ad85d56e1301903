xhost-account(1)

# NAME

xhost-account - calls, time and latency percentiles by function

# SYNOPSIS

*xhost account* [_OPTIONS_] _INPUT_...

# DESCRIPTION

Lists each function that has finished calls, the most expensive first.
Percentiles are exact: p is the sorted duration at index floor(n \* p).

Calls that are open at the end, or cut by *--from* or *--to*, count in no figure.
They are listed apart, with the time that was seen.

For samples it gives the counts that passed through each function and that ended
there. A profiling-mode file has calls and times, but no single durations.

# OPTIONS

@OPTIONS@

# OUTPUT

JSON has *frequency* (ticks per second, 0 if unknown), *unit* (ticks or samples),
*functions* and *open*. CSV has a row for each function, and names open calls on
standard error. A figure that the input cannot give is null, or empty in CSV.

*id*, *name*, *file*, *line*
	The function, and where it begins.

*count*, *unwound*
	Its finished calls, and how many of them had no exit, as after an exception.
	Those are timed to the end of a caller, so their durations are too long.

*sum*, *outermost*, *self*
	The durations of all calls; of those not nested in a call of the same
	function; and of all calls, less their callees. The table calls the sum
	"total", and shows the outermost time only where recursion makes it differ.

*min*, *median*, *p90*, *p99*, *p999*, *max*
	Of the durations.

*process*, *thread*
	Their ids, with *--per-thread*.

An entry of *open* has *id*, *name*, *count* and *sum*. The formats *llvm-text* and
*llvm-csv* are those of *llvm-xray account*, with times in seconds.

# EXAMPLES

Where the time goes:

	xhost account -m app --sort self --top 20 app.xray

The worst tails, for a spreadsheet:

	xhost account -m app --sort 99p -f csv -o tails.csv app.xray

# SEE ALSO

*xhost-trace*(1), *xhost-graph*(1), *xhost-stack*(1)
