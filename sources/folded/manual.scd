xhost-folded(1)

# NAME

xhost-folded - read folded stacks

# SYNOPSIS

*xhost* _PLUGIN_ [_OPTIONS_] _STACKS.folded_

# DESCRIPTION

This source reads lines such as _main;parse;read 120_, as *flamegraph.pl* takes
them. They come from the stackcollapse scripts, async-profiler, py-spy's raw
format and *xhost flame -f folded*. It is chosen by the file's content.

The format has no unit, so a figure counts as that many _samples_. It has no
times, threads or addresses either. Frames keep their whole names, and one
without a name is _[unknown]_. Equal stacks add up.

A figure with decimals is rounded, with a warning. If all lines in the first
64 KiB end in two figures, as those of *difffolded.pl* do, they are the metrics
_before_ and _after_; the default is _after_.

Blank lines, indentation, CRLF and byte order marks change nothing. A line that
begins with "# " is a comment. Any other line without a figure is an error.

# REPAIRS

*stray_bytes*
	The file ends inside a stack, which is left out. A file that is cut inside
	its last figure cannot be told from a whole one.

# LIMITS

A line may have 64 MiB and 1,048,576 frames, and a figure 64 bits.

# EXAMPLES

```
xhost account stacks.folded
xhost diff --baseline before.folded after.folded
```

# SEE ALSO

*xhost-trace*(1), *xhost-flame*(1)
