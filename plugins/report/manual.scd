xhost-report(1)

# NAME

xhost-report - one HTML page that shows it all, and works offline

# SYNOPSIS

*xhost report* [_OPTIONS_] *-o* _FILE_ _INPUT_...

# DESCRIPTION

Writes one file that needs nothing but a browser of 2024 or later. It holds
function names, figures, the run's warnings, and the names of the input files
without their folders. It holds no arguments and no source text.

*xhost-view*(1) serves the same page with every call in it.

# OPTIONS

@OPTIONS@

# THE PAGE

*Summary*
	The metric, the filters and the run's warnings. The trace is called intact only
	if there are no repairs, warnings or filters.

*Timeline*
	A flame chart for each thread. Where calls are too close to draw, the longest
	is solid and the stretch of the others pale, so no outlier is lost. Neighbouring
	samples with the same frame form one span. Threads share the height; a click on
	a thread's heading shows all its levels.

*Flame graph*
	Click a frame to zoom to it and choose its function. Frames that are too narrow
	share a grey bar, which opens them 12 at a time. _Bottom up_ starts from each
	function's self time, with its callers below.

*Functions*
	Click a heading to sort, and a row to choose a function. _Total_ counts a
	recursion once, as _outermost_ does in *xhost account -f json*. Calls that
	are open at the end, or cut by *--from* and *--to*, count in _Self_, _Total_
	and _Calls_, but not as latency. Names are shown without template arguments
	and parameters; a mark such as _2/5_ tells those apart that are then alike.
	_unwound_ marks a function of which some calls had no exit.

*The chosen function*
	Its full name, exact percentiles, a histogram of durations, callers and
	callees. Samples and XRay profiles have no durations. The ten functions with the
	most total time, and ten more with the most self time, also have a heat map of
	latency over time, their slowest calls, and the causes that *xhost-tail*(1)
	finds. A click on a percentile, a bar, a cell or a slow call goes to that call.
	Where comparing all calls would take long, the causes come from the slowest and
	a random draw of the others, and the page says so.

*Code layout*
	The pictures of *xhost-heatmap*(1) and *xhost-cdf*(1), for samples, or for a
	trace with its binary.

*Trace health*
	The inputs, and each kind of repair with its count and first place.

The thread picker applies to the summary, the flame graph and the functions. The
search takes text in any case, or a _/regular expression/_ with flags such as _i_.
It looks in the short and the full names; a match in the full name alone is paler.

The address holds the thread, search, zooms, order, function and call. So a view
survives a reload, can be sent with the file, and Back undoes a step.

# KEYS

[[ */*
:< search
|  *Enter*, *Shift+Enter*
:  in the search: the next match, the one before
|  *Tab*
:  the next control, or the next group of them
|  *Arrows*
:  move between frames, rows or slow calls
|  *Enter*, *Escape*
:  in the flame graph: zoom in, and back out by one step
|  *W*, *S*, the wheel
:  zoom the timeline
|  *A*, *D*, a drag
:  pan it
|  *F*, a double click
:  fit the chosen call

# SIZE

The file stays under 5 MB, however long the trace. It has at most 30,000 frames in 1,000 rows, 3,000 functions and 12,000 pairs of caller and
callee. The 32 busiest threads can be picked, and share three times that room.
The smallest go first, and the page says what they add up to. Names are
shortened to 4,000 characters. The timeline has 40,000 calls on 200 levels of the
200 threads with the most, and a closer look around the slowest. If long names
make all this too large, each of these numbers is halved until it fits.

While it is made, the timeline takes a temporary file in *TMPDIR*, at 12 to 16
bytes a call. *--no-timeline* does without.

# EXAMPLES

```
xhost report -m app -o report.html xray-log.app.*
xhost report --title 'After the fix' -o report.html perf.data
```

# SEE ALSO

*xhost-trace*(1), *xhost-view*(1), *xhost-account*(1), *xhost-flame*(1)
