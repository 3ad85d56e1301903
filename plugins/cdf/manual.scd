xhost-cdf(1)

# NAME

xhost-cdf - the working set: how little code holds how many samples

# SYNOPSIS

*xhost cdf* [_OPTIONS_] _INPUT_...

# DESCRIPTION

Sorts the blocks of one binary's code from hot to cold, and adds up their counts.
The binary is chosen and the blocks are counted as in *xhost-heatmap*(1).

Cache lines have 64 bytes. A page's count is the sum of its lines', and pages are
sorted by themselves. If they take far more memory than the lines that hold the
same share, hot code is scattered among cold, and reordering it would help. Pages
are cut at the ELF file's addresses, so a binary that is not loaded at a multiple
of 2 MiB may touch other huge pages than these.

A recording shows no more lines than it has samples. If over 0.1% of the samples
are alone in their line, about that share of the execution was never seen, and
the summary says so.

# OPTIONS

@OPTIONS@

# OUTPUT

*text* gives the size, cache lines, 4 KiB pages and 2 MiB pages that hold 50, 90,
99, 99.9 and 100% of the count.

*csv* has a row for each block with a count, hottest first: the number of blocks
so far, their size in KiB, and their percentage of the count. The columns are
those of llvm-bolt-heatmap.

*svg* plots the curves of lines and pages beside the summary.

The heading and the caption are as in *xhost-heatmap*(1).

# BEFORE AND AFTER

With *--baseline*, *text* and *svg* give each figure for that input and for the
new one, and its change. One line sums up the cache lines and pages that hold
99%. The baseline's curves are dashed. A baseline is one input; join several with
*xhost-summary*(1).

The filters and the address window apply to both sides. If only one side has
branch stacks, both count instruction pointers. If the sides still count
different things, such as other events, or calls and samples, the line begins
with "Not counted alike" and a warning names them.

A side with too few samples looks smaller than it is. There is a warning if over
1% of a side's samples are alone in their line.

# EXAMPLES

	xhost cdf -m app perf.data

Both pictures in one pass:

	xhost --plugin cdf -f svg -o cdf.svg --plugin heatmap -f svg -o map.svg perf.data

What a new link order has changed:

	xhost cdf -b old.data --baseline-binary app.old -m app new.data

# SEE ALSO

*xhost-trace*(1), *xhost-heatmap*(1)
