#include "cli/commands.h"
int gim_command_run(const gim_arguments *arguments, gim_error *err) { return 3; }
