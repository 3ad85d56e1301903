xhost-cpuprofile(1)

# NAME

xhost-cpuprofile - read the CPU profiles of Node and Chrome

# SYNOPSIS

*xhost* _PLUGIN_ [_OPTIONS_] _FILE.cpuprofile_

# DESCRIPTION

This source reads what *node --cpu-prof* and the inspector's _Profiler.stop_
write: V8's tree of _nodes_, with its _samples_ and _timeDeltas_. It is chosen by
the file's content. For the profiles inside a trace, see *xhost-chrome*(1).

A function is told by its name, script, line and column. One that has no name,
or shares its name with another, is shown with its place, as in
_(anonymous) main.js:12_. *--by file* and *--by line* use where it is declared.
V8's _(program)_, _(idle)_ and _(garbage collector)_ are functions like any other;
*--exclude* drops them. _(root)_ is no frame.

# METRICS

*wall*
	The default. A sample lasts until the next, and the last one as long as the
	average. A sample that V8 lists after a later one takes no time.

*samples*
	The number of samples.

# REPAIRS

*cut_files*, *samples_without_time*
	The file ends early. Samples count as far as their times go.

*samples_without_stack*
	A sample's node, or one of its parents, is not in the file.

# LIMITS

16,777,216 nodes, and stacks 16,384 deep. JSON may nest 10,000 deep, and a string
may have 256 MiB. The nodes are kept in memory. The samples wait in temporary
files in *$TMPDIR*, at about 50 bytes each.

# EXAMPLES

	node --cpu-prof app.js++
xhost flame CPU.\*.cpuprofile

# SEE ALSO

*xhost-chrome*(1)
