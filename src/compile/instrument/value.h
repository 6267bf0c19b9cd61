/* What GIM_INSTRUMENT_VALUE writes.
 *
 * The first three words are the bits of the value's first three components, or of its fourth if
 * the uniform gim_wants_fourth is set. The last word is 0 where there was no visit. Otherwise its
 * digits in GIM_TYPE_BASE are: scalar type, columns, rows. */
#pragma once

enum { GIM_TYPE_WORD = 3, GIM_TYPE_BASE = 8 };
