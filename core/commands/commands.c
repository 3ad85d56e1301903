#include "commands/commands.h"

#include "record/record.h"

extern const xh_plugin extract_command;
extern const xh_plugin fdr_dump_command;

const xh_plugin *const built_in_commands[] = {
    &extract_command,
    &fdr_dump_command,
    &record_command,
    NULL,
};
