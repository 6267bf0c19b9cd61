/* The inside of an export. */
#pragma once

#include "export/destination.h"
#include "render/accumulator.h"
#include "session/session.h"

struct gim_export {
    gim_shader *shader;
    gim_export_desc desc; /* with `frames` at least 1 */
    gim_destination destination;
    gim_accumulation accumulation;
    const gim_pass *pass;
};

/* frames.c: draws and encodes the pictures, to a destination that may have gained a sound track. */
bool gim_export_frames(const gim_export *job, gim_destination destination, gim_error *err);
