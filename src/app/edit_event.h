/* The "edit" event, by which a window asks its editor to change the source. */
#pragma once

#include "base/json.h"
#include "gimbal/look.h"

/* Its members other than "event". */
json_t *gim_edit_event_json(const gim_write_back *edits);
/* Of a text in UTF-8, with "\n" at the ends of lines and no byte-order mark. */
char *gim_edit_event_checksum(const char *text);
