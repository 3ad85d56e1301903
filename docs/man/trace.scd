xhost-trace(1)

# NAME

xhost-trace - analyse function traces and perf samples with plugins

# SYNOPSIS

*xhost record* [_OPTIONS_] *--* _COMMAND_ [_ARGUMENT_]...++
*xhost* [*-m* _BINARY_] _INPUT_...++
*xhost* _NAME_ [_OPTIONS_] _INPUT_...++
*xhost* *--plugin* _NAME_ [_OPTIONS_] [*--plugin* _NAME_ [_OPTIONS_]]... _INPUT_...++
*xhost* *--config* _FILE_ [_OPTIONS_]++
*xhost* *llvm-xray*|*llvm-bolt-heatmap*|*create_llvm_prof*|*create_gcov* ...

# DESCRIPTION

xhost reads its inputs once, pairs entries with exits, and feeds every plugin from
that one pass. Without a plugin it runs *account*.

X11 has an unrelated program called xhost, so this one is always installed as
*xhost-trace*. The manuals write *xhost*. To have that name, put the folder
_lib/xhost-trace/bin_ of the installation first on *PATH*.

_NAME_ is a plugin's name, or the path of its file, with a slash. _NAME_:_LABEL_
tells two runs of one plugin apart. Plugins are trusted code, and are never looked
for in the current folder.

Results go to standard output, and all else to standard error. The ending of a file's
name does not choose its format, but gets a warning if it suggests another. With several
plugins, give each *-o*, or give *--output-dir*. A plugin that fails leaves
its older output as it was, while the others write theirs. If reading fails or the
run is interrupted, all older outputs stay. No output replaces a file that the run
read.

The last form takes that tool's options and writes its layout. So does a link to
xhost that has the tool's name.

# INPUTS

Formats are recognised by content, and *-* is standard input. Files may be packed
with gzip or zstd. Several inputs add up, unless the plugin compares them. If none
is named, it is _perf.data_ in the current folder. A folder that is no recording
itself stands for all inputs below it, which must be in one format.

The host reads XRay logs (basic, FDR, profiling mode and YAML), perf.data, BOLT's
pre-aggregated profiles and the folders of *xhost-record*(1). Plugins read these:

@SOURCES@

Of a damaged trace, all that is whole is used. Each kind of repair is counted, and
reported once.

# METRICS AND KEYS

A trace has the metric *time*. A recording has one for each event, and *samples*.
*--metric* chooses the one that shares and orders follow, and *xhost info* lists them.

*--by* says what tells frames apart. *input*, *process*, *command*, *thread* and *cpu*
make outer frames. *module*, *file*, *function*, *line* and *arg.*_NAME_ together name
each frame. *--where* takes the same keys. The guide _metrics-and-keys.md_ has the rules.

# PLUGINS

@PLUGINS@

# OPTIONS

Host options go anywhere, and a plugin's options behind its name. A value follows
a blank or an equals sign. *--no-*_FLAG_ turns a flag off, and all words behind
*--* are inputs.

A whole number may be hexadecimal, as in *0x40*, or end in *K*, *M* or *G* for
powers of 1024. A _TIME_ ends in *ns*, *us*, *ms* or *s*, or else is ticks. A
_REGEX_ is a POSIX extended regular expression.

@HOST-OPTIONS@

## Instead of a run

@ACTIONS@

# DESCRIBING

*xhost --describe* [_WORD_]... writes rows of tab-separated fields. The words are
the start of a command line, such as a plugin's name. Nothing is run, and no config
file is read. Each row has a kind, a name and a line of help. The kinds are:

*plugin*, *source*, *tool*
	An analysis, a plugin that reads a format, or another tool's command line.

*option*, *host-option*, *action*
	An option of the last plugin in the words, of the host, or in place of a run.
	Six more fields follow, any of which may be empty: the letter; the type; the
	value's name, or the choices as in *a|b=synonym*; the default; *required*; and
	*repeats*. The types are *flag*, *choice*, *integer*, *number*, *time*, *text*,
	*pattern* and *path*.

# ENVIRONMENT

*XHOST_PLUGIN_PATH*
	Folders of plugins, separated by colons. They are searched after those of
	*--plugin-dir*, and before xhost's own.

*NO_COLOR*
	Turns colour off.

*TMPDIR*
	Where scratch files go.

# FILES

These are below the installation's prefix, such as _/usr_.

_lib/xhost-trace/plugins/_
	The plugins that come with xhost.

_share/xhost-trace/config/_
	Ready runs for *--config*.

_share/doc/xhost-trace/_
	Guides to recording, to limits and to writing a plugin.

# EXIT STATUS

0 when done, 1 on failure, 2 for wrong usage, and 3 when *diff* finds a regression.
*record* ends as its program did.

# EXAMPLES

Where the time goes:

	xhost record -o run -- ./app++
	xhost run

Which library, and which program of a build:

	xhost account --by module perf.data++
	xhost flame --by command,function -o flame.svg perf.data

A call graph and a flame graph of one thread, in one pass:

```
xhost -m app --thread 4711 app.xray \\
    --plugin graph -o calls.dot --plugin flame -o flame.svg
```

# SEE ALSO

*xhost-config*(5), *xhost-fleet*(1)
