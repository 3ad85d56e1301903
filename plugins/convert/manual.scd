xhost-convert(1)

# NAME

xhost-convert - write a function trace in another format

# SYNOPSIS

*xhost convert* [*-f* _FORMAT_] [*-y*] [*-m* _BINARY_] [*-o* _FILE_] _INPUT_...

# DESCRIPTION

Writes every record of any function trace that xhost reads, and xhost reads
each of the formats back. The threads are merged by time, but each keeps its own
order. Filters such as *--thread* and *--from* cut a part out of a large trace.

One XRay log becomes *yaml* or *raw* record for record. All else, and a log that is
filtered, is repaired first: an exit that matches no call is left out, and a call
that ended with its caller gets an exit.

*--min-duration* leaves out short calls, whose time becomes their callers' own. The
result is for looking at: its counts and latencies are those of the long calls.

# OPTIONS

@OPTIONS@

# FORMATS

*yaml*
	llvm-xray's YAML trace, one line for each record, with arguments and events.
	A payload that is not UTF-8 is written as *!!binary*. Names written with *-y*
	are used when the file is read back. Where a trace has more than an XRay log,
	there are keys that llvm-xray refuses: _values_, each with _name_, _type_ and
	_value_; the marks; _thread-name_ and _process-name_; and in the header
	_from-xray_ and _has-cpus_.

*raw*
	A little-endian XRay basic log, with integer arguments.

*trace_event*
	llvm-xray's form of Chrome's trace format: every value is a string, and times
	count from the clock's own zero.

*chrome*
	JSON for Perfetto, chrome://tracing or speedscope. Times are microseconds from
	the first record, with enough decimals to tell any two ticks apart. An event's
	_args_ begin with its values, and _types_ has a letter for each: *u*nsigned,
	signed (*i*), address (*x*), flag (*b*), real (*f*), *s*tring or *j*son, as a capital
	if it has no name. Then come an entry's integer _arguments_; an event's _type_ and
	_data_, with _hex_ too if that is not UTF-8; the marks; and a number in _namesake_
	that tells apart functions with one name.

*perfetto*
	Perfetto's own format, a fraction of the size of *chrome*. Times are nanoseconds
	of the trace's clock. Values are debug annotations, and the other _args_ of
	*chrome* are annotations named _xhost.data_ and so on.

*raw* and *perfetto* are never written to a terminal. The last three formats need
the clock's frequency. If neither the input nor *--frequency* gives it, a tick is
taken for a nanosecond, with a warning.

# WHAT READS BACK

[[ *Kept*
:- *yaml*
:- *raw*
:- *trace_event*
:- *chrome*, *perfetto*
|  Function names
:  with *-y*
:  no
:  with *-y*
:  yes
|  Thread names, marks
:  yes
:  no
:  yes
:  yes
|  Values
:  yes
:  integers
:  no
:  yes
|  Events
:  yes
:  no
:  no
:  yes
|  CPUs, exact ticks
:  yes
:  yes
:  no
:  no

A warning says when values or events are dropped. No format keeps modules or
source lines, and *trace_event* makes one of functions that share a name.

The marks are _unwound_, _open_ and _clipped_, for an end that the trace lacked or
that a time window made. So a cut call reads back as cut, and is no latency. In
the first three formats a call that never returned has no exit, unless a reader
could not tell where it ends. *raw* cannot mark a call: a window of it has just the
records that lie inside, and an open call whose thread goes on, as after an exec,
reads back as finished. A warning counts both.

# EXAMPLES

Open a trace in a timeline viewer:

```
xhost convert -f perfetto --min-duration 10us -m ./app xray-log.app.* -o app.pftrace
```

Read the first records of one thread:

```
xhost convert -y -m ./app --thread 4242 xray-log.app.* | head -30
```
