/* What happens when a signal ends the process: unfinished files are removed, and a crash is
 * reported under the name of the plugin that was running. */
#ifndef BASE_SIGNALS_H
#define BASE_SIGNALS_H

#include <stdbool.h>

void signals_install(void);

/* Names the plugin that this thread is about to enter, or NULL. Returns the name it replaces. */
const char *signals_blame(const char *plugin);

/* Gives this thread a stack on which to report that its own has overflowed. */
void *signals_guard_thread(void);
void signals_release_thread(void *guard);

/* For the main thread. `path` must stay valid until it is forgotten. False if there are too many.
 */
bool signals_remove_on_death(const char *path);
void signals_forget(const char *path);

#endif
