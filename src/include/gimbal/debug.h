/* libgimbal: following one pixel's run, with the values that the GPU computed.
 *
 * A trace has a position, which is just before one of its steps or at its end. The GPU's record is
 * fetched in pieces as the position advances. So the shader must outlive the trace, and must not
 * draw another frame meanwhile: a call that needs a piece then fails. Release each result with
 * gim_result_free. */
#ifndef GIMBAL_DEBUG_H
#define GIMBAL_DEBUG_H

#include "testing.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef enum {
    GIM_STATEMENT_PLAIN,     /* also the header of an if or a switch */
    GIM_STATEMENT_LOOP,      /* a loop's start, with its first test */
    GIM_STATEMENT_ITERATION, /* what lies between two iterations: the increment and the next test */
    GIM_STATEMENT_ENTRY,     /* a function's header, which writes its parameters */
    GIM_STATEMENT_GLOBAL,    /* a global's first value */
} gim_statement_kind;

/* A step is one run of a statement. */
typedef struct {
    gim_statement_kind kind;
    gim_range range;      /* without any body; for a macro's statement, that of the macro's use */
    const char *function; /* empty for a global */
    /* The GIM_STATEMENT_LOOP of the innermost loop of its function that holds it, or -1. A loop
     * holds its GIM_STATEMENT_ITERATION, and not its start. */
    int loop;
    bool is_in_library; /* gimbal's own, whose path is no file */
} gim_statement;

/* A variable, or a part of one. */
typedef struct gim_variable {
    const char *name; /* for an element of an array, as in "[2]" */
    const char *type;
    gim_value value; /* unless it has parts */
    bool is_array;
    const struct gim_variable *parts; /* of a struct or an array; otherwise NULL */
    size_t part_count;
} gim_variable;

/* As in "Hit(t = 2.5, id = 1)" or "[1, 2]". Release it with gim_free. */
GIM_API char *gim_variable_text(const gim_variable *variable);

typedef struct gim_trace gim_trace;

/* Traces the area's bottom left pixel in the last frame drawn. Only a pass's first trace compiles.
 * Fails where no mesh covers the pixel. */
GIM_API gim_trace *gim_trace_open(gim_shader *shader, const gim_area *area, gim_error *err);
/* Traces one case of the test function `name`, as a run with `desc` would run it. The trace has a
 * shader of its own. Of `desc`, only the shader, provider, settings, seed and limit are used. */
GIM_API gim_trace *gim_trace_open_test(gim_context *context, const gim_test_desc *desc,
                                       const char *path, const char *name, int test_case,
                                       gim_error *err);
GIM_API void gim_trace_destroy(gim_trace **trace);

/* All of the pass's statements, in the order of the source. They last as long as the trace, and
 * have the same indices in every trace of the pass. */
GIM_API const gim_statement *gim_trace_statements(const gim_trace *trace, size_t *count);

/* The text of a statement's file, or NULL. */
GIM_API const char *gim_trace_source(const gim_trace *trace, const char *path);
/* Whether the pass has a local, a parameter or a global of that name. */
GIM_API bool gim_trace_has_variable(const gim_trace *trace, const char *name);
/* As gim_shader_read_uniforms, for a test too. */
GIM_API gim_uniform_report *gim_trace_read_uniforms(gim_trace *trace, gim_error *err);

typedef struct {
    int64_t step;  /* how many have begun before it */
    int statement; /* that is about to run; -1 at the end */
    int64_t visit; /* how many times that statement has begun before */
    int depth;     /* of calls: 0 in the function that the host calls */
    /* What happened since the position before, and in which statement; otherwise -1. */
    int nan_statement;    /* wrote a NaN */
    int failed_statement; /* is an assertion that failed */
} gim_trace_position;

GIM_API gim_trace_position gim_trace_where(const gim_trace *trace);
/* Goes to just before that step, or to the end if there are no more. Going forwards costs only the
 * steps between. Going back replays from the start, and needs no GPU. */
GIM_API bool gim_trace_seek(gim_trace *trace, int64_t step, gim_error *err);

/* A function that is running. */
typedef struct {
    int statement;                 /* that is about to run, or that made the call */
    const gim_variable *variables; /* its parameters, and the locals in scope */
    size_t variable_count;
} gim_stack_frame;

typedef struct {
    const gim_stack_frame *frames; /* the innermost first. At the end, the outermost as it ended. */
    size_t frame_count;
    const gim_variable *globals; /* without uniforms and constants */
    size_t global_count;
} gim_trace_state;

GIM_API gim_trace_state *gim_trace_read_state(const gim_trace *trace);

/* The value of a GLSL expression, just before the statement of the state's frame number `frame`
 * began. A variable, with any members and constant indices, is read from the trace. Anything else
 * is computed by the GPU in a run of its own, which compiles once for each statement. It may not
 * assign. */
GIM_API gim_variable *gim_trace_evaluate(gim_trace *trace, int frame, const char *expression,
                                         gim_error *err);

typedef struct {
    const bool *holds; /* by visit */
    size_t count;
} gim_condition;

/* Whether a bool expression holds, just before each run of the statement. It compiles once. */
GIM_API gim_condition *gim_trace_test(gim_trace *trace, int statement, const char *expression,
                                      gim_error *err);

/* A step that has ended. It lasts only for the call of the listener. */
typedef struct {
    int64_t step;
    int statement, depth;
    int caller; /* the statement that made the call that it is in, or -1 */
    /* Each variable that it wrote, as that is afterwards. Of one with over 64 components there are
     * only the parts written, with names such as "a[70]". A result is named "return". */
    const gim_variable *writes;
    size_t write_count;
    bool discards;
} gim_step;

/* Returns false to stop. */
typedef bool (*gim_step_listener)(void *self, const gim_step *step);

/* Goes to the start and then forwards, and tells of each step as it ends. So a statement comes
 * after those of the functions that it calls. */
GIM_API bool gim_trace_list(gim_trace *trace, gim_step_listener listener, void *self,
                            gim_error *err);

typedef struct {
    bool is_discarded;
    gim_value color;       /* of the traced run */
    gim_value frame_color; /* as gim_shader_probe gives it */
    /* Recording makes the driver round differently, and the shader magnifies that, so the trace's
     * values may not be the frame's. */
    bool differs;
} gim_trace_outcome;

/* Compares a pixel's trace with the frame. It needs no more pieces. Fails for a test. */
GIM_API bool gim_trace_verify(gim_trace *trace, gim_trace_outcome *outcome, gim_error *err);

#ifdef __cplusplus
}
#endif

#endif
