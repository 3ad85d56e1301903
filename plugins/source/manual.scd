xhost-source(1)

# NAME

xhost-source - the hottest source lines, with their text

# SYNOPSIS

*xhost source* [_OPTIONS_] _INPUT_...

# DESCRIPTION

Ranks source lines across the program and all its libraries, in the chosen
metric. It takes samples. Their lines come from the debug data of the binaries,
as *-g* makes it, or from the input itself, as in a pprof or speedscope profile.

*self*
	What was sampled in the line's own instructions. Inlined code counts on its
	own lines, in its own function.

*total*
	Also what was sampled in the calls that the line makes, inlined or not. A
	sample counts once, however often a recursion passes the line. Calls that
	were not inlined need stacks, as from *perf record -g*.

The heading gives the share of samples in code without lines. Above 5% there is
also a warning.

With *--list*, each matching function is shown with the lines around its hot
ones. A stretch of more than 12 lines without samples keeps only its ends.

# OPTIONS

@OPTIONS@

# SOURCE FILES

A file is sought in each *--source-dir*, by ever shorter ends of its path; then
beside its binary, if the path is relative; then where the path says. xhost
cannot tell whether it has changed since the build. A file over 64 MiB is not
read, and a line is cut at 400 bytes.

# FORMATS

*csv*, *json*
	_file_, _line_, _function_, _module_, _self_, _total_ and _text_ for each
	line. JSON has them in _lines_, beside _metric_, _total_ and _without\_line_.

# EXAMPLES

```
xhost source perf.data
xhost source --list '^parse' --source-dir ~/src/app perf.data
xhost source --metric alloc_space --sort total heap.pb.gz
```

# SEE ALSO

*xhost-trace*(1), *xhost-flame*(1), *xhost-autofdo*(1)
