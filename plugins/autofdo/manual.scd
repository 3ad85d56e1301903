xhost-autofdo(1)

# NAME

xhost-autofdo - a source-level profile for clang or GCC, from perf samples

# SYNOPSIS

*xhost autofdo* [_OPTIONS_] [*-m* _BINARY_] _RECORDING_...

*xhost create_llvm_prof* *--binary*=_BINARY_ *--profile*=_RECORDING_ *--out*=_FILE_

*xhost create_gcov* *--binary*=_BINARY_ *--profile*=_RECORDING_ *--gcov*=_FILE_

# DESCRIPTION

Turns the samples of one binary into the profile that a compiler optimises with.
Several recordings add up. Without *-m* it takes the most sampled file.

Build the binary with optimisation and *-g*; with clang, also
*-fdebug-info-for-profiling*. Its debug data may be DWARF 2 to 5, compressed, in
_.dwo_ files or in a separate debug file.

Branch records (*perf record -b*) are used if there are any, and give each line's
executions, each function's calls and each call's targets. Otherwise the profile
counts instruction pointers. A note says which it was, and what share reached a
source line or a probe. It is an error, which names the main cause, if the
profile would be empty or that share is below *--min-coverage*.

For the kernel, name its _vmlinux_ with *-m*. It must have the recorded build id;
the address at which it was loaded does not matter.

# KINDS OF BUILD

xhost sees from the binary how it was built. Use the same flags again when you
compile with the profile.

*-fpseudo-probe-for-profiling*
	The profile counts clang's pseudo probes, and has each function's checksum.
	It is flat: a function has its inlined calls, but not its callers. The binary
	needs its symbols and the sections _.pseudo_probe_ and _.pseudo_probe_desc_.
	Only *--use-probes=false* gives clang a profile of lines for such a build.

*-mllvm -enable-fs-discriminator*
	Flow-sensitive discriminators are kept whole, with lines or with probes. Use
	*-f extbinary*, which says so to clang. With a text profile, clang's code
	generator ignores them unless you add *-mllvm -profile-isfs*.

*GCC 16*
	Use *--gcov-version 3*. Each copy of a vectorised or unrolled statement is
	multiplied by its multiplicity, and the copies add up.

# OPTIONS

@OPTIONS@

# OUTPUT

*llvm* is LLVM's text sample profile, *extbinary* is its extended binary one, and
*gcc* is an _.afdo_ file. With *--symbol-list*, an *extbinary* file also names
every function of the binary. Clang then takes a listed function without samples
as cold, and an unlisted one as new.

A position is a line's distance from its function's declaration, with a
discriminator. Its count is the largest of its addresses, times clang's
duplication factor; code that never ran has 0. A total adds up all bytes. For
clang, a count is at least the number of calls made there, and code with line 0
has a position too.

A probe's count is the sum over its copies, and a total adds up the probes. From
instruction pointers, a copy has the largest count between it and the next block.

Clones such as _f.constprop.0_ and clang's coroutine bodies such as _f.resume_
add up under the name _f_, and pieces such as _f.cold_ join it. Aliases are
written once, under the name in the debug data.

*annotate* lists the hottest source lines, each with the calls that it was
inlined by and the functions that it calls. It uses no threshold.

# COMPATIBILITY

*create_llvm_prof* and *create_gcov* take those tools' main flags, also through
a link with their name. They differ in these ways:

- *--format* is _text_ by default, and _binary_ is written as _extbinary_.
  *--prof_sym_list* needs one of those two.
- *--gcov_version* is 2 by default. The other tool's default, 0x3430372a, is
  accepted, but only *llvm-profdata* reads it.
- Without *--use_lbr*, a recording that lacks branch records gives a profile of
  instruction pointers.
- *--profiler* must be _perf_, and a binary with another build id is refused.

*llvm-profgen* finds the same counts, except that it:

- writes functions below the threshold, and a coroutine's lines under the names
  of its clones;
- raises no inlined position to its calls, and gives GCC's lambdas offsets from
  line 0;
- counts whole instructions in totals of lines;
- drops a run that passes an unconditional jump or an interrupt, and keeps one
  that leaves its function;
- makes a context-sensitive profile from samples with call chains.

# LIMITS

Probes may be inlined 1,000 deep. A warning counts those that are left out: one
with a number above 65,535, and those of functions that share one symbol.

# EXAMPLES

```
perf record -b ./app
xhost autofdo -m app perf.data -o app.prof
clang -O2 -g -fprofile-sample-use=app.prof app.c -o app

clang -O2 -g -fpseudo-probe-for-profiling app.c -o app
perf record -b ./app
xhost autofdo -f extbinary --symbol-list -m app perf.data -o app.prof
clang -O2 -g -fpseudo-probe-for-profiling -fprofile-sample-use=app.prof app.c

perf record -a -j any,k -- sleep 60
xhost autofdo -f extbinary -m vmlinux perf.data -o kernel.prof

xhost autofdo -f gcc -m app perf.data -o app.afdo
gcc -O2 -g -fauto-profile=app.afdo app.c -o app

xhost autofdo -f annotate --top 5 perf.data
```
