xhost-pprof(1)

# NAME

xhost-pprof - read pprof's profiles

# SYNOPSIS

*xhost* _PLUGIN_ [_OPTIONS_] _PROFILE.pb.gz_

# DESCRIPTION

This source reads pprof's protocol buffer, compressed or not, as Go's runtime,
*go tool pprof -proto* and *xhost flame -f pprof* write it. It is chosen by the
file's content. pprof's older text and binary formats are not read; convert them
with *-proto*.

*Sample types*
	Each is a metric, and the default is pprof's own. Times become nanoseconds.
	The type _samples_ gives the numbers of samples; without it, each entry of
	the file counts as one. Negative values, as in a difference of two profiles,
	are refused.

*Labels*
	Each is a value, for *--by arg.NAME* and *--where*. The label _thread_, as in
	"5" or "4:5", also gives the thread.

*Locations*
	They keep their binaries, addresses and lines. Inlined functions are frames,
	as they are in pprof. Those that *xhost flame* added to a recording show only
	with *--inline*, as they did there. A location without a name takes it from
	its binary if that is at hand, and else is named for the file.

*xhost info* shows the comments. Samples have no times, so *--from* and *--to*
do not apply. A profile's patterns of frames to drop are ignored; use
*--exclude*.

# LIMITS

Samples are read a few at a time, after a first pass for the tables. A pipe or a
compressed file is therefore copied to a temporary file in *$TMPDIR*. A profile
that is cut off or damaged is refused, since its names come last.

[[ *What*
:[ *At most*
|  Tables: all but the samples
:  256 MiB and 8,388,608 entries
|  One sample, string or other entry
:  16 MiB
|  Sample types
:  256
|  Frames of one stack
:  1,048,576
|  Frames of the samples in 32 KiB
:  4,194,304

# EXAMPLES

```
xhost account cpu.pb.gz
xhost account --metric alloc_space,alloc_objects heap.pb.gz
xhost flame --by function,arg.tenant -o tenants.svg cpu.pb.gz
```

# SEE ALSO

*xhost-trace*(1), *xhost-flame*(1), *xhost-source*(1)
