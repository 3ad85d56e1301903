xhost-stack(1)

# NAME

xhost-stack - the most expensive call stacks, or all of them folded

# SYNOPSIS

*xhost stack* [_OPTIONS_] _INPUT_...

# DESCRIPTION

A stack is a call path from a root. Equal stacks of all threads are added up,
unless *--per-thread* or *--separate-threads* is given. Open calls count with the
time that was seen. A frame is marked if it has such calls, or unwound ones,
whose times are too long. For samples, the figures are weights in *--metric*.

# OPTIONS

@OPTIONS@

# OUTPUT

*text*
	The top stacks, each with its innermost function first. Every frame has the
	self time, total time and calls of the path that ends in it. The share is
	that of the stack's self time, or of its total with *--sort sum*.

*folded*
	For flame graph tools: a line such as "main;parse;read 120" for every stack
	with self time, in ticks, ordered by name. Samples give their weight, or
	their number if all weigh the same. Threads that are kept apart add
	a first frame such as "thread_5", or "thread_4:5" if thread ids repeat in
	different processes.

*llvm-text*
	The layout of *llvm-xray stack*. It ranks the calls that called nothing, by
	time and by number, and leaves open calls out.

*llvm-flame*
	As folded, in the order of *llvm-xray stack --all-stacks*, with zeros.

# EXAMPLES

	xhost stack -m app --top 5 app.xray

	xhost stack -m app -f folded app.xray | flamegraph.pl >app.svg

# SEE ALSO

*xhost-trace*(1), *xhost-flame*(1), *xhost-tree*(1)
