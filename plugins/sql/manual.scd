xhost-sql(1)

# NAME

xhost-sql - an SQL query over every call or sample

# SYNOPSIS

*xhost sql* *--query* _TEXT_ [_OPTIONS_] _INPUT_...

# DESCRIPTION

Runs one SELECT statement with SQLite. The query is checked before the input is
read. The host's filters and keys apply first. Calls and samples wait in a
temporary file in *TMPDIR*, at 12 to 16 bytes each, so memory follows only what
the query sorts or groups.

These conditions skip what they rule out: *=* on *id*, *parent*, *call*, *thread*,
*function* and *depth*, and comparisons on *start* and *time*. Write them on the
bare column and with whole numbers.

# OPTIONS

@OPTIONS@

# TABLES

Times are ticks of the input's own clock. *function* is the full name, as
*xhost account -f json* gives it.

*calls*(id, parent, thread, function, depth, start, duration, self)
	*parent* is the caller's *id*, and NULL for a root, whose *depth* is 0. Three
	more columns come only when they are named: *process*; *partial*, which is 1
	if the call was open at the end or cut by *--from* or *--to*, so that its
	duration is no latency; and *unwound*, which is 1 if it had no exit.

*samples*(id, thread, function, time, weight, count, cpu, stack)
	*function* is where the sample ended, and *stack* has the names from the root
	on, with semicolons between them. *weight* is in the metric that *--metric*
	chooses, and *count* is how many samples the row stands for. *process* comes
	only when it is named.

*arguments*(call, position, name, value)
	The arguments and results of calls, or the labels of samples; *call* is the
	*id* in either table. A value without a name is named by its position. A whole
	number of 2^63 or more is text.

*threads*(thread, process, name, process\_name)
	Threads of different processes can have the same *thread*.

# FUNCTIONS

*percentile*(_X_, _P_)
	Of the sorted values that are not NULL, the one at index floor(n \* _P_ / 100).

*time_text*(_TICKS_)
	A duration for people, such as 1.72 µs.

*frequency*(), *first_time*()
	Ticks per second, or NULL if unknown; and the time of the first record.

# OUTPUT

*json* is one object with *frequency* and *rows*, a list of objects. NULL is *-* in
*text* and empty in *csv*.

# EXAMPLES

Each is the _TEXT_ of *xhost sql -m app --query* _TEXT_ *app.xray*.

A request's latency on each thread:

```
SELECT thread, count(*) AS calls,
       time_text(percentile(duration, 50)) AS median,
       time_text(percentile(duration, 99.9)) AS p999
FROM calls WHERE function = 'handle_request' AND NOT partial
GROUP BY thread
```

Whether it gets slower, in steps of 10 ms:

```
SELECT (start - first_time()) * 100 / frequency() * 10 AS ms,
       count(*) AS calls, time_text(percentile(duration, 99)) AS p99
FROM calls WHERE function = 'handle_request' GROUP BY ms
```

Where the three slowest requests spent their own time:

```
WITH RECURSIVE below(request, id, function, self) AS (
  SELECT * FROM (SELECT id, id, function, self FROM calls
                 WHERE function = 'handle_request'
                 ORDER BY duration DESC LIMIT 3)
  UNION ALL
  SELECT request, c.id, c.function, c.self
  FROM below JOIN calls c ON c.parent = below.id)
SELECT function, time_text(sum(self)) AS self FROM below
GROUP BY function ORDER BY sum(self) DESC
```

Which calls repeat a callee most often, as a query in a loop does:

```
SELECT p.function AS caller, c.function AS callee, count(*) AS times
FROM calls p JOIN calls c ON c.parent = p.id
GROUP BY p.id, c.function ORDER BY times DESC LIMIT 5
```

Which values of its first argument make a function slow:

```
SELECT value, count(*) AS calls, time_text(max(duration)) AS longest
FROM calls JOIN arguments ON call = id
WHERE function = 'handle_request' AND position = 0
GROUP BY value ORDER BY max(duration) DESC LIMIT 10
```

# SEE ALSO

*xhost-trace*(1), *xhost-calls*(1), *xhost-view*(1)
