#include "render/loop_reports.h"

/* The atomic counters. The last two are the digits of twice a loop's site, plus 1 for a vertex. */
enum {
    GIM_COUNTER_CUTS,
    GIM_COUNTER_STOPS,
    GIM_COUNTER_FAILED,
    GIM_COUNTER_HIGH,
    GIM_COUNTER_LOW,
    GIM_COUNTER_COUNT,
};
enum { GIM_COUNTER_BASE = 2048 };

/* The values of the uniform gim_reporting. */
typedef enum {
    GIM_REPORT_NOTHING,
    GIM_REPORT_STOPS,
    GIM_REPORT_ONLY_STOPS, /* every pixel that was not stopped is discarded */
} reporting;

#define SHARE(defines, name) g_string_append_printf(defines, "#define %s %d\n", #name, name)

static bool has_room_for_counters(GLenum limit) {
    GLint count = 0;
    glGetIntegerv(limit, &count);
    return count >= GIM_COUNTER_COUNT;
}

static void zero_counters(void) {
    static const GLuint ZEROS[GIM_COUNTER_COUNT];
    glBufferData(GL_ATOMIC_COUNTER_BUFFER, sizeof ZEROS, ZEROS, GL_DYNAMIC_READ);
}

void gim_loop_reports_init(gim_gpu *gpu) {
    if (!gim_gpu_has_extension("GL_ARB_shader_atomic_counters") ||
        !has_room_for_counters(GL_MAX_FRAGMENT_ATOMIC_COUNTERS)) {
        /* A cut that cannot be noticed is no use as a guard against endless loops. */
        gpu->quirks.counts_cut_loops = false;
        gpu->quirks.cuts_loops = false;
        return;
    }
    gpu->has_vertex_counters = has_room_for_counters(GL_MAX_VERTEX_ATOMIC_COUNTERS);
    glGenBuffers(1, &gpu->counters);
    glBindBufferBase(GL_ATOMIC_COUNTER_BUFFER, 0, gpu->counters);
    zero_counters();
}

/* What one stage of a program does about its loops. */
typedef struct {
    bool counts_cuts, counts_stops, discards_stops;
} reports;

static reports reports_of(const gim_program *program, bool is_vertex) {
    const gim_gpu *gpu = program->gpu;
    const gim_translation *t = program->translation;
    bool has_counters = is_vertex ? gpu->has_vertex_counters : gpu->counters != 0;
    bool may_run_long = is_vertex ? t->long_vertex_loop != 0 : t->may_run_long;
    bool is_guarded = is_vertex ? t->guards_vertex : t->guards_fragment;
    return (reports){.counts_cuts = has_counters && may_run_long && gpu->quirks.counts_cut_loops,
                     .counts_stops = has_counters && is_guarded,
                     .discards_stops = !has_counters && is_guarded && !is_vertex};
}

static bool uses_counters(reports stage) {
    return stage.counts_cuts || stage.counts_stops;
}

void gim_loop_reports_define(const gim_program *program, bool is_vertex, GString *defines) {
    reports stage = reports_of(program, is_vertex);
    if (!uses_counters(stage) && !stage.discards_stops)
        return;
    if (uses_counters(stage))
        g_string_append(defines, "#extension GL_ARB_shader_atomic_counters : enable\n");
    if (stage.counts_cuts)
        g_string_append(defines, "#define GIM_COUNT_CUTS\n");
    if (stage.counts_stops)
        g_string_append(defines, "#define GIM_COUNT_STOPS\n");
    if (stage.discards_stops)
        g_string_append(defines, "#define GIM_DISCARD_STOPS\n");
    g_string_append_printf(defines, "#define GIM_IS_VERTEX %d\n", is_vertex);
    SHARE(defines, GIM_COUNTER_CUTS);
    SHARE(defines, GIM_COUNTER_STOPS);
    SHARE(defines, GIM_COUNTER_FAILED);
    SHARE(defines, GIM_COUNTER_HIGH);
    SHARE(defines, GIM_COUNTER_LOW);
    SHARE(defines, GIM_COUNTER_COUNT);
    SHARE(defines, GIM_COUNTER_BASE);
    SHARE(defines, GIM_REPORT_NOTHING);
    SHARE(defines, GIM_REPORT_STOPS);
    SHARE(defines, GIM_REPORT_ONLY_STOPS);
}

/* With no site, the blame goes to the loop that can run longest. */
static void locate(const gim_program *program, uint32_t site, bool is_vertex, gim_error *err) {
    const gim_translation *t = program->translation;
    int token = (int)site - 1;
    if (!site) {
        is_vertex = !t->long_loop;
        token = is_vertex ? t->long_vertex_loop : t->long_loop;
    }
    const gim_assembly *assembly = gim_program_assembly(program);
    const gim_assembled_stage *stage = is_vertex ? &assembly->vertex : &assembly->fragment;
    if (stage->tokens)
        gim_error_locate(err, gim_stage_token(stage, token));
}

void gim_loop_report_stop(const gim_program *program, uint32_t site, bool is_vertex,
                          gim_error *err) {
    gim_error_set(err, GIM_CODE_ENDLESS_LOOP, "%s does not end: it was stopped after %d turns",
                  site ? "this loop" : "this loop, or one that runs with it,",
                  program->max_iterations);
    locate(program, site, is_vertex, err);
}

static void report_cut(const gim_program *program, gim_error *err) {
    gim_error_set(err, GIM_CODE_CUT_LOOP,
                  "this loop, or one that runs with it, is endless or too long: this llvmpipe "
                  "stops the loops of a pixel or vertex after about 65,535 turns in all, so the "
                  "result would be wrong. Use fewer turns, a GPU or Mesa 26");
    locate(program, 0, false, err);
}

void gim_loop_reports_collect(gim_gpu *gpu) {
    const gim_program *program = g_steal_pointer(&gpu->reporter);
    if (!program)
        return;
    gim_gpu_wait(gpu);
    GLuint counts[GIM_COUNTER_COUNT] = {0};
    glGetBufferSubData(GL_ATOMIC_COUNTER_BUFFER, 0, sizeof counts, counts);
    if (!counts[GIM_COUNTER_CUTS] && !counts[GIM_COUNTER_STOPS])
        return;
    zero_counters();
    if (gim_gpu_has_failed(gpu))
        return;
    uint32_t loop = counts[GIM_COUNTER_HIGH] * GIM_COUNTER_BASE + counts[GIM_COUNTER_LOW];
    if (counts[GIM_COUNTER_STOPS])
        gim_loop_report_stop(program, loop / 2, loop % 2, &gpu->failure);
    else
        report_cut(program, &gpu->failure);
}

static void set_reporting(const gim_program *program, reporting how) {
    glUniform1i(program->reporting_location, how);
}

/* Runs `draw`, and returns the pixels that it did not discard. */
static int64_t count_drawn(void (*draw)(const void *self), const void *self) {
    GLuint query;
    glGenQueries(1, &query);
    glBeginQuery(GL_SAMPLES_PASSED, query);
    draw(self);
    glEndQuery(GL_SAMPLES_PASSED);
    GLuint count = 0;
    glGetQueryObjectuiv(query, GL_QUERY_RESULT, &count);
    glDeleteQueries(1, &query);
    return count;
}

/* A pixel that was stopped is discarded. Where pixels can be missing for other reasons, a second
 * draw looks for those alone. */
static bool draw_finds_stop(const gim_program *program, void (*draw)(const void *self),
                            const void *self, int64_t pixels) {
    const gim_translation *t = program->translation;
    if (!t->discards && !t->vertex)
        return count_drawn(draw, self) != pixels;
    set_reporting(program, GIM_REPORT_ONLY_STOPS);
    glColorMask(false, false, false, false);
    glDepthMask(false);
    bool has_stop = count_drawn(draw, self) > 0;
    glDepthMask(true);
    glColorMask(true, true, true, true);
    set_reporting(program, GIM_REPORT_STOPS);
    if (!has_stop)
        draw(self);
    return has_stop;
}

static void set_limits(gim_program *program) {
    const gim_gpu *gpu = program->gpu;
    program->max_iterations =
        gpu->policy.max_iterations ? gpu->policy.max_iterations : GIM_MAX_ITERATIONS;
    GIM_SET(program, "gim_max_iterations", program->max_iterations);
    /* A stop that could not be reported would give a wrong picture in silence. */
    bool may_stop = gpu->has_vertex_counters || gpu->policy.allows_cut_loops;
    GIM_SET(program, "gim_max_vertex_iterations",
            may_stop ? (double)program->max_iterations : UINT32_MAX);
}

void gim_loop_reports_draw(gim_program *program, void (*draw)(const void *self), const void *self,
                           int64_t pixels) {
    gim_gpu *gpu = program->gpu;
    bool is_reporting = !gpu->policy.allows_cut_loops;
    reports fragment = reports_of(program, false);
    if (is_reporting && (uses_counters(fragment) || uses_counters(reports_of(program, true)))) {
        /* The counters do not say which program counted. */
        if (gpu->reporter != program)
            gim_loop_reports_collect(gpu);
        gpu->reporter = program;
    }
    if (gim_gpu_has_failed(gpu))
        return;
    set_limits(program);
    set_reporting(program, is_reporting ? GIM_REPORT_STOPS : GIM_REPORT_NOTHING);
    if (!is_reporting || !fragment.discards_stops)
        draw(self);
    else if (draw_finds_stop(program, draw, self, pixels))
        gim_loop_report_stop(program, 0, false, &gpu->failure);
}
