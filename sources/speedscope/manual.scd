xhost-speedscope(1)

# NAME

xhost-speedscope - read speedscope's JSON

# SYNOPSIS

*xhost* _PLUGIN_ [_OPTIONS_] _PROFILE.speedscope.json_

# DESCRIPTION

This source reads the files of speedscope's own format, as py-spy, rbspy,
dotnet-trace and *xhost flame -f speedscope* write them. It is chosen by the
file's content.

Each profile is a thread, numbered from 1 and with the profile's name. Frames
with one name and one file are one function, whatever their lines.

*Sampled profiles*
	They are samples, with the lines of their frames but without times. Their
	weights are the metric _time_ or _bytes_. Weights without a unit are numbers
	of samples, or beside other units the metric _count_. A sample without frames
	counts as _[unknown]_.

*Evented profiles*
	They are calls, in nanoseconds, or without a unit in ticks. Those in bytes are
	the metric _bytes_. Those that xhost wrote give back their call tree, with its
	counts and its metric, but no single durations.

The first profile decides. Those of the other type, and evented ones with another
kind of unit, are left out with a warning. Counts with decimals are rounded, also
with a warning.

# LIMITS

Samples and events are read a few at a time, after a first pass for the frames. A
pipe or a compressed file is therefore copied to a temporary file in *$TMPDIR*.
JSON that is cut off or broken is refused, since the frames may come last.

A file may list 4,194,304 frames and 1,048,576 profiles. A stack may have
1,048,576 frames, and a string 256 MiB.

# EXAMPLES

```
py-spy record -f speedscope -o app.json -- python app.py
xhost account app.json
xhost source app.json
```

# SEE ALSO

*xhost-trace*(1), *xhost-flame*(1), *xhost-source*(1)
