/* What GIM_INSTRUMENT_VALUE writes.
 *
 * The first three words are the bits of the value's first three components, or of its fourth if
 * the uniform gim_wants_fourth is set. The last word is 0 where there was no visit. Otherwise it is
 * GIM_HAS_PARTS for a struct or an array, or has the digits: scalar type, columns, rows. */
#pragma once

enum { GIM_TYPE_WORD = 3, GIM_TYPE_BASE = 8, GIM_HAS_PARTS = 0x1000 };
