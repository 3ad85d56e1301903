/* Tables of xh_option: looking up in them, and filling a state from settings. */
#ifndef HOST_OPTIONS_H
#define HOST_OPTIONS_H

#include "host/plan.h"

#include <xhost/kit/suggest.h>

/* '_' stands for '-'. NULL if there is none. */
const xh_option *option_named(xh_array options, const char *name);
const xh_option *option_lettered(xh_array options, char letter);
void options_consider(xh_array options, xh_suggestion *suggestion);
/* As it was typed, or NULL. */
const char *option_last_setting(const xh_option *option, const setting_list *settings);
/* Fails, with a suggestion, unless one of the options has the setting's key. */
bool options_check_key(xh_array options, const setting *given, const char *owner, failure *error);

/* Stores each option's value: from the command line, else from the config file, else its default.
 * `owner` is the plugin's label, or NULL for the host. */
bool options_apply(xh_array options, const setting_list *settings, const char *owner, void *state,
                   arena *text, failure *error);

#endif
