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

A trace bills a thread's wait for a CPU to whatever function it was in. If the
input has off-CPU time, as uftrace's can, the tail is chosen and explained
without it, and a second table shows its part in the tail of the whole
durations. Otherwise record with fewer threads than idle cores. A warning says
that the excess is *scattered* when any of these holds:

- No path has 30% of it.
- No path has 80%, and over 40% is spread like the time of a typical call.
- Over half is on paths that typical calls take too, and that each lead in at
  most two tail calls and under a quarter of them.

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
counts and sums. *off_cpu* is null, or has *share* and the keys from *median* on for
the whole durations. Times are ticks.

# EXAMPLES

	xhost tail -m server --function handle_request --percentile 99.9 server.xray

# SEE ALSO

*xhost*(1), *xhost-calls*(1) for the slow calls themselves
