/* What `render --cost` says of the lines that ran. Both list the most often run first. */
#pragma once

#include <stdio.h>

#include "base/json.h"
#include "gimbal/gimbal.h"

/* A table of the first few. */
void gim_print_line_list(FILE *stream, const gim_line_report *report, int frame);
/* An object with all of them. */
json_t *gim_json_line_list(const gim_line_report *report, int frame);
