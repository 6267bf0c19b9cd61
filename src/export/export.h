/* Frames to files. Drawing, read-back and encoding overlap, in bounded memory. */
#pragma once

#include "export/destination.h"
#include "export/sampler.h"
#include "render/session.h"

typedef struct {
    gim_destination destination; /* its sizes and rate are filled in by the export */
    int frames;                  /* from the playback's first */
    const char *const *options;  /* the playback options that the session was loaded with */
    const char *pass;            /* NULL for the picture */
    int face;
    gim_sampling_desc sampling;
    bool cost;         /* the heat map of loop turns */
    bool resume;       /* leave frames that this job has already written */
    int shard, shards; /* with `shards` above 0, only every such frame */
    void (*progress)(void *self, double done, int total);
    void *self;
} gim_export_desc;

/* Call this first, on a session that is loaded and not yet started. Fills in the job's fingerprint.
 * Fails if any of the files may not be written, or if there is another job's frame to resume. */
bool gim_export_prepare(const gim_session *session, gim_export_desc *desc, gim_error *err);

/* The session's scene must keep floats if the image format takes them. */
bool gim_export(gim_session *session, const gim_export_desc *desc, gim_error *err);
