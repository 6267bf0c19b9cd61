/* What the GLSL and JSON loaders both do with directives. Private to this folder. */
#pragma once

#include "project/project.h"

/* Gives a failure the directive's place, unless it has one in a file that the directive named.
 * Returns false. */
bool gim_directive_blame(const gim_directive *directive, gim_error *err);

/* Refuses a directive that connects inputs, passes or meshes in a unit where it would do nothing,
 * unless `honoured`, which may be NULL, has the same line. `place` says what the unit is. */
bool gim_refuse_connections(const gim_unit *unit, const gim_unit *honoured, const char *place,
                            gim_error *err);

/* The last step of loading. Refuses a value after a directive that takes none. The camera is read
 * from the Image pass's directives, so where those have no camera pragma, or no
 * #iFirstPersonControls, this adds the other shaders', which must agree. */
bool gim_settle_directives(gim_project *project, gim_error *err);

/* The first three are in the order of gim_pass_kind. */
enum { GIM_TOPIC_MESH = GIM_PASS_CUBE + 1 };
/* The words of a "#pragma gimbal" line. `*topic` is the first one's number. */
char **gim_pragma_read(const gim_directive *directive, int *topic, gim_error *err);
