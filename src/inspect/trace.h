/* The inside of a trace, for the files that open one or ask it things. */
#pragma once

#include "inspect/replay.h"
#include "session/session.h"

/* What is traced: a pixel of a frame, or a case of a test. */
typedef struct {
    gim_shader *shader;
    gim_gpu_pass *gpu_pass;
    gim_region pixel;
    gim_variant variant; /* its unit and entry, if those are not the pass's own */
    bool is_test;
    /* Makes the context and a program of the pass current, ready to run that. */
    bool (*use)(void *self, gim_program *program, gim_error *err);
    void (*free)(void *self);
    void *self;
} gim_trace_subject;

struct gim_trace {
    gim_trace_subject subject;
    const gim_build *build; /* with GIM_INSTRUMENT_STEPS; the pass owns it */
    GArray *statements;     /* gim_statement */
    GArray *fetched;        /* gim_texel: the start of the stream */
    int64_t record_count;
    bool is_discarded;
    gim_replay *replay;
};

/* Takes the subject, even if it fails. */
gim_trace *gim_trace_new(gim_trace_subject subject, const gim_build *build, gim_error *err);
