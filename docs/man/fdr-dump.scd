xhost-fdr-dump(1)

# NAME

xhost-fdr-dump - the records of an XRay FDR log, as stored

# SYNOPSIS

*xhost fdr-dump* [_OPTIONS_] _LOG_...

# DESCRIPTION

Prints one line for each record, in file order, with buffer headers and time
deltas, in the layout of *llvm-xray fdr-dump*. To see records with threads, times
and names, use *xhost-convert*(1).

# OPTIONS

@OPTIONS@

# EXAMPLES

Find where a log is damaged:

	xhost fdr-dump --verify app.xray

# SEE ALSO

*xhost-trace*(1), *xhost-convert*(1), *xhost-info*(1)
