xhost-tree(1)

# NAME

xhost-tree - calls, total and self time by call path

# SYNOPSIS

*xhost tree* [_OPTIONS_] _INPUT_...

# DESCRIPTION

Shows each process, its threads, their root functions, and below them one node
for each call path, the most expensive first. Recursion is not folded. A call
that is still open at the end, or cut by *--from* or *--to*, counts with the time
that was seen, and its node is marked as partial. One whose calls had no
exit, as after an exception, is marked as unwound: its times are too long.

With *--callers*, the function is the root and its callers are below it. Every
node then has the figures of the function's own calls that came by that chain of
callers. A recursive function's nested calls, or frames of a sample, each count.

For samples, a node weighs those that passed through it, and its self figure
those that ended there. Order and shares follow *--metric*.

# OPTIONS

@OPTIONS@

# OUTPUT

In text, a share is of the thread's roots together. Below 32 levels, or
fewer on a narrow terminal, the indentation stops, and the depth is written as
in *[33]*.

JSON and CSV are complete unless *--depth* or *--min-share* is given. JSON has
*frequency*, *sampled*, *metric*, *threads* (ids and names) and *nodes*. CSV has a row for
each node. Parents come before their children, and times are ticks.

*id*, *parent*
	The node's place in the list, and its parent's; null for a root.

*process*, *thread*
	Their ids; null with *--merge*.

*function*, *name*, *depth*
	The function's id and name. A root has depth 0.

*count*, *partial_count*, *unwound*
	All calls, how many of them were open or cut, and how many were unwound.

*sum*, *min*, *max*, *mean*, *deviation*
	Of the durations. The deviation divides by n - 1, and is null for one call.

*self*, *self_min*, *self_max*, *self_mean*, *self_deviation*
	The same of the self times.

*weight*, *self_weight*, *module*
	On samples, where *sum* and *self* are numbers of samples; as in
	*xhost-account*(1). CSV names the metric in *metric* and *metric_unit*.

A figure that the input cannot give is null, or empty in CSV.

# EXAMPLES

The top of the tree, with all threads together:

	xhost tree -m app --merge --depth 4 app.xray

Who calls *copy_buf*, and what it costs each of them:

	xhost tree -m app --merge --callers copy_buf app.xray

# SEE ALSO

*xhost-trace*(1), *xhost-calls*(1), *xhost-flame*(1)
