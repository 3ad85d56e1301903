/* Runs the whole host on some bytes, in this process and in the current folder. */
#ifndef FUZZ_DRIVER_H
#define FUZZ_DRIVER_H

#include "host/loader.h"
#include "target.h"

/* Stores the bytes as `input`. False if that cannot be done. */
bool fuzz_store(const fuzz_target *target, const void *bytes, size_t size);

/* Loads every plugin of the build. */
bool fuzz_load_plugins(struct loader *loader);

/* Returns the exit status that the command would have had. */
int fuzz_run(struct loader *loader, const char *command);

#endif
