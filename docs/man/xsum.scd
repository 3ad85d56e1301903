xhost-xsum(1)

# NAME

xhost-xsum - read a summary

# SYNOPSIS

*xhost* _PLUGIN_ [_OPTIONS_] _FILE_.xsum...

# DESCRIPTION

This source lets plugins read the files that *xhost-summary*(1) writes. It is
chosen by the file's content, and needs no binary.

# SEE ALSO

*xhost-trace*(1), *xhost-summary*(1), *xhost-fleet*(1)
