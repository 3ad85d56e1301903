/* What tells a Perfetto trace that xhost wrote from any other. */
#ifndef XHOST_FORMATS_PERFETTO_MARKS_H
#define XHOST_FORMATS_PERFETTO_MARKS_H

#include <xhost/abi.h>

/* The first packet, which describes a track 1 named "xhost" that has no events. While that is so to
 * the byte, slices begin and end in the order of the file, even where the clock ran backwards. */
#define XH_PERFETTO_OPENING "\x0a\x0c\xe2\x03\x09\x08\x01\x12\x05xhost"

/* A debug annotation whose name begins so is no value. The rest of the name is a key that
 * <xhost/formats/chrome.h> has in "args", such as "clipped", "namesake" or "data". */
#define XH_PERFETTO_OWN_PREFIX "xhost."

#endif
