/* What the GLSL and JSON loaders both do with directives. Private to this folder. */
#pragma once

#include "project/project.h"

/* Gives a failure the directive's place, unless it has one in a file that the directive named.
 * Returns false. */
bool gim_directive_blame(const gim_directive *directive, gim_error *err);

/* Tells the user that the directive has no effect, and why. It is no error, because a file that has
 * opened once must always open. */
void gim_directive_note(gim_project *project, const gim_directive *directive, const char *format,
                        ...) G_GNUC_PRINTF(3, 4);

/* Notes each directive that connects inputs, passes or meshes in a unit where it does nothing,
 * unless `honoured`, which may be NULL, has the same line. `place` says what the unit is. */
void gim_note_connections(gim_project *project, const gim_unit *unit, const gim_unit *honoured,
                          const char *place);

/* The last step of loading. Notes a value after a directive that takes none. The camera is read
 * from the Image pass's directives, so where those have no camera pragma, or no
 * #iFirstPersonControls, this adds the other shaders', if they agree. */
void gim_settle_directives(gim_project *project);

/* The first three are in the order of gim_pass_kind. */
enum { GIM_TOPIC_MESH = GIM_PASS_CUBE + 1 };
/* The words of a "#pragma gimbal" line. `*topic` is the first one's number. */
char **gim_pragma_read(const gim_directive *directive, int *topic, gim_error *err);
