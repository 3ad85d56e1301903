xhost-xsum(1)

# NAME

xhost-xsum - read a summary

# SYNOPSIS

*xhost* _PLUGIN_ [_OPTIONS_] _FILE_.xsum...

# DESCRIPTION

This source lets plugins read the files that *xhost-summary*(1) writes. It is
chosen by the file's content, and needs no binary. It reads, and checks, only the
tables that the run uses.

*--metric* and *--event* choose among the metrics of samples. The default is the one
that the summary was made with, and sampled addresses are only of that one. Only
a recording can add events up, as in *--event* _A_,_B_.

*--root*, *--exclude*, *--thread*, *--by* and *--where* work on the stored call trees.
They give the same counts, totals and weights as on the trace itself, but no
percentiles and no addresses, and self times include those of open calls. What
needs single calls or samples is refused: *--from*, *--to*, and the keys *cpu* and
*arg*, and on samples *command* and *line*. So is *module* if a function, such as
*memset*, lies in several. Apply those when you make the summary.

A summary of format version 1 has *samples* as its only metric, and its trees do
not mark unwound calls.

# SEE ALSO

*xhost-trace*(1), *xhost-summary*(1), *xhost-fleet*(1)
