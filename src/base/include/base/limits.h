/* Every limit on input. docs/limits.md states them for users. */
#pragma once

enum {
    GIM_MAX_SOURCE_BYTES = 8 << 20,
    GIM_MAX_DATA_BYTES = 256 << 20, /* JSON, image, volume and events files */
    GIM_MAX_INCLUDE_DEPTH = 64,
    GIM_MAX_NESTING = 256,           /* brackets, conditionals and macro arguments */
    GIM_MAX_EXPRESSION_DEPTH = 4096, /* operators chained in one expression */
    GIM_MAX_BRANCH_DEPTH = 60,       /* nested branches, after inlining */
    GIM_MAX_TOKENS = 2000000,        /* in a pass, after macro expansion */
    GIM_MAX_MACRO_WORK = 10000000,   /* tokens copied while expanding a pass */
    GIM_MAX_INLINED_SIZE = 4000000,  /* instructions in a pass, after inlining */
    GIM_MAX_VARIABLE_SIZE = 262144,  /* scalars in one variable */
    GIM_MAX_STRUCT_MEMBERS = 16384,
    GIM_MAX_PASSES = 64,
    GIM_MAX_INSTANCES = 1000000,
    GIM_MAX_TRIANGLES = 10000000, /* of a model, counting each use of a mesh */
    GIM_MAX_MODEL_PIXELS = 4 * 8192 * 8192,
    GIM_MAX_IMAGE_SIDE = 16384,
    GIM_MAX_IMAGE_PIXELS = 8192 * 8192,
    GIM_MAX_VOLUME_SIDE = 512,
    GIM_MAX_FRAME_SIDE = 65536,
    GIM_MAX_FRAME = 1000000000,
    GIM_MAX_AUDIO_SECONDS = 3600,
    GIM_MAX_QUALITY = 100,
    GIM_MAX_CRF = 51,
    GIM_MAX_KEYFRAME_INTERVAL = 100000,
    GIM_MAX_SUPERSAMPLE = 16,
    GIM_MAX_MOTION_BLUR = 1024,
    GIM_MAX_CASES = 16000000,
    GIM_MAX_TRACE_RECORDS = 4000000,
    GIM_MAX_RECORDS = 40000, /* a printed scalar or vector takes two */
};
