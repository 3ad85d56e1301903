xhost-bolt(1)

# NAME

xhost-bolt - a profile for llvm-bolt, which then needs no perf

# SYNOPSIS

*xhost bolt* [_OPTIONS_] _INPUT_...

# DESCRIPTION

Writes BOLT's pre-aggregated profile of one binary, which is chosen as in
*xhost-heatmap*(1). It is small, and BOLT reads it without perf and without the
recording. xhost reads it too.

With branch stacks it has a line *B* for each taken branch and *F* for each run of code
between two. Branches from or to another file are left out, and no branch is marked as
mispredicted. Without branch stacks it has a line *S* for each sampled address, and
*perf2bolt* then needs *-ba*, or it finds nothing.

# OPTIONS

@OPTIONS@

# EXAMPLES

Link the program with *-Wl,--emit-relocs*, so that BOLT can move its functions.

```
xhost bolt -m app -o app.pa perf.data
perf2bolt app --pa -p app.pa -o app.fdata
llvm-bolt app -data app.fdata -o app.bolt -reorder-blocks=ext-tsp \\
    -reorder-functions=cdsort -split-functions
```

# SEE ALSO

*xhost-trace*(1), *xhost-order*(1), *xhost-autofdo*(1)
