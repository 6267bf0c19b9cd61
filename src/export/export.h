/* Frames to files. Drawing, read-back and encoding overlap, in bounded memory. */
#pragma once

#include "export/destination.h"
#include "export/sampler.h"
#include "render/session.h"

typedef struct {
    gim_destination destination; /* its sizes and rate are filled in by the export */
    int frames;                  /* from the playback's first */
    const char *pass;            /* NULL for the picture */
    int face;
    gim_sampling_desc sampling;
    bool cost;         /* the heat map of loop turns */
    bool resume;       /* leave frames whose files exist */
    int shard, shards; /* with `shards` above 0, only every such frame */
    void (*progress)(void *self, double done, int total);
    void *self;
} gim_export_desc;

/* The session's scene must keep floats if the image format takes them. */
bool gim_export(gim_session *session, const gim_export_desc *desc, gim_error *err);
