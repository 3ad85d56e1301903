xhost-flame(1)

# NAME

xhost-flame - a flame graph, or a profile for pprof or speedscope

# SYNOPSIS

*xhost flame* [_OPTIONS_] *-o* _FILE_ _INPUT_...

# DESCRIPTION

Draws or exports the call tree of function traces, XRay profiles or perf
samples. Record samples with *perf record -g*; without call chains, the graph
has one row.

A call path's figure is its self time, or the samples that ended there, so the
figures add up to the same total in every format. Calls that are still open at
the end count up to their thread's last record.

# OPTIONS

@OPTIONS@

# FORMATS

*svg*
	One file for a browser, with the roots at the top and the widest callee on
	the left. Click a frame to zoom, or move with the arrow keys and press
	Enter; Escape zooms out. Search as in *xhost-report*(1). Where scripts do
	not run, it is a still picture.

	It has at most 60,000 frames in 1,000 rows. The narrowest call paths, and
	all below 0.001% of the total, are joined into grey frames.

*folded*
	A line such as _main;parse;read 120_ for each call path, in ticks or samples,
	for *flamegraph.pl* and its kin. With *--per-thread*, each begins with a frame
	such as _thread\_5_. In names, ';' becomes ':', and a space before a final
	number becomes '\_'.

*speedscope*
	One profile, or one for each thread, in nanoseconds if the clock is known.
	Calls along the same path are joined, so the "Time Order" view is no time
	line; for that, see *xhost-convert*(1).

*pprof*
	A gzipped profile with the sample types _calls_ and _time_, or _samples_.
	*--per-thread* adds the tag _thread_.

*folded* and *pprof* spell out every call path, so a recursion that is _n_ deep
takes _n_ × _n_ / 2 frames. Where that is too many, a warning says how many
levels are kept. The total stays the same, and *--depth* sets another number.

# EXAMPLES

```
xhost flame -m app -o flame.svg xray-log.app.*
xhost flame --per-thread -o threads.svg perf.data
xhost flame -f pprof -m app -o app.pb.gz app.xray && go tool pprof -top app.pb.gz
```

# SEE ALSO

*xhost-trace*(1), *xhost-report*(1), *xhost-tree*(1)
