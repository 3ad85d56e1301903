xhost-perf-script(1)

# NAME

xhost-perf-script - read the text that perf script prints

# SYNOPSIS

*perf script* | *xhost* _PLUGIN_ [_OPTIONS_] *-*

# DESCRIPTION

This source reads samples as *perf script* prints them, with call chains, branch
stacks and mappings. It is chosen by the text's content. Where _perf.data_ is at
hand, give xhost that: it is faster, and says more.

Any of these fields may be chosen with *-F*: _comm_, _pid_, _tid_, _cpu_, _time_,
_period_, _event_, _ip_, _sym_, _symoff_, _dso_, _srcline_ and _brstack_. The text
of a tracepoint is passed over. Lines of other kinds are errors.

*Metrics*
	Each event is one, and sums its periods. The default is the first that the
	text names. Events are taken from the first 4 MiB, which with *--header* lists
	them all. One that first appears later is left out with a warning, unless
	*--event* names it.

*Names*
	Functions keep the names in the text, so no binary is needed. Frames marked
	"(inlined)" show only with *--inline*. Samples without any names get theirs
	from the binaries.

*Addresses*
	*heatmap*, *autofdo* and *source* need to know where each file was loaded.
	Print that with *--show-mmap-events*, as for llvm-profgen. It is not needed
	for a program that is not position-independent, nor for call chains that
	have file offsets and the field _dso_. The text has no build ids unless it was
	recorded with *--buildid-mmap*, so make sure that the binary is the same.

*Processes*
	By default perf prints only thread ids, and each thread then counts as a
	process. Add *-F +pid* or *--show-task-events*.

A line with only a number says how often the next sample came, as in
llvm-profgen's aggregated traces. With a blank behind it, it is a thread's id.
CRLF, byte order marks and lines that begin with "# " change nothing, and nor do
blank lines where samples have a heading.

# REPAIRS

*stray_bytes*
	The text ends inside a line, whose sample is left out.

*lost_records*
	The kernel dropped records, as *--show-lost-events* prints.

# LIMITS

A line may have 64 MiB, and a sample 1,048,576 frames and 65,536 branches. There
may be 1,024 events and 4,194,304 mappings. *--from* and *--to* read the text
twice, so they need a file and not a pipe.

# EXAMPLES

```
perf script | xhost flame -o flame.svg -
perf script -F ip,brstack --show-mmap-events > lbr.txt
xhost autofdo -m app -o app.prof lbr.txt
```

# SEE ALSO

*xhost-trace*(1), *xhost-autofdo*(1), *xhost-heatmap*(1)
