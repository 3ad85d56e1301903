xhost-summary(1)

# NAME

xhost-summary - the shared results as a small database that merges exactly

# SYNOPSIS

*xhost summary* *-o* _FILE_.xsum _INPUT_...

# DESCRIPTION

Writes names, source lines, each thread's call tree, the count of every distinct
duration, sampled addresses, repairs and the clock to one SQLite database. Of
samples it keeps the tree in every metric.

A summary is an input again, alone or with other summaries and traces, and needs
no binary for its names. It feeds *account*, *graph*, *graph-diff*, *stack*, *tree*,
*flame*, *diff*, *heatmap*, *cdf*, *autofdo*, *report*, *info* and *summary* itself, which is
how summaries are merged. Plugins that need single calls refuse it. *autofdo* still
needs the binary. *xhost-xsum*(1) says which filters and keys it takes later.

It records the filters and keys that it was made with, and the run's warnings.
Reading it repeats them as notes, also after a merge; of each kind, 32 at most.

Merging is exact, in any grouping and order. Functions join by name, threads by
their ids, and addresses by build id. A thread that inputs name differently takes
the name that sorts first.

Inputs with one clock frequency stay in its ticks. If the frequencies differ, all
is converted to nanoseconds. Each duration is then rounded once, so counts, sums
and percentiles are still exact. Self, outermost and open times and the trees'
sums are stored as totals and rounded as such, so they may differ from a direct
run by up to half a nanosecond a call. An unknown frequency is not added to a
known one, nor samples to calls.

# OPTIONS

@OPTIONS@

# FORMAT

The database has the application id 0x7873756d, and its format version, 2, as its
user version. *sqlite3* _FILE_ *.schema* prints the tables with comments on their
columns. Every later xhost reads this version, and version 1.
A newer, cut, damaged or foreign
database is refused, and no summary is ever changed by reading it.

It may have up to 2,000,000,000 bytes. One of over 2 MB is built in a temporary
file in *TMPDIR*.

These views are for people. Their times are in microseconds; in ticks if the
clock is unknown; and in samples for a perf recording.

*account*
	Calls, total, self time and percentiles by function.

*edges*
	Calls, total, median, p99 and maximum by caller and callee.

*self_times*
	Self time by function, also for samples and profiling-mode files.

*self_weights*
	For samples, the self weight by metric and function, in the metric's unit.

*call_paths*
	Each thread's call paths, as in _main;parse;checksum_.

# EXAMPLES

Keep a baseline, and compare a later run with it:

	xhost summary -m app -o base.xsum app.xray

	xhost diff --baseline base.xsum -m app new.xray

Merge, and ask with SQL:

	xhost summary -o all.xsum day1.xsum day2.xsum

	sqlite3 -box all.xsum 'SELECT name, calls, p99 FROM account LIMIT 5'

# SEE ALSO

*xhost-trace*(1), *xhost-xsum*(1), *xhost-fleet*(1)
