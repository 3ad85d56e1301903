#include "commands/commands.h"

extern const xh_plugin fdr_dump_command;

const xh_plugin *const built_in_commands[] = {
    &fdr_dump_command,
    NULL,
};
