xhost-tail(1)

# NAME

xhost-tail - what makes a function's slowest calls slow

# SYNOPSIS

*xhost tail* *--function* _NAME_ [_OPTIONS_] _INPUT_...

# DESCRIPTION

The *tail* is the function's calls that are at or above the percentile and slower
than the median. The *typical* calls are the others from the 25th to the 75th
percentile. A call path's *excess* is its mean self time in a tail call, less that
in a typical call. The paths below the function are ranked by their share of all
the excess.

A recursive function's outermost calls are compared, and its inner calls are
paths below them. Open and clipped calls are left out.

## One-offs

One stall of the machine can outweigh a cause that made many calls slow. But
stalls strike a path as often as it runs, while a cause comes back to the same
path. So the number of tail calls that each path leads in is tested against its
share of the time outside the tail (binomial, at 5% over all paths). If some path
*stands out* in that test with two calls or more, a tail call is set apart as a
*one-off* when its leading path:

- does not stand out,
- leads in under a quarter of the tail calls, and
- has more excess in this call than the median call takes.

One-offs get a table of their own, and the first table ranks the rest of the
tail. A warning says so if they hold most of the excess. A rare but real delay on
a busy path looks the same as a stall: if it is the same path in every recording,
suspect the code.

## Pre-emption

A trace bills a thread's wait for a CPU to whatever function it was in. If the
input has off-CPU time, as uftrace's can, the tail is chosen and explained
without it, and a second table shows its part in the tail of the whole
durations. Otherwise record with fewer threads than idle cores. A warning says
that the excess is *scattered* when any of these holds:

- No path has 30% of it.
- No path has 80%, and over 40% is spread like the time of a typical call.
- Over half is on paths that do not stand out, and that each lead in under half
  of the tail calls.
- Over half of the tail calls are one-offs.

## Memory

The input is read once. Each call's self times wait in a temporary file in
*TMPDIR*, at 16 bytes a path.

# OPTIONS

@OPTIONS@

# OUTPUT

A path *occurs in* the tail calls that take it, and *leads in* those where it has
the most excess. A true cause leads in many.

JSON has *frequency*, *function*, *percentile*, *calls*, *scattered*, *median*, *threshold*
(the duration at the percentile), *tail_calls*, *tail_sum*, *typical_calls*,
*typical_sum* and *causes*, the largest first. A cause has *path* (names, from the
function down), *share* (0 to 1), *excess*, *leads*, and its own part of the four
counts and sums. *one_offs* and *off_cpu* are null, or have *share* and the keys from
*median* on: the first for the calls set apart, which the outer figures leave out,
the second for the whole durations. In both, and in their tables, shares are of
the whole tail's excess. Times are ticks.

# EXAMPLES

	xhost tail -m server --function handle_request --percentile 99.9 server.xray

# SEE ALSO

*xhost-trace*(1), *xhost-calls*(1) for the slow calls themselves
