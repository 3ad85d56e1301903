/* The path at which release 1.0 had this header. */
#include <xhost/views/dot.h>
