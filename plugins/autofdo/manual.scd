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
source line. A profile that would be empty is an error that names the cause.

# OPTIONS

@OPTIONS@

# OUTPUT

*llvm* is LLVM's text sample profile, and *gcc* is an _.afdo_ file. In both, a
position is a line's distance from its function's declaration, with a
discriminator. Its count is the largest of its addresses, times clang's
duplication factor; code that never ran has 0. A total adds up all bytes.

Clones such as _f.constprop.0_ add up under the name _f_, and pieces such as
_f.cold_ join it. Aliases are written once, under the name in the debug data.
Code with line 0 counts in totals only.

*annotate* lists the hottest source lines, each with the calls that it was
inlined by and the functions that it calls. It uses no threshold.

# COMPATIBILITY

*create_llvm_prof* and *create_gcov* take those tools' main flags, also through
a link with their name. They differ in these ways:

- The LLVM profile is always text, which clang reads equally.
- *--gcov_version* is 2 by default. The other tool's default, 0x3430372a, is
  accepted, but only *llvm-profdata* reads it.
- Without *--use_lbr*, a recording that lacks branch records gives a profile of
  instruction pointers.
- *--profiler* must be _perf_, and a binary with another build id is refused.

*llvm-profgen* finds the same line counts, except that it raises a line to the
number of calls made there, writes functions below the threshold, and gives
GCC's lambdas offsets from line 0. Its totals count whole instructions.

# EXAMPLES

```
perf record -b ./app
xhost autofdo -m app perf.data -o app.prof
clang -O2 -g -fprofile-sample-use=app.prof app.c -o app

xhost autofdo -f gcc -m app perf.data -o app.afdo
gcc -O2 -g -fauto-profile=app.afdo app.c -o app

xhost autofdo -f annotate --top 5 perf.data
```
