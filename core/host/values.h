/* The types of options: from text to a field, and back. */
#ifndef HOST_VALUES_H
#define HOST_VALUES_H

#include "base/failure.h"

#include <xhost/kit/write.h>
#include <xhost/options.h>

/* The size of the option's field; 0 if its type is unknown. */
size_t value_size(const xh_option *option);
/* What help shows in place of a value. */
const char *value_name(const xh_option *option);
bool value_is_text(const xh_option *option);
bool value_is_path(const xh_option *option);

/* Checks one value and stores it in `field`; text is stored as the pointer. A failure says what the
 * option takes, without naming it. */
bool value_parse(const xh_option *option, const char *text, void *field, failure *error);

/* For XH_OPTION_MAY_BE_UNSET. */
void value_mark_unset(const xh_option *option, void *field);

/* Of xh_string: the values of a text option, whether it repeats or not. */
xh_array value_texts(const xh_option *option, const void *state);

/* A word of "a|b|c". Its bytes are NULL if there are too few. */
xh_text choice_word(const char *words, size_t index);

/* The length of the "N=" in front of a binary's path, or 0. */
size_t object_prefix_length(const xh_option *option, const char *path);

#endif
