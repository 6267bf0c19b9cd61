/* What every format does with gimbal's directives. */
#pragma once

#include "base/value.h"
#include "project/project.h"

/* What "#pragma gimbal mesh" takes. */
extern const gim_choice GIM_MESH_NAMES[];

/* Gives a failure the directive's place, unless it has one in a file that the directive named.
 * Returns false. */
bool gim_directive_blame(const gim_directive *directive, gim_error *err);

/* Blames the directive, and says whether reading may carry on without it. */
bool gim_directive_recover(gim_project *project, const gim_directive *directive, gim_error *err);

/* The unit's first directive of that kind, or NULL. */
const gim_directive *gim_directive_find(const gim_unit *unit, gim_directive_kind kind);

/* Tells the user that the directive has no effect, and why. It is no error, because a file that has
 * opened once must always open. */
void gim_directive_note(gim_project *project, const gim_directive *directive, const char *format,
                        ...) G_GNUC_PRINTF(3, 4);

/* Notes each directive that connects inputs, passes or meshes in a unit where it does nothing,
 * unless `honored`, which may be NULL, has the same line. `place` says what the unit is. */
void gim_note_connections(gim_project *project, const gim_unit *unit, const gim_unit *honored,
                          const char *place);

/* The last step of reading. Fills in the project's hints, camera and loop from the directives of
 * all its passes. The camera is the Image pass's or, if that states none, the one that the others
 * agree on.
 */
bool gim_read_common_directives(gim_project *project, gim_error *err);
