#include "cli/actions.h"

static const host_action actions[] = {
    {{.name = "print-config", .help = "write this run as an INI file"}, ACTION_PRINT_CONFIG},
    {{.name = "list-plugins", .help = "list the plugins and input formats"}, ACTION_LIST_PLUGINS},
    {{.name = "describe",
      .help = "as the first word: list plugins and options for programs to read"},
     ACTION_DESCRIBE},
    {{.name = "check-plugin",
      .type = XH_INPUT_PATH,
      .values = "FILE",
      .help = "test a plugin against the rules of the ABI"},
     ACTION_CHECK_PLUGIN},
    {{.name = "version", .help = "print the version"}, ACTION_VERSION},
    {{.name = "help",
      .letter = 'h',
      .help = "list the options; behind a plugin's name, that plugin's"},
     ACTION_HELP},
};

xh_array host_action_table(void) { return (xh_array)XH_ARRAY(actions); }
