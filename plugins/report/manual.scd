xhost-report(1)

# NAME

xhost-report - one HTML page that shows it all, and works offline

# SYNOPSIS

*xhost report* [_OPTIONS_] *-o* _FILE_ _INPUT_...

# DESCRIPTION

Writes one file that needs nothing but a browser of 2024 or later. It holds
function names, figures, and the names of the input files without their folders.

# OPTIONS

@OPTIONS@

# THE PAGE

*Flame graph*
	Click a frame to zoom to it and choose its function.

*Functions*
	Click a heading to sort, and a row to choose a function. _Total_ counts a
	recursion once, as _outermost_ does in *xhost account -f json*. Calls that
	are open at the end, or cut by *--from* and *--to*, count in _Self_, _Total_
	and _Calls_, but not as latency. Names are shown without template arguments
	and parameters; a mark such as _2/5_ tells those apart that are then alike.

*The chosen function*
	Its full name, exact percentiles, a histogram of durations, callers and
	callees. Samples and XRay profiles have no durations.

*Code layout*
	The pictures of *xhost-heatmap*(1) and *xhost-cdf*(1), for samples, or for a
	trace with its binary.

*Trace health*
	The inputs, and each kind of repair with its count and first place. If there
	are repairs, this comes before the flame graph.

The thread picker applies to all but these last two. The search takes text in any
case, or a _/regular expression/_. It looks in the short names, and in the full
ones if no short name matches.

# KEYS

[[ */*
:< search
|  *Tab*
:  the next control, row, caller or callee
|  *Arrows*
:  move between frames
|  *Enter*, *Escape*
:  zoom in, zoom out

# SIZE

The file's size follows what it shows, not the length of the trace. It has at
most 30,000 frames in 1,000 rows, 3,000 functions and 12,000 pairs of caller and
callee. The 32 busiest threads can be picked, and share three times that room.
The smallest go first, and the page says what they add up to. Names are
shortened to 4,000 characters.

# EXAMPLES

```
xhost report -m app -o report.html xray-log.app.*
xhost report --title 'After the fix' -o report.html perf.data
```

# SEE ALSO

*xhost-trace*(1), *xhost-account*(1), *xhost-flame*(1)
