/* YAML scalars, each on one line and safe inside a flow map. They are quoted as llvm-xray quotes
 * them, except where a YAML 1.1 or 1.2 parser would then read something else. */
#ifndef XHOST_KIT_YAML_H
#define XHOST_KIT_YAML_H

#include <xhost/kit/write.h>

XH_BEGIN_KIT

/* Always a string: a byte that is not UTF-8 is spelled as the four characters \xNN. */
void xh_put_yaml(xh_output *out, const char *text);
/* Reads back byte for byte: a string if the bytes are UTF-8, else !!binary. */
void xh_put_yaml_bytes(xh_output *out, const void *bytes, size_t size);

XH_END_KIT
#endif
