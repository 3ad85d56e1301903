/* C++ and Rust names. */
#ifndef SYMBOLS_DEMANGLE_H
#define SYMBOLS_DEMANGLE_H

/* The readable form, for the caller to free. NULL if the symbol is not mangled, or past the limits.
 * Any thread may call it. */
char *demangle(const char *symbol);

#endif
