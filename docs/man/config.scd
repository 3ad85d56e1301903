xhost-config(5)

# NAME

xhost-config - a run of xhost as an INI file

# SYNOPSIS

*xhost --config* _FILE_ [_OPTIONS_] [_INPUT_]...

# DESCRIPTION

A config file says what a command line would. It can load code, so xhost reads
none unless *--config* names it. *--print-config* turns a command line into a file.

The whole file is checked before any trace is read. A mistake is reported with its
line, and the status is 2.

# SECTIONS

*[run]*
	The host's options, and *input* for each input.

*[*_NAME_*]*
	Runs that plugin, even if the section is empty. The keys are its options.

*[*_NAME_*:*_LABEL_*]*
	One more run of that plugin. Under *output-dir* it writes to _NAME_-_LABEL_.

In a plugin's section, *plugin =* _FILE_ names the plugin's file. A bare
_NAME.so_ is looked for in the plugin folders, and then beside the config file. The
heading is then only a label. A heading has at most 49 bytes.

# KEYS AND VALUES

A line is _key_ *=* _value_, or has a colon for the equals sign. A key is an
option's long name without the dashes in front; *\_* may stand for *-*. Letter case
does not matter in headings, keys and choices, nor does indentation.

A flag takes *true*, *yes*, *on* or *1*, and *false*, *no*, *off* or *0*. A key may be set
twice only if its option may repeat. A relative path starts at the file's folder.

A comment is a line that starts with *;* or *#*. Behind a value it starts with a
blank and *;*, or with *#* between blanks. To keep those, or blanks at the ends, put
the value in single or double quotes. Inside them, double that quote. A backslash
is an ordinary character.

The file is UTF-8, with or without a byte order mark, and lines end in LF or CRLF.

# OVERRIDING

An option on the command line replaces the file's value, and inputs there replace
the file's inputs. To change a plugin's option, name its section first, as in
*--plugin graph:slow --edge-label max*. That may be left out if the file has one
plugin. Naming a plugin that has no section adds it to the run.

# EXAMPLES

This writes _account.csv_, _graph.dot_ and _graph-slow.dot_ in _out_:

```
[run]
input = app.xray
binary = app
output-dir = out
exclude = "^std::"    ; their time goes to their callers

[account]
format = csv

[graph]
edge-label = sum

[graph:slow]
edge-label = 99p
```

# SEE ALSO

*xhost-trace*(1)
