/* `gimbal info --check`. */
#pragma once

#include "cli/arguments.h"
#include "cli/documents.h"

/* Runs the self-test on the --device, and reports it. With --json, `info` is part of the one
 * document. Returns as a gim_command_function does. */
bool gim_cli_self_test(const gim_arguments *arguments, const gim_info_summary *info,
                       gim_exit_status *status, gim_error *err);
