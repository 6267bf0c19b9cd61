#include "compile/lone_stage.h"

#include "base/file.h"
#include "compile/log.h"
#include "glslang_bridge.h"

typedef struct {
    gim_stage_kind kind;
    const char *name;
    const char *bridge_name;
    const char *extensions;
    const char *words; /* that no later row's stage has */
} stage_row;

/* They are tried in this order, and the last takes any unit. */
static const stage_row STAGES[] = {
    {.kind = GIM_STAGE_COMPUTE,
     .name = "compute",
     .bridge_name = "comp",
     .extensions = "comp cs csh",
     .words = "local_size_x local_size_x_id gl_GlobalInvocationID gl_LocalInvocationID "
              "gl_LocalInvocationIndex gl_WorkGroupID gl_NumWorkGroups"},
    {.kind = GIM_STAGE_GEOMETRY,
     .name = "geometry",
     .bridge_name = "geom",
     .extensions = "geom gs gsh",
     .words = "EmitVertex EmitStreamVertex"},
    {.kind = GIM_STAGE_TESSELLATION_EVALUATION,
     .name = "tessellation evaluation",
     .bridge_name = "tese",
     .extensions = "tese tes",
     .words = "gl_TessCoord"},
    {.kind = GIM_STAGE_TESSELLATION_CONTROL,
     .name = "tessellation control",
     .bridge_name = "tesc",
     .extensions = "tesc tcs",
     .words = "gl_TessLevelOuter gl_out"},
    {.kind = GIM_STAGE_VERTEX,
     .name = "vertex",
     .bridge_name = "vert",
     .extensions = "vert vs vsh",
     .words = "gl_Position gl_VertexID gl_VertexIndex"},
    {.kind = GIM_STAGE_FRAGMENT,
     .name = "fragment",
     .bridge_name = "frag",
     .extensions = "frag fs fsh",
     .words = ""},
};

static const stage_row *row_of(gim_stage_kind kind) {
    const stage_row *row = STAGES;
    while (row->kind != kind)
        row++;
    return row;
}

const char *gim_stage_kind_name(gim_stage_kind kind) {
    return row_of(kind)->name;
}

static bool mentions_any(const gim_unit *unit, const char *words) {
    GIM_EACH (gim_token, token, unit->tokens)
        if (token->kind == GIM_TOKEN_NAME && gim_one_of(token->text, words))
            return true;
    return false;
}

gim_stage_kind gim_stage_kind_of(const gim_unit *unit) {
    const char *path = gim_unit_source(unit)->path;
    /* A file that is named as a fragment stage is one, even if it misuses another's built-in. */
    if (gim_has_extension(path, row_of(GIM_STAGE_FRAGMENT)->extensions))
        return GIM_STAGE_FRAGMENT;
    for (int i = 0; i < GIM_COUNT(STAGES); i++)
        if (gim_has_extension(path, STAGES[i].extensions) || mentions_any(unit, STAGES[i].words))
            return STAGES[i].kind;
    return GIM_STAGE_FRAGMENT;
}

const gim_directive *gim_unit_version(const gim_unit *unit) {
    GIM_EACH (gim_directive, directive, unit->directives)
        if (directive->kind == GIM_DIRECTIVE_VERSION)
            return directive;
    return NULL;
}

/* The index of the first token on the error's line, or -1. */
static int position_of(const gim_unit *unit, const gim_error *error) {
    int position = 0;
    GIM_EACH (gim_token, token, unit->tokens) {
        if (gim_token_line(token) == error->line && gim_equal(token->source->path, error->path))
            return position;
        position++;
    }
    return -1;
}

bool gim_error_is_later(const gim_unit *unit, const gim_error *a, const gim_error *b) {
    return position_of(unit, a) > position_of(unit, b);
}

static bool parse(const gim_outline *outline, gim_bridge_parse_options how, gim_error *err) {
    g_autoptr(GString) text = g_string_new(NULL);
    for (int at = 0; at < outline->count; at++)
        g_string_append_printf(text, "%s\n", outline->tokens[at].text);
    char *log = gim_bridge_parse(text->str, how);
    if (!log)
        return true;
    gim_log_fail(log, outline, err);
    free(log);
    return false;
}

bool gim_lone_stage_validate(const gim_unit *unit, gim_stage_kind kind, gim_error *err) {
    /* The #version line is a token too, so that token N is on line N + 1. */
    const gim_directive *stated = gim_unit_version(unit);
    g_autofree char *line = g_strconcat("#version ", stated ? stated->argument : "460", NULL);
    gim_token version = stated ? stated->at : (gim_token){.source = gim_unit_source(unit)};
    version.text = line;
    g_autoptr(GArray) tokens = GIM_ARRAY(gim_token);
    g_array_append_val(tokens, version);
    g_array_append_vals(tokens, unit->extensions->data, unit->extensions->len);
    g_array_append_vals(tokens, unit->tokens->data, unit->tokens->len);
    g_autoptr(gim_outline) outline = gim_outline_scan(tokens, err);
    if (!outline)
        return false;

    gim_bridge_parse_options how = {.stage = row_of(kind)->bridge_name};
    if (parse(outline, how, err))
        return true;
    gim_error for_vulkan;
    how.vulkan = true;
    if (parse(outline, how, &for_vulkan))
        return true;
    if (gim_error_is_later(unit, &for_vulkan, err))
        *err = for_vulkan;
    return false;
}
