xhost-graph-diff(1)

# NAME

xhost-graph-diff - how the call graph changed between two inputs

# SYNOPSIS

*xhost graph-diff* [_OPTIONS_] _OLD_ _NEW_

# DESCRIPTION

Draws both call graphs as one, with the change of a figure as new / old - 1.

Functions are paired by name, so give each build's binary with *--m1* and *--m2*.
Without names they are paired by id, which holds only within one build. Where
several functions have one name, those with the same symbol go together and the
rest pair off in order. Times are compared in seconds, so the clocks may differ.

Samples are compared by their weight in the *--metric*, so the rates may differ.
Metrics in different units are refused. If one input has no weights, numbers of
samples are compared, with a warning. Recursion and unwound calls are treated
as in *xhost-graph*(1).

Pruning is as in *xhost-graph*(1), but a function weighs as much as its time
changed. One run against another shows noise too; *xhost-diff*(1) judges several.

# OPTIONS

@OPTIONS@

# OUTPUT

Vertices are numbered in the order of their names. What only one input has is
"added" or "removed". Magenta is more and green is less, at full strength for
twice and for half as much. The caption names the metric, the figures, the
filters, what was pruned, and the run's warnings.

*llvm-dot* is the layout of *llvm-xray graph-diff*. There, more is green, what was
removed is red, and *--name-width* counts bytes and takes 0 literally. Sums add
nested calls, and there is no caption.

# EXAMPLES

	xhost graph-diff --m1 old/app --m2 new/app --max-nodes 30 old.xray new.xray >d.dot

# SEE ALSO

*xhost-trace*(1), *xhost-graph*(1), *xhost-diff*(1)
