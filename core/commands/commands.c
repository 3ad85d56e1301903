#include "commands/commands.h"

const xh_plugin *const built_in_commands[] = {
    NULL,
};
