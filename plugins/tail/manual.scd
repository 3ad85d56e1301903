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

## Tail calls

XRay logs a function's exit before it jumps to its last callee. If that callee is
not traced, its time lies in the gap before the thread's next record. So that
gap is a path of its own, such as *wait_for_db (after its tail call)*. It also
holds what the caller does next, up to its next traced call. Build with
*-fno-optimize-sibling-calls* to tell the two apart.

## Values that mark the slow calls

If the function's calls have arguments or results, a value such as *arg.tenant = 7*
or a range such as *arg.0 >= 4096* is named when all of these hold:

- Five or more tail calls have it, with a quarter of the tail's calls or excess.
- A call that has it is at least five times as likely to be in the tail.
- At most 60% of the other calls have it.
- Chance would give some such value in under 1 of 1,000 recordings.

A mark goes with slow calls, and need not cause them. An argument that keeps
rising, as an id does, may only tell when they happened; the row says so. For
the arguments of callees, use *--by function,arg.*_NAME_, which puts them in the
paths.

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
that the excess is *scattered* when no path has 80% of the whole tail's, and any
of these holds:

- No path has 30% of it.
- Over 40% is spread like the time of a typical call.
- Over half is on paths that do not stand out, and that each lead in under half
  of the tail calls.
- Over half of the tail calls are one-offs.

If one path has 80% but leads in under half of the tail calls, the warning says
that instead.

## Memory

The input is read once. Each call's self times wait in a temporary file in
*TMPDIR*, at 16 bytes a path and 32 a value, plus its text. The first 64 argument
names are searched, for the values of about 256 tail calls. Texts are told apart
whole, and shown up to 200 bytes.

# OPTIONS

@OPTIONS@

# OUTPUT

A path *occurs in* the tail calls that take it, and *leads in* those where it has
the most excess. A true cause leads in many.

JSON has *frequency*, *function*, *percentile*, *calls*, *scattered*, *median*, *threshold*
(the duration at the percentile), *tail_calls*, *tail_sum*, *typical_calls*,
*typical_sum* and *causes*, the largest first. A cause has *path* (names, from the
function down), *after_tail_call*, *share* (0 to 1), *excess*, *leads*, and its own part of the four
counts and sums. *one_offs* and *off_cpu* are null, or have *share* and the keys from
*median* on: the first for the calls set apart, which the outer figures leave out,
the second for the whole durations. In both, and in their tables, shares are of
the whole tail's excess. Times are ticks.

*marks* lists the values, the strongest first. Each has *argument*, *relation* (=, >=
or <=), *value* as text, *follows_time*, and the *tail_calls* and *other_calls* that
have it. One-offs count as tail calls here.

# EXAMPLES

	xhost tail -m server --function handle_request --percentile 99.9 server.xray

# SEE ALSO

*xhost-trace*(1), *xhost-calls*(1) for the slow calls themselves
