xhost-replay(1)

# NAME

xhost-replay - calls in the order in which they began, indented

# SYNOPSIS

*xhost replay* [*--min-duration* _TIME_] [*--max-depth* _N_] [*-m* _BINARY_] _INPUT_...

# DESCRIPTION

Prints what a function trace did, line by line, with durations, arguments,
results and events:

```
          time  duration   thread       function
  0.000020641s              16541 edge  main {
  0.000026350s    188 µs    16541 edge    add (arg1=7) → retval=8
  0.000565132s              16541 edge    quit {
  0.000565352s      0 ns    16541 edge      exit  [open]
  0.000565352s    220 ns    16541 edge    } quit  [open]
```

A call has one line if nothing else is shown before its end. Otherwise it opens
with *{*, and the line that closes it has its duration and its short name. *time* is that of the
line's record, as *--from* and *--to* take it. A thread has its process's name and
its own, where the trace says them. The marks in brackets are the _flags_ of
*xhost-calls*(1). An event shows the first 200 bytes of its payload.

The threads of a file are merged by time, through a temporary file in *TMPDIR*
if the trace is long. Pick one with *--thread*.

From a pipe, an XRay basic log or YAML trace is printed as it arrives, in the
order of the input, and without times and threads' names. The last entry waits
for the next record, and under *--min-duration* for the end of a call that is long
enough. Other formats must be read to their end first.

# OPTIONS

@OPTIONS@

# EXAMPLES

The outline of a run:

	xhost replay --min-duration 1ms --max-depth 4 uftrace.data

What one thread did in a slow millisecond:

	xhost replay -m app --thread 4242 --from 1.5s --to 1.501s app.xray

Follow a running program:

	tail -c +1 -f xray-log.app.\* | xhost replay -m app --min-duration 100us -

# SEE ALSO

*xhost-trace*(1), *xhost-calls*(1), *xhost-tree*(1)
