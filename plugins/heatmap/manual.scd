xhost-heatmap(1)

# NAME

xhost-heatmap - which parts of a binary's code are hot

# SYNOPSIS

*xhost heatmap* [_OPTIONS_] _INPUT_...

*xhost llvm-bolt-heatmap* *-p* _PROFILE_ [_ITS OPTIONS_] _BINARY_

# DESCRIPTION

Cuts one binary's code into blocks, and counts how often each ran. The binary is
the one given with *-m*, or else the most sampled one. Addresses are the ELF
file's own, as *nm*(1) shows them. What counts depends on the input:

Samples
	Each adds 1 to the block of its instruction pointer.

Samples with branch stacks
	The code from one branch's target to the next branch ran straight through,
	and adds 1 to each block that it touches. A run over 64 KiB is left out. The
	newest target and the oldest source add 1 each.

BOLT's pre-aggregated text
	Its addresses and its runs both count.

Function traces
	Each call adds 1 to every block of its function. This shows which functions
	ran, but not which of their paths, so it is labelled function granularity.
	A function of unknown size, as from a YAML map or a stripped binary, counts
	only at its first byte, and the output says so.

A zoomed-out cell adds up its blocks.

# OPTIONS

@OPTIONS@

# OUTPUT

*text* has a map for each block size, then the sections and the hottest
functions. A cell has one of six levels, in equal ratios up to the highest
count; a dot has no count. With colour, a cell shows its section's letter, in
lower case on the lowest level, and *o* is outside all sections. Without colour
it shows its level, and the letter follows the row. A row ends with its hottest
function if there is room.

*csv* has a row for each section of code: its share of all counts, the share of
its blocks that have a count, and the product of the two, where the first leaves
out *[unmapped]*. *[hot text]* is the span from *\_\_hot_start* to *\_\_hot_end*
in a binary that BOLT has optimised.

*svg* is a picture for light and dark backgrounds. Grey is code without a count.
Hovering over a cell names its three hottest functions. Cells double in size
until *--svg-cells* is met, so look closer with an address window.

The heading of *text* and *svg* gives the address window, how much lies outside
it, and how much has no symbol. Their caption gives what is counted, the filters
and the run's warnings. *csv* and BOLT's files have no room for these, so they go
to standard error. The window applies to addresses, so a run or a function that
crosses its edge counts in part.

# BEFORE AND AFTER

With *--baseline*, *text* and *svg* show that input's map and then the new one,
and the change in the cache lines and pages that hold 99%. Both maps have cells
of one size, and a level stands for the same share of each side's total. See
*xhost-cdf*(1) for how the sides are counted.

# LLVM-BOLT-HEATMAP

The second form takes that tool's *-p*, *-o*, *--pa*, *--ba*, *--block-size*,
*--line-size*, *--min-address*, *--max-address* and *--print-mappings*. It writes
the same files: the map _OUT_, a map _OUT_-_BYTES_ for each further size, the
curve _OUT_.csv, and _OUT_-section-hotness.csv. The maps always have colour. It
needs no *perf* program, and differs from version 22 on purpose in these ways:

[[ *Case*
:[ *llvm-bolt-heatmap*
:[ *xhost*
|  No branch stacks
:  fails without *--ba*
:  counts instruction pointers
|  Call chains, old MMAP records, an unfinished file
:  fails, or drops samples
:  reads them
|  Events of different units
:  adds them up
:  counts one unit; see *--event*
|  Text with CRLF, comments or blank lines
:  fails
:  reads it
|  A stripped binary
:  needs *--allow-stripped*
:  is read
|  Code above 4 GiB
:  needs *--max-address*
:  is drawn
|  Samples in other files
:  drawn at their run-time address if the window allows
:  left out
|  A block that sections share
:  counts for the first
:  each gets its own samples, and the finest map shows the hottest
|  A block that starts before its section
:  is drawn as *o*
:  has the section's letter
|  A block that ends where a section starts
:  counts for that section
:  is unmapped
|  A count in block 0
:  repeats the row's address
:  one row
|  A row that uses only its first cell
:  is followed by an empty copy
:  one row
|  Progress messages
:  on standard output
:  none

# EXAMPLES

	perf record ./app++
xhost heatmap -m app perf.data

A picture, and a closer look at one megabyte:

	xhost heatmap -f svg -o all.svg perf.data++
xhost heatmap -f svg -o part.svg --min-address 0x900000 --max-address 0x9fffff perf.data

What a new link order has changed:

	xhost heatmap -f svg -o both.svg -b old.data --baseline-binary app.old -m app new.data

# SEE ALSO

*xhost-trace*(1), *xhost-cdf*(1)
