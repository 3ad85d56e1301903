xhost-order(1)

# NAME

xhost-order - the hot functions, in an order for the linker

# SYNOPSIS

*xhost order* [_OPTIONS_] _INPUT_...

# DESCRIPTION

Lists the functions of one binary that ran, so that the linker puts them side by
side. They then take fewer pages and cache lines. The binary is chosen as in
*xhost-heatmap*(1), and must be compiled with *-ffunction-sections*.

Each function is put behind its most frequent caller, as long as the cluster stays
under 1 MiB and keeps an eighth of its heat per byte. The clusters with the most heat
per byte come first.

[[ *Input*
:[ *Heat*
:[ *Calls*
|  Branch stacks (*perf record -b*)
:  Bytes run
:  Branches to a function's first byte
|  Call chains (*perf record -g*)
:  Samples
:  The chains
|  A function trace
:  Calls
:  The trace

With *--startup* a function trace gives the order of first calls, which lets a program
start with fewer page faults.

Local functions with one name are one line, since the linker cannot tell them apart.
Code without a symbol is left out, with a warning past 1%, and is an error past half.

# OPTIONS

@OPTIONS@

# OUTPUT

*symbols* has one linker symbol a line. *sections* has the four section names that a
compiler may give each function.

# EXAMPLES

```
xhost order -m app -o app.order perf.data
clang -O2 -ffunction-sections -fuse-ld=lld -Wl,--symbol-ordering-file=app.order ...

xhost order -f sections --startup -m app -o app.order app.xray
gcc -O2 -ffunction-sections -fuse-ld=gold -Wl,--section-ordering-file=app.order ...
```

# SEE ALSO

*xhost-trace*(1), *xhost-cdf*(1), *xhost-bolt*(1)
