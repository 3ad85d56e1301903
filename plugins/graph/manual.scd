xhost-graph(1)

# NAME

xhost-graph - the call graph, for Graphviz

# SYNOPSIS

*xhost graph* [_OPTIONS_] _INPUT_...

# DESCRIPTION

Draws a vertex for each function and an edge from each caller to each callee.
Labels and colours show a figure of *xhost-account*(1). For samples, *count* is how
many passed through, *sum* is their weight in the *--metric*, and *self* is the weight
of those that ended there.

A recursive function's *sum* counts each moment once. On an edge within a
recursion it is a bound, marked ≤, and at most the callee's total. A function
says how many of its calls were *unwound*: they had no exit, so their times are
too long.

Nothing is left out unless you ask. A function weighs as much as the time spent
in it and its callees, with recursion counted once. *--max-nodes* keeps the
matches of *--focus*, then their callers and callees, then the heaviest of the
rest. A wrapper, which spends over 99% of its time in one callee, ranks low.
Pruning changes no figure, and the root still reaches every function.

# OPTIONS

@OPTIONS@

# OUTPUT

A vertex is *F* and the function's id, quoted if that is negative. Roots hang from
*F0*. An edge is written as

	F1 -> F2 [label="15"];

A dashed edge has only open calls. A dotted one passes through functions that
are left out. Colours run from cream to dark red with the square root of the
figure's share of the largest one drawn. In SVG, a shortened name shows in full
on hover, and an edge names its ends.

The caption names the metric, the figures, the filters, what was pruned, and the
run's warnings.

Times have three digits and a unit. *llvm-dot* is the layout of *llvm-xray graph*,
with seven digits in seconds, names cut at 40 bytes, sums that add nested calls,
and no caption or marks.

# EXAMPLES

The 40 functions that matter most, coloured by self time:

	xhost graph -m app --max-nodes 40 -v sum -b self app.xray | dot -Tsvg >app.svg

The 99th percentile of each way into and out of a function:

	xhost graph -m app --focus '^rehash' -e 99p -c 99p app.xray | dot -Tsvg >r.svg

# SEE ALSO

*xhost-trace*(1), *xhost-graph-diff*(1), *dot*(1)
