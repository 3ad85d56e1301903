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
filtered by name or time, is repaired first: an exit that matches no call is
left out, and a call that ended with its caller gets an exit.

# OPTIONS

@OPTIONS@

# FORMATS

*yaml*
	llvm-xray's YAML trace, one line for each record, with arguments and events.
	A payload that is not UTF-8 is written as *!!binary*. Names written with *-y*
	are used when the file is read back.

*raw*
	A little-endian XRay basic log, with arguments. It has no place for names or
	events, and a warning says so. It is never written to a terminal.

*trace_event*
	llvm-xray's form of Chrome's trace format: every value is a string, and times
	count from the clock's own zero. Arguments and events are dropped.

*chrome*
	The one to open in Perfetto, chrome://tracing or speedscope. It always has
	names. Times are microseconds from the first record, with enough decimals to
	tell any two ticks apart. In _args_, an entry has its _arguments_, and an event
	its _type_ and _data_, with _hex_ too if that is not UTF-8. An end that the
	trace lacked is marked _unwound_, _open_ or _clipped_. Functions that share a
	name are told apart by a number in _namesake_.

In the first three, a call that never returned has no end, unless its thread goes
on, as it does after an exec or in another input.

The last two need the clock's frequency. If neither the input nor *--frequency*
gives it, a tick is taken for a nanosecond, with a warning. Reading them
back gives the calls alone; only *yaml* brings back both arguments and events.

# EXAMPLES

Open a trace in a timeline viewer:

```
xhost convert -f chrome -m ./app xray-log.app.* -o trace.json
```

Read the first records of one thread:

```
xhost convert -y -m ./app --thread 4242 xray-log.app.* | head -30
```
