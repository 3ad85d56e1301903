/* Turns what is inside an event's "args" into its facts.
 *
 * In a file that xhost wrote, the first members are values, of the types that the event lists, and
 * the others are xhost's own. In any other file, all are values of the types that JSON gives them.
 */
#ifndef CHROME_ARGUMENTS_H
#define CHROME_ARGUMENTS_H

#include "members.h"

typedef enum scalar { SCALAR_NULL, SCALAR_FLAG, SCALAR_NUMBER, SCALAR_STRING } scalar;

/* Set the first three, and zero the rest. */
typedef struct argument_reader {
  members *found;
  bool is_from_xhost;
  bool wants_values;
  size_t position; // of the next member
  bool is_value;
  char type; // its letter, or 0
  text_buffer key;
  text_buffer text;
} argument_reader;

/* Those that return a bool are false after reporting why. */
void arguments_begin(argument_reader *reader);
bool arguments_take_key(argument_reader *reader, xh_text key, bool is_nested);
/* `text` is as JSON spells it, or a string's contents. */
bool arguments_take_scalar(argument_reader *reader, scalar kind, xh_text text);
void arguments_open(argument_reader *reader, bool is_object);
void arguments_close(argument_reader *reader, bool is_object);
void arguments_deinit(argument_reader *reader);

#endif
