/* What a user of the command line can do about a diagnostic. The library knows no options. */
#pragma once

#include "base/base.h"

/* The diagnostic's message, followed by the advice for its code if there is any. */
char *gim_advised_message(const gim_diagnostic *diagnostic);
