/* From what an instrumented program recorded to what the API reports. */
#pragma once

#include "gimbal/inspect.h"
#include "render/records.h"

/* The text of the call whose name is the token `site`. */
const char *gim_call_text(const gim_assembly *assembly, int site, gim_arena *arena);
gim_range gim_call_range(const gim_assembly *assembly, int site, gim_arena *arena);

/* The record must be of GIM_ROLE_PRINTED. */
gim_print gim_print_of(const gim_assembly *assembly, const gim_record *record, gim_arena *arena);
