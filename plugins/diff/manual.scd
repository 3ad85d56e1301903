xhost-diff(1)

# NAME

xhost-diff - which functions got slower between two sets of runs

# SYNOPSIS

*xhost diff* [_OPTIONS_] *--baseline* _A_ [*--baseline* _A2_]... _B_ [_B2_]...

# DESCRIPTION

Each input is one run. Functions are matched by name, so the two sides may be
different builds, with different clocks. Record three or more runs a side, and
take turns between the sides.

A function's *cost* in a run is its median self time per call. For inputs without
single durations it is the mean, and for samples the number of self samples.

A run's *drift* is the median, over functions that are in every run, of how far
each is from its usual cost. It takes three such functions. Drift is taken out of
every change, so a change that slows most functions alike shows as drift alone;
*--fail-drift-above* limits that.

Each run is one measurement, however many calls it has. The interval is Student's
for the logarithms of the costs. It is widened for a function with few calls or
samples, and by one tick of the clock. The *limit* is *--fail-above*, or else 10%.

*slower*, *faster*
	The whole interval is past the limit.

*same*
	The interval rules out a slowdown past the limit.

*inconclusive*
	It neither shows one nor rules one out.

*added*, *removed*
	Only one side's runs have the function.

*negligible*
	It is below *--min-share* on both sides, or stands for off-CPU time.

One run a side shows added and removed functions, calls, and the size of each
change. It cannot show whether two runs of one build would differ as much, so
every change is inconclusive.

Without *--fail-unproven*, only *slower* fails *--fail-above*. More calls, an
added function, and a few slow calls that leave the median alone do not.

# OPTIONS

@OPTIONS@

# OUTPUT

A side's figures are medians over its runs, with the drift still in them. The
table's share and calls are those of the new runs, if they have the function.
A terminal of under 110 columns gets fewer figures, to leave room for the names.

JSON has *frequency*, *verdict*, *measure*, *baseline_runs*, *candidate_runs*, *limit*,
*drift* and all *functions*. Each has *name*, *verdict*, *change*, its interval *low* and
*high*, *raw_change* (with the drift), *baseline* and *candidate*. A side is null, or
has *runs*, *calls*, *cost*, *self* and *share*. Changes are fractions: 0.1 is 10% slower.
Times are ticks, or nanoseconds if the clocks differ. What is unknown is null.

# EXIT STATUS

3 if a *--fail* option's limit is passed. The output is written all the same.

# EXAMPLES

A gate for CI, with a table for the pull request:

```
xhost diff --fail-above 10 -f markdown -o diff.md \\
    --baseline-binary old/app -b old1.xray -b old2.xray -b old3.xray \\
    -m new/app new1.xray new2.xray new3.xray
```

# SEE ALSO

*xhost-trace*(1), *xhost-graph-diff*(1), *xhost-tail*(1)
