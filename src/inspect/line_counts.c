#include "inspect/line_counts.h"

#include "inspect/area.h"
#include "render/statement_counts.h"

/* A report being built from statements, in the order of the source. */
typedef struct {
    gim_line_report *report;
    GArray *lines, *functions; /* gim_line_count */
    guint function_start;      /* the first of `lines` that is in the present function */
} builder;

static builder start_report(void) {
    return (builder){.report = gim_result_new(sizeof(gim_line_report)),
                     .lines = GIM_ARRAY(gim_line_count),
                     .functions = GIM_ARRAY(gim_line_count)};
}

/* The present function's last line, if the statement starts on it too. */
static gim_line_count *find_shared_line(const builder *b, const gim_range *range) {
    if (b->lines->len == b->function_start)
        return NULL;
    gim_line_count *last = &g_array_index(b->lines, gim_line_count, b->lines->len - 1);
    return last->line == range->line && gim_equal(last->path, range->path) ? last : NULL;
}

static void add_statement(builder *b, const gim_statement *statement, const gim_source *source,
                          int64_t runs) {
    if (statement->kind == GIM_STATEMENT_GLOBAL)
        return;
    bool is_entry = statement->kind == GIM_STATEMENT_ENTRY;
    if (is_entry)
        b->function_start = b->lines->len;
    gim_line_count *shared = find_shared_line(b, &statement->range);
    if (shared) {
        shared->runs = MAX(shared->runs, runs);
        return;
    }
    gim_arena *arena = gim_result_arena(b->report);
    gim_line_count line = {.path = gim_arena_text(arena, statement->range.path),
                           .line = statement->range.line,
                           .source_line = gim_arena_text(arena, statement->range.source_line),
                           .function = gim_arena_text(arena, statement->function),
                           .is_in_file = source->kind == GIM_SOURCE_FILE,
                           .runs = runs};
    g_array_append_val(b->lines, line);
    if (is_entry)
        g_array_append_val(b->functions, line);
}

static gim_line_report *finish_report(const builder *b) {
    gim_line_report *report = b->report;
    gim_arena *arena = gim_result_arena(report);
    report->lines = gim_arena_take_array(arena, b->lines, &report->line_count);
    report->functions = gim_arena_take_array(arena, b->functions, &report->function_count);
    return report;
}

gim_line_report *gim_report_lines(const gim_assembly *assembly, const int64_t *runs,
                                  bool lists_all) {
    const gim_assembled_stage *stage = &assembly->fragment;
    builder b = start_report();
    for (guint i = 0; i < stage->statements->len; i++) {
        const gim_marked_statement *marked =
            &g_array_index(stage->statements, gim_marked_statement, i);
        if (lists_all || runs[i])
            add_statement(&b, &marked->statement, marked->source, runs[i]);
    }
    return finish_report(&b);
}

gim_line_report *gim_list_lines(const gim_outline *outline) {
    g_autoptr(GArray) spans = gim_find_statements(outline);
    g_autoptr(gim_arena) arena = gim_arena_new();
    builder b = start_report();
    GIM_EACH (gim_statement_span, span, spans) {
        gim_statement statement = gim_describe_statement(outline, span, arena);
        add_statement(&b, &statement, outline->tokens[span->first].source, 0);
    }
    return finish_report(&b);
}

gim_line_report *gim_count_lines(gim_gpu_pass *gpu_pass, const gim_playback *playback, int face,
                                 gim_error *err) {
    const gim_build *build =
        gim_gpu_pass_use_instrument(gpu_pass, &GIM_INSTRUMENT_COUNTS, playback, err);
    if (!build)
        return NULL;
    gim_count_desc desc = {.region = gim_gpu_pass_frame(gpu_pass, playback, face), .stride = 1};
    g_autofree int64_t *runs = g_new0(int64_t, build->assembly->fragment.statements->len);
    if (!gim_count_statements(build, &desc, runs, err))
        return NULL;
    gim_line_report *report = gim_report_lines(build->assembly, runs, true);
    report->pixels = (int64_t)desc.region.width * desc.region.height;
    return report;
}

gim_line_report *gim_shader_count_lines(gim_shader *shader, int pass, int face, gim_error *err) {
    gim_region frame;
    gim_gpu_pass *gpu_pass =
        gim_area_resolve(shader, &(gim_area){.pass = pass, .face = face}, &frame, err);
    return gpu_pass ? gim_count_lines(gpu_pass, shader->drawn, face, err) : NULL;
}
