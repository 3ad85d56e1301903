xhost-extract(1)

# NAME

xhost-extract - a binary's XRay instrumentation map, as YAML

# SYNOPSIS

*xhost extract* [_OPTIONS_] _BINARY_

# DESCRIPTION

Lists the instrumentation points of an executable, shared library or object file
that was built with *-fxray-instrument*, in the layout of *llvm-xray extract*.

With *--symbolize*, the map can stand in for the binary as *-m*. Keep it beside a
trace to have the names after the binary is gone.

# OPTIONS

@OPTIONS@

# EXAMPLES

```
xhost extract --symbolize -o app.yaml app
xhost account -m app.yaml app.xray
```

# SEE ALSO

*xhost-trace*(1), *xhost-info*(1)
