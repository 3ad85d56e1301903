/* The steps of xh_heat_count_chosen. Messages advise `option` as the way to name a binary. */
#ifndef HEAT_STEPS_H
#define HEAT_STEPS_H

#include <xhost/views/heat.h>

/* As xh_choose_module, or with NULL as xh_find_module. */
uint32_t xh_choose_module_for(const xh_host *host, const char *option);
/* Warns of what may mislead. XH_FAILED, after reporting it, if nothing was counted. */
int32_t xh_review_heat(const xh_heat *heat, const char *option);

#endif
