xhost-account(1)

# NAME

xhost-account - calls, time and latency percentiles by function

# SYNOPSIS

*xhost account* [_OPTIONS_] _INPUT_...

# DESCRIPTION

Lists each function that has finished calls, the most expensive first.
Percentiles are exact: p is the sorted duration at index floor(n \* p).

Calls that are open at the end, or cut by *--from* or *--to*, count in no figure.
They are listed apart, with the time that was seen; recursion counts once there.
A frame of *--by* that is no function, such as a module, also has that time in
its total and self time, so that the rows add up to the whole.

For samples it gives the weight that passed through each function and that ended
there, its shares of all samples that the filters keep, and its module.
*--metric* _A_,_B_ puts several metrics side by side, and the first sets the order.
A profiling-mode file has calls and times, but no single durations.

*--function* takes a name with or without its parameters, a symbol, an id, or a
POSIX extended expression. One that begins with ^, ends with $, or has .\* or .+
is searched for in each name. Any other, such as read|write, must match all of
it. The same holds for each option of another command that names a function.

# OPTIONS

@OPTIONS@

# OUTPUT

JSON has *frequency* (ticks per second, 0 if unknown), *unit* (ticks or samples),
*metric* (its *name* and *unit*), *functions* and *open*.
CSV has a row for each function, and names open calls on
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

*process*, *thread*, *process_name*, *thread_name*
	With *--per-thread*.

*weight*, *self_weight*
	On samples, where *count*, *sum* and *self* are numbers of samples: the total
	and the self figure in the metric. CSV names it in *metric* and *metric_unit*.

*module*
	On samples, the name of the function's file; "[several]" if files of
	different names have it, which *--by function,module* tells apart.

With several metrics, JSON lists them in *metrics*, and each row has *metrics* too:
by name, the *count*, *weight* and *self_weight*. CSV repeats its four columns for
the second metric as *weight_2* and so on.

An entry of *open* has *id*, *name*, *count*, *sum*, *outermost* and *self*.
The formats *llvm-text* and
*llvm-csv* are those of *llvm-xray account*, with times in seconds.

# EXAMPLES

Where the time goes:

	xhost account -m app --sort self --top 20 app.xray

Latency by the value of the first argument:

	xhost account -m app --by function,arg.0 --function serve app.xray

Libraries, by two events:

	xhost account --by module --metric cycles,cache-misses perf.data

The worst tails, for a spreadsheet:

	xhost account -m app --sort 99p -f csv -o tails.csv app.xray

# SEE ALSO

*xhost-trace*(1), *xhost-graph*(1), *xhost-stack*(1)
