/* What the kernel that runs this process says about its own code. */
#ifndef BASE_RUNNING_SYSTEM_H
#define BASE_RUNNING_SYSTEM_H

#include <xhost/kit/write.h>

enum { BUILD_ID_SIZE = 20 };

/* In hex; empty if unknown. */
typedef struct build_id {
  char text[2 * BUILD_ID_SIZE + 1];
} build_id;

build_id build_id_of(const uint8_t *bytes, size_t size);

/* As the kernel spells it. */
typedef struct kernel_module_name {
  char text[64];
} kernel_module_name;

/* "nf_nat" for ".../nf-nat.ko.xz" and for "[nf_nat]". Empty for a path of any other form. */
kernel_module_name kernel_module_named_by(const char *path);

/* `root` is "" for this machine, or a folder that holds a copy of another's /sys and /proc. */
build_id running_kernel_id(const char *root);
build_id running_module_id(const char *root, const char *name);
/* Where the module's code begins, or 0. */
uint64_t running_module_address(const char *root, const char *name);

/* The ELF image that the kernel has mapped into this process. Empty if there is none. */
xh_text running_vdso(void);
build_id running_vdso_id(void);

#endif
