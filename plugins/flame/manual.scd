xhost-flame(1)

# NAME

xhost-flame - a flame graph, or a profile for pprof or speedscope

# SYNOPSIS

*xhost flame* [_OPTIONS_] *-o* _FILE_ _INPUT_...

# DESCRIPTION

Draws or exports the call tree of function traces, profiles or perf samples.
Record samples with *perf record -g*; without call chains, the graph
has one row.

A call path's figure is its self time, or the weight of the samples that ended
there in the metric that *--metric* chooses. Calls that are still open at the
end count up to their thread's last record. xhost reads every format but *svg*
back, to the same stacks and figures.

# OPTIONS

@OPTIONS@

# FORMATS

*svg*
	One file for a browser, with the roots at the top and the widest callee on
	the left. Click a frame to zoom, or move with the arrow keys and press
	Enter; Escape zooms out. Search as in *xhost-report*(1). Where scripts do
	not run, it is a still picture. Its caption gives the metric, the filters and
	the run's warnings.

	It has at most 60,000 frames in 1,000 rows. The narrowest call paths, and
	all below 0.001% of the total, are joined into grey frames.

*folded*
	A line such as _main;parse;read 120_ for each call path, for *flamegraph.pl*
	and its kin. The figure is in ticks or in the metric's unit, but in samples
	where all their periods are equal. With *--per-thread*, each line begins with
	a frame such as _thread\_5_. In names, ';' becomes ':', and a space before a
	final number becomes '\_'.

*speedscope*
	One profile, or one for each thread, in nanoseconds, in bytes or without a
	unit. A profile of samples has the metric in its name.
	Calls along the same path are joined, so the "Time Order" view is no time
	line; for that, see *xhost-convert*(1).

*pprof*
	A gzipped profile. Its sample types are _calls_ or _samples_, and then each
	chosen metric; the first of those is the default. *--per-thread* adds the tag
	_thread_, and the caption is in the comments.

	Samples keep their binaries, addresses, source lines and inlined frames, with
	or without *--inline*, so *pprof -list* works. Traces and summaries have one
	location for each function, at its first line. So has a further metric that
	is sampled apart from the first. Labels of samples are not written.

*folded* and *pprof* spell out every call path, so a recursion that is _n_ deep
takes _n_ × _n_ / 2 frames. Where that is too many, a warning says how many
levels are kept. The total stays the same, and *--depth* sets another number.

# EXAMPLES

```
xhost flame -m app -o flame.svg xray-log.app.*
xhost flame --per-thread -o threads.svg perf.data
xhost flame -f pprof -m app -o app.pb.gz app.xray && go tool pprof -top app.pb.gz
xhost flame -f pprof --metric cycles,instructions -o app.pb.gz perf.data
```

# SEE ALSO

*xhost-trace*(1), *xhost-report*(1), *xhost-tree*(1), *xhost-source*(1)
