/* A trace: fetching its stream in pieces, and moving through it. */
#include "inspect/trace.h"

#include "inspect/area.h"
#include "render/records.h"

/* The GPU runs the whole pixel for each record. So the first piece is small, for a quick first
 * stop, and later ones grow. */
enum { FIRST_PIECE = 128, LARGEST_PIECE = 32768 };

/* The words that answer GIM_ASK_FOR_LENGTH. */
enum { LENGTH = 0, WAS_DRAWN = 1, WAS_DISCARDED = 2 };

/* NULL on failure. Release it with g_free. */
static gim_texel *fetch(const gim_trace *trace, int first, int count, gim_error *err) {
    const gim_trace_subject *subject = &trace->subject;
    if (!subject->use(subject->self, trace->build->program, err))
        return NULL;
    g_autofree gim_texel *records = gim_stream_read(trace->build->program, subject->gpu_pass->pass,
                                                    subject->pixel, first, count);
    return gim_session_check_gpu(subject->shader, err) ? g_steal_pointer(&records) : NULL;
}

static bool fetch_piece(gim_trace *trace, gim_error *err) {
    int first = (int)trace->fetched->len;
    int64_t left = MIN(trace->record_count, GIM_MAX_TRACE_RECORDS) - first;
    if (!left)
        return gim_fail(err, GIM_CODE_LIMIT,
                        "the rest of the trace is over the limit of %d records, of up to four "
                        "values each",
                        GIM_MAX_TRACE_RECORDS);
    int count = (int)MIN(left, CLAMP(first, FIRST_PIECE, LARGEST_PIECE));
    g_autofree gim_texel *records = fetch(trace, first, count, err);
    if (records)
        g_array_append_vals(trace->fetched, records, count);
    return records != NULL;
}

static bool read_word(void *self, int64_t index, uint32_t *word, gim_error *err) {
    gim_trace *trace = self;
    int64_t record = index / GIM_WORDS_PER_RECORD;
    if (record >= trace->fetched->len && !fetch_piece(trace, err))
        return false;
    *word = g_array_index(trace->fetched, gim_texel, record).words[index % GIM_WORDS_PER_RECORD];
    return true;
}

static bool start(gim_trace *trace, gim_error *err) {
    g_autofree gim_texel *answer = fetch(trace, GIM_ASK_FOR_LENGTH, 1, err);
    if (!answer)
        return false;
    if (!answer->words[WAS_DRAWN])
        return gim_fail(err, GIM_CODE_NO_VALUE, "no mesh is drawn at pixel %d,%d",
                        trace->subject.pixel.x, trace->subject.pixel.y);
    trace->record_count = answer->words[LENGTH];
    trace->is_discarded = answer->words[WAS_DISCARDED];
    const gim_assembled_stage *stage = &trace->build->assembly->fragment;
    GIM_EACH (gim_marked_statement, marked, stage->statements)
        g_array_append_val(trace->statements, marked->statement);
    trace->replay =
        gim_replay_new(&(gim_replay_desc){.table = trace->build->program->translation->steps,
                                          .statements = stage->statements,
                                          .outline = stage->outline,
                                          .record_count = trace->record_count,
                                          .read = read_word,
                                          .self = trace});
    return gim_replay_start(trace->replay, err);
}

gim_trace *gim_trace_new(gim_trace_subject subject, const gim_build *build, gim_error *err) {
    gim_trace *trace = g_new(gim_trace, 1);
    *trace = (gim_trace){.subject = subject,
                         .build = build,
                         .statements = GIM_ARRAY(gim_statement),
                         .fetched = GIM_ARRAY(gim_texel)};
    if (!start(trace, err))
        gim_trace_destroy(&trace);
    return trace;
}

static void free_trace(gim_trace *trace) {
    gim_replay_free(trace->replay);
    g_array_unref(trace->statements);
    g_array_unref(trace->fetched);
    trace->subject.free(trace->subject.self);
    g_free(trace);
}

void gim_trace_destroy(gim_trace **trace) {
    g_clear_pointer(trace, free_trace);
}

/* A pass of one frame. */
typedef struct {
    gim_shader *shader;
    gim_gpu_pass *gpu_pass;
    int64_t draw_count; /* the shader's, which tells that frame from a later one */
} traced_frame;

static bool enter_frame(const traced_frame *frame, gim_error *err) {
    if (!frame->shader->drawn || frame->shader->draw_count != frame->draw_count)
        return gim_fail(err, GIM_CODE_ARGUMENT, "the traced frame is no longer the last one drawn");
    return gim_context_use(frame->shader->context, err) != NULL;
}

static bool use_in_frame(void *self, gim_program *program, gim_error *err) {
    const traced_frame *frame = self;
    return enter_frame(frame, err) &&
           gim_gpu_pass_use(frame->gpu_pass, program, frame->shader->drawn, err);
}

gim_trace *gim_trace_open(gim_shader *shader, const gim_area *area, gim_error *err) {
    gim_area corner = *area;
    corner.width = 1;
    corner.height = 1;
    gim_trace_subject subject = {.shader = shader, .use = use_in_frame, .free = g_free};
    subject.gpu_pass = gim_area_resolve(shader, &corner, &subject.pixel, err);
    if (!subject.gpu_pass)
        return NULL;
    const gim_build *build =
        gim_gpu_pass_use_instrument(subject.gpu_pass, &GIM_INSTRUMENT_STEPS, shader->drawn, err);
    if (!build)
        return NULL;
    traced_frame frame = {
        .shader = shader, .gpu_pass = subject.gpu_pass, .draw_count = shader->draw_count};
    subject.self = g_memdup2(&frame, sizeof frame);
    return gim_trace_new(subject, build, err);
}

const gim_statement *gim_trace_statements(const gim_trace *trace, size_t *count) {
    *count = trace->statements->len;
    return (const gim_statement *)(void *)trace->statements->data;
}

const char *gim_trace_source(const gim_trace *trace, const char *path) {
    GIM_EACH (gim_token, token, trace->build->assembly->fragment.tokens)
        if (!gim_token_is_host(token) && gim_equal(token->source->path, path))
            return token->source->text;
    return NULL;
}

bool gim_trace_has_variable(const gim_trace *trace, const char *name) {
    GIM_EACH (gim_slot, slot, trace->replay->desc.table->slots)
        if (gim_equal(slot->name, name))
            return true;
    const gim_outline *outline = trace->replay->desc.outline;
    /* A function that is never called has no slots. */
    GIM_EACH (gim_declaration, d, outline->declarations)
        if (gim_declaration_is_local(d) && !gim_outline_is_host(outline, d->name) &&
            gim_outline_is(outline, d->name, name))
            return true;
    return false;
}

gim_uniform_report *gim_trace_read_uniforms(gim_trace *trace, gim_error *err) {
    gim_program *program = trace->build->program;
    return trace->subject.use(trace->subject.self, program, err) ? gim_report_uniforms(program)
                                                                 : NULL;
}

gim_trace_position gim_trace_where(const gim_trace *trace) {
    return trace->replay->position;
}

static bool replay_to(gim_replay *replay, int64_t step, gim_error *err) {
    if ((replay->is_broken || step < replay->position.step) && !gim_replay_start(replay, err))
        return false;
    while (replay->position.step < step && replay->position.statement >= 0)
        if (!gim_replay_advance(replay, err))
            return false;
    return true;
}

bool gim_trace_seek(gim_trace *trace, int64_t step, gim_error *err) {
    if (step < 0)
        return gim_fail(err, GIM_CODE_ARGUMENT, "steps are numbered from 0");
    int64_t before = trace->replay->position.step;
    if (replay_to(trace->replay, step, err))
        return true;
    /* All up to there has been fetched, so this cannot fail. */
    replay_to(trace->replay, before, NULL);
    return false;
}

gim_trace_state *gim_trace_read_state(const gim_trace *trace) {
    return gim_replay_state(trace->replay);
}

bool gim_trace_list(gim_trace *trace, gim_step_listener listener, void *self, gim_error *err) {
    gim_replay *replay = trace->replay;
    int64_t before = replay->position.step;
    replay->listener = listener;
    replay->listener_self = self;
    bool is_good = gim_replay_start(replay, err);
    while (is_good && replay->listener && replay->position.statement >= 0)
        is_good = gim_replay_advance(replay, err);
    replay->listener = NULL;
    if (!is_good)
        replay_to(replay, before, NULL);
    return is_good;
}

/* A driver rounds the two programs differently, since it optimises each in its own way. This is far
 * below what a screen shows, and far above that rounding where nothing magnifies it. */
static const double TOLERANCE = 1e-4;

/* A pass that stores bytes or halves has rounded its colour. */
static bool is_same(double traced, double drawn, gim_pixel_format format) {
    const double largest_half = 65504;
    if (format == GIM_FORMAT_RGBA8)
        return isnan(traced) || fabs(CLAMP(traced, 0, 1) - drawn) <= 1.0 / 255;
    if (format == GIM_FORMAT_RGBA16F && fabs(traced) >= largest_half)
        return fabs(drawn) >= largest_half;
    if (!isfinite(traced) || !isfinite(drawn))
        return traced == drawn || (isnan(traced) && isnan(drawn));
    double tolerance = format == GIM_FORMAT_RGBA16F ? 1.0 / 1024 : TOLERANCE;
    return fabs(traced - drawn) <= tolerance * fmax(1, fabs(drawn));
}

bool gim_trace_verify(gim_trace *trace, gim_trace_outcome *outcome, gim_error *err) {
    const gim_trace_subject *subject = &trace->subject;
    if (subject->is_test)
        return gim_fail(err, GIM_CODE_ARGUMENT, "a test has no colour to compare");
    g_autofree gim_texel *color = fetch(trace, GIM_ASK_FOR_COLOR, 1, err);
    float drawn[4] = {0};
    gim_region pixel = subject->pixel;
    pixel.has_one_sample = gim_pass_is_antialiased(subject->gpu_pass->pass);
    if (!color ||
        !gim_gpu_pass_read(subject->gpu_pass, subject->shader->drawn, pixel, true, drawn, err))
        return false;
    gim_value vec4 = {.scalar = GIM_FLOAT, .rows = 4, .columns = 1};
    *outcome = (gim_trace_outcome){
        .is_discarded = trace->is_discarded, .color = vec4, .frame_color = vec4};
    for (int i = 0; i < GIM_COUNT(drawn); i++) {
        outcome->frame_color.data[i] = drawn[i];
        if (trace->is_discarded)
            continue;
        outcome->color.data[i] = gim_scalar_from_bits(GIM_FLOAT, color->words[i]);
        outcome->differs |=
            !is_same(outcome->color.data[i], drawn[i], subject->gpu_pass->pass->format);
    }
    return true;
}
