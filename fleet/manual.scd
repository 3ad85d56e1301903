xhost-fleet(1)

# NAME

xhost-fleet - summarise many traces on a Dask cluster

# SYNOPSIS

*xhost-fleet* *-o* _FILE_.xsum [_OPTIONS_] _TRACE_...

# DESCRIPTION

Makes one summary for each trace on the workers, then merges them in a tree. The
result equals one run of *xhost summary* over all the traces.

A trace that cannot be read is listed with the reason, the rest are finished, and
the status is 1. Each kind of warning is shown for the first trace that has it. Dask
repeats the work of a worker that dies. If the scheduler is lost, the run ends with
an error, and can be resumed. Runs may share a scheduler; those that share a work
folder take turns.

Each trace's summary stays in the work folder, under a name that follows from the
trace's path, size and time and from the options. So the same command resumes an
interrupted run, or adds new traces, and never counts one twice. Delete the folder
when you no longer need that.

The workers must see the traces, the binaries, the work folder and xhost under the
same paths as this command does.

# OPTIONS

*-o*, *--output* _FILE_
	The summary to write.

*-m*, *--binary* _FILE_
	As for xhost. It may repeat.

*--list* _FILE_
	More traces, one on each line. - is standard input.

*--scheduler* _ADDRESS_
	A Dask scheduler. Without one, a cluster is started on loopback.

*--workers* _N_
	Of that local cluster. The default is one for each processor.

*--work-dir* _DIR_
	The default is the output's name with *.parts* behind it.

*--xhost* _PROGRAM_
	The default is *xhost-trace*.

*--xhost-options* _WORDS_
	Host options for each trace, as in *--xhost-options='-k --root main'*.

# SEE ALSO

*xhost-summary*(1)
