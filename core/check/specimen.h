/* The built-in input of --check-plugin: a made-up run of sdk/specimen/specimen.c, with threads,
 * recursion, arguments, events, damage and an awkward name. */
#ifndef CHECK_SPECIMEN_H
#define CHECK_SPECIMEN_H

#include <xhost/source.h>

/* Its input files hold one of these, and then the path of the compiled specimen. */
#define SPECIMEN_CALLS "xhost specimen calls\n"
#define SPECIMEN_SAMPLES "xhost specimen samples\n"

/* A function that has many calls, some of them slow. */
#define SPECIMEN_FUNCTION "request"

extern const xh_source specimen_source;

#endif
