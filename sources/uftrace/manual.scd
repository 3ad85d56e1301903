xhost-uftrace(1)

# NAME

xhost-uftrace - read a recording of uftrace

# SYNOPSIS

*xhost* _PLUGIN_ [_OPTIONS_] _uftrace.data_

# DESCRIPTION

This source lets every plugin read the folder that *uftrace record* writes (data
version 4, of either byte order and word size). Names come from the folder, also
for libraries from *dlopen*(3) and for Python's functions, so no binary is needed.
Kernel functions are left out.

Arguments and results from *-A*, *-R* and *-a* keep uftrace's names: _arg1_, _fparg1_
and _retval_. *xhost calls* and *xhost replay* show them, and *--by arg.arg1* groups
by one. The formats _x_ and _p_ give addresses, _s_, _S_ and _c_ text, _f_ real numbers,
_u_ and _o_ unsigned numbers, and the rest, enumerations too, signed ones. A struct
is the text _{...}_.

Unless it was recorded with *--no-event*, the time that a thread was switched out
is a call of _linux:schedule_, and so no part of its caller's self time.

With *--estimate-return* an exit lies halfway to the next entry. If the thread was
switched out before that, it lies halfway from when the thread ran again.

A child of *fork*(2) begins within the calls of its parent. Each of them counts
again if the child returns from it.

# DIFFERENCES FROM UFTRACE REPORT

- Its total time of a recursive function is _outermost_ in *xhost account*.
- Calls that are open at the end are listed apart, not counted as finished.
- Calls that *longjmp*(3) or *execve*(2) abandoned are counted, as unwound.
- A call into a library that was built with *-pg* counts once, not also for its stub.
- Pre-empted time has no row of its own.
- C++ overloads, and static functions with one name, stay apart.

# REPAIRS

*abandoned_calls*
	A record is less deep than the running call. The calls above it end at the
	thread's last record.

*supplied_entries*
	An exit has no entry, as when *setjmp*(3) returns again.

*lost_events*
	The tracer ran out of buffers. Record with a larger *--buffer*.

*unread_values*
	The recording does not say how some arguments are laid out. The calls are kept.

*missing_threads*
	A thread that made calls has no file. If the recording was made with a filter
	such as *-t* or *-F*, that is expected, and gives only a note.

*stray_bytes*
	Part of a file is no record. A warning names the file and the offset.

# EXAMPLES

	gcc -pg -o server server.c++
uftrace record ./server++
xhost tree uftrace.data
