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

# EXAMPLES

	xhost cdf -m app perf.data

Both pictures in one pass:

	xhost --plugin cdf -f svg -o cdf.svg --plugin heatmap -f svg -o map.svg perf.data

# SEE ALSO

*xhost-trace*(1), *xhost-heatmap*(1)
