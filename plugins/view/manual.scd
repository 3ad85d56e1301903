xhost-view(1)

# NAME

xhost-view - a timeline of every call, in the browser

# SYNOPSIS

*xhost view* [_OPTIONS_] _INPUT_...

# DESCRIPTION

Reads the inputs, with a progress bar on a terminal. It then prints an address as
its first line, opens that with *$BROWSER* or *xdg-open*, and serves the page of
*xhost-report*(1) until Ctrl-C. That manual describes the page and its keys.

Calls and samples go to a temporary file in *TMPDIR*, at 12 to 16 bytes each, plus
their arguments. The file has no name, so nothing is left however the run ends. If
*/tmp* is kept in memory, set *TMPDIR* to a disk for a large trace.

# OPTIONS

@OPTIONS@

# BEYOND THE REPORT

*Every call*
	The timeline zooms from the whole run to one call. A click on a call shows its
	arguments and its function's place in the source.

*Ranges*
	Drag on the ruler, or with Shift on the timeline. The flame graph, the table
	and the chosen function then cover that range alone. Calls that reach out of
	it are cut to fit, and have no latency. The table keeps _Max_, and the chosen
	function has all its percentiles.

*Every function*
	Each has its heat map, slowest calls and causes, for the picked thread and
	range. The causes also name an argument that marks the slow calls.

*Hot lines*
	With samples and debug data, the chosen function's source lines by their self
	weight, as in *xhost-source*(1).

*Metric and grouping*
	The pickers stand for *--metric* and *--by*. A choice reads the inputs again,
	which a pipe does not allow. The server keeps the command line's choice and the
	latest other one.

# ACCESS

The server listens on 127.0.0.1 alone, and the page loads nothing from elsewhere.
It answers only below the random token in its address, and only if the request's
Host is _127.0.0.1_ or _localhost_ with its port. Whoever has the address on this
machine can read names, arguments and hot source lines. Other users may see it in
the browser's command line; on a shared machine, use *--no-open* and paste it.

# EXAMPLES

```
xhost view -m app xray-log.app.*
xhost view perf.data
```

From another machine, with the same port at both ends:

```
ssh -t -L 8123:127.0.0.1:8123 server xhost view --no-open --port 8123 perf.data
```

# SEE ALSO

*xhost-trace*(1), *xhost-report*(1), *xhost-sql*(1), *xhost-tail*(1)
