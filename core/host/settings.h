/* From the host's options to the engine's settings. */
#ifndef HOST_SETTINGS_H
#define HOST_SETTINGS_H

#include "host/host_options.h"
#include "run/analysis.h"

/* `choices` is of xh_fact. The settings point to what the options do. */
analysis_settings settings_from(const host_options *options, source_catalogue sources,
                                xh_array choices);

#endif
