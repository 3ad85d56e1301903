xhost-diff(1)

# NAME

xhost-diff - which functions got slower between two sets of runs

# SYNOPSIS

*xhost diff* [_OPTIONS_] *--baseline* _A_ [*--baseline* _A2_]... _B_ [_B2_]...

# DESCRIPTION

Each input is one run, and a folder of inputs stands for all of them. Functions
are matched by name, so the two sides may be different builds, with different
clocks. Record three or more runs a side, five for a percentile, and take turns
between the sides. *--baseline* takes one path: after *-b old?.xsum* the shell makes all but the first
a new run, and a warning says so.

## Measures

*--measure* chooses a function's *cost* in a run:

*self*
	The median self time of a call. It finds the function whose own code got
	slower, but not more calls, an added callee, or a few slow calls.

*total*
	The median duration of a call, with its callees.

*p90*, *p99*
	That percentile of the durations. XRay's basic mode writes out every 1,024
	records, inside some call; if that is 1% of the calls, record with a larger
	*thread_buffer_size*.

*calls*
	Its calls per call of its caller; for a root, per run. Several callers count
	by how much each uses it, and a caller that one side lacks, as after
	inlining, is passed over.

Inputs without single durations, such as summaries under *--root* or another
filter, have means in place of medians, and no percentiles.

For samples, *self* and *total* are weights in the *--metric*, so the sampling rate
does not matter. Metrics in different units are refused. If some runs have no
weights, as summaries of version 1, numbers of samples are compared, with a
warning.

*--function* takes a name or a pattern, as in *xhost-account*(1). The other functions
still measure the drift, but are neither judged nor listed.

## Drift

A run's *drift* is the median, over functions that are in every run, of how far
each one's self time is from its usual one. For *p90* and *p99* those are the 90th
percentiles, which follow a machine's slow spells. It takes three such functions;
for measures other than *self*, two do if they agree and neither is slower.

Drift is taken out of every change but that of *calls*. So a change that slows most
functions alike shows as drift alone; *--fail-drift-above* limits that. If most of
those functions lie under the chosen ones, drift cannot be told from a change to them, so
their intervals reach up to the change with the drift in it.

## Verdicts

Each run is one measurement, however many calls it has. The interval is Student's
for the logarithms of the costs. That of a time or weight is widened for a function with few calls or
samples, for a percentile near which the durations rise steeply, and by one tick
of the clock. The *limit* is *--fail-above*, or else 10%.

*slower*, *faster*
	The whole interval is past the limit.

*same*
	The interval rules out a slowdown past the limit.

*inconclusive*
	It neither shows one nor rules one out.

*added*, *removed*
	Only one side's runs have the function. If the added ones take more of a run
	than the limit, a closing line says so, and how a whole run changed.

*negligible*
	It is below *--min-share* on both sides, or stands for off-CPU time. The
	share is of the self time for *self*, and otherwise of the total time.

One run a side shows added and removed functions, calls, and the size of each
change. It cannot show whether two runs of one build would differ as much, so
every change is inconclusive.

Without *--fail-unproven*, only *slower* fails *--fail-above*.

## More calls

Whatever the measure, a list below the table names each function that a caller
calls more often, past the limit in every pair of runs, and what the extra calls
add to that caller's time. It has those that take *--min-share* of the run, or
that concern a *--function*.

## Waiting

A trace does not show that a thread waits. A function *seems to wait* if it has no
more calls than the run has threads, its self time is a quarter to all of the
run's length, and other functions ran beside it. It is judged as usual, but
listed after the others that are judged.

# OPTIONS

@OPTIONS@

# OUTPUT

A side's figures are medians over its runs, with the drift still in them. The
table's share and calls are those of the new runs, if they have the function.
A terminal of under 110 columns gets fewer figures, to leave room for the names.

JSON has *frequency*, *verdict*, *measure*, *metric* (*name* and *unit*), *baseline_runs*,
*candidate_runs*, *limit*, *drift*, *functions* and *more_calls*. Changes are fractions:
0.1 is 10% slower. Times are ticks, or nanoseconds if the clocks differ. What is
unknown is null.

A function has *name*, *verdict*, *change*, its interval *low* and *high*, *raw_change*
(with the drift), *waits*, *baseline* and *candidate*. A side is null, or has *runs*,
*calls*, *cost*, *self*, *share*, and its total and self amounts in the metric, *weight*
and *self_weight*. For samples, *cost* and *self* are numbers of samples.

An item of *more_calls* has *name*, *caller*, the calls per call of the caller *before*
and *after*, and *caller_change*.

# EXIT STATUS

3 if a *--fail* option's limit is passed. The output is written all the same.

# EXAMPLES

A gate for CI, with a table for the pull request:

```
xhost diff --fail-above 10 -f markdown -o diff.md \\
    --baseline-binary old/app -b old1.xray -b old2.xray -b old3.xray \\
    -m new/app new1.xray new2.xray new3.xray
```

A gate on one function's tail latency, with a folder of runs for each side:

	xhost diff --function request --measure p99 --fail-above 10 -b old/ new/

# SEE ALSO

*xhost-trace*(1), *xhost-graph-diff*(1), *xhost-tail*(1)
