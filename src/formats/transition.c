/* gl-transitions: a function that blends two pictures, with defaults in comments. */
#include "base/value.h"
#include "formats/directives.h"
#include "formats/format.h"
#include "formats/wrapper.h"

/* From 0 to 1 in the first second, and back in the next. */
static int progress(const gim_frame_inputs *frame, double *values) {
    values[0] = fabs(remainder(frame->playback->time, 2));
    return 1;
}

static int ratio(const gim_frame_inputs *frame, double *values) {
    values[0] = (double)frame->playback->width / frame->playback->height;
    return 1;
}

static const gim_host_uniform UNIFORMS[] = {
    {.info = {.name = "progress",
              .type = GIM_HOST_FLOAT,
              .hosts = "gl-transitions",
              .meaning = "From 0 at the first picture to 1 at the second",
              .needs_declaration = true},
     .flags = GIM_HOST_ANIMATED,
     .compute = progress,
     .in_page = "progress"},
    {.info = {.name = "ratio",
              .type = GIM_HOST_FLOAT,
              .hosts = "gl-transitions",
              .meaning = "The frame's width over its height"},
     .compute = ratio,
     .in_page = "aspect"},
    {.info.name = NULL},
};

static bool recognizes(const gim_root_file *file) {
    if (!gim_root_file_has(file, "transition", "\\bvec4\\s+transition\\s*\\("))
        return false;
    if (gim_root_file_has(
            file, "", "\\b(void\\s+(main|mainImage|test_\\w*)|vec4\\s+get(From|To)Color)\\s*\\("))
        return false;
    return strstr(file->code, "getFromColor") || strstr(file->code, "getToColor");
}

#define NUMBER "(?:[-+]?(?:\\d+\\.?\\d*|\\.\\d+)(?:[eE][-+]?\\d+)?|true|false)"
/* Only this much of a comment goes into the GLSL. */
#define VALUE "(" NUMBER "|[ib]?vec[234] *\\( *" NUMBER "(?: *, *" NUMBER ")* *\\))"
#define BLOCK_COMMENT "/\\*.*?\\*/"

/* A statement, with its type, its names and the rest of its line. */
static const char STATEMENT[] =
    "^[ \\t]*uniform\\s+(?:(?:low|medium|high)p\\s+)?(\\w+)\\s+((?:" BLOCK_COMMENT "|[^;])*+);(.*)";
/* One of its names, with any comment after that. */
static const char NAME[] = "\\G\\s*,?\\s*([A-Za-z_]\\w*)\\s*(" BLOCK_COMMENT ")?\\s*(?=,|$)";
static const char DEFAULT[] = "^\\s*/[/*]\\s*=\\s*(?:" VALUE "\\s*(?:$|;|//|\\*/|\\s[A-Za-z(]))?";

typedef struct {
    gim_project *project;
    const gim_source *source;
    gim_wrapper *after;
    GPtrArray *samplers; /* the names of the file's own */
    GRegex *name, *value;
} reader;

/* Declares the uniform again with the comment's value, if it states one. Says whether it does. */
static bool add_default(const reader *r, const char *type, const char *name, int offset,
                        const char *comment) {
    g_autoptr(GMatchInfo) match = NULL;
    if (!comment || !g_regex_match(r->value, comment, 0, &match))
        return false;
    g_autofree char *value = g_match_info_fetch(match, 1);
    if (value && *value)
        gim_wrapper_add(r->after, offset, "uniform %s %s = %s(%s);", type, name, type, value);
    else
        gim_diagnostics_note(r->project->notes, GIM_CODE_BAD_HINT,
                             "the default of '%s' cannot be read; write it as in \"// = 0.5\" or "
                             "\"// = vec2(1, 0)\"",
                             name);
    return true;
}

static void read_statement(const reader *r, const GMatchInfo *statement) {
    g_autofree char *type = g_match_info_fetch(statement, 1);
    g_autofree char *names = g_match_info_fetch(statement, 2);
    g_autofree char *rest = g_match_info_fetch(statement, 3);
    int names_start;
    g_match_info_fetch_pos(statement, 2, &names_start, NULL);
    /* A comment after the last name serves all that have none of their own. */
    const char *shared = g_strrstr(names, "/*");
    if (!shared || !g_str_has_suffix(g_strchomp(names), "*/"))
        shared = rest;
    g_autoptr(GMatchInfo) match = NULL;
    for (g_regex_match(r->name, names, 0, &match); g_match_info_matches(match);
         g_match_info_next(match, NULL)) {
        g_autofree char *name = g_match_info_fetch(match, 1);
        g_autofree char *own = g_match_info_fetch(match, 2);
        int start;
        g_match_info_fetch_pos(match, 1, &start, NULL);
        if (gim_equal(type, "sampler2D"))
            g_ptr_array_add(r->samplers, (char *)gim_store_intern(r->project->store, name));
        else if (!add_default(r, type, name, names_start + start, own))
            add_default(r, type, name, names_start + start, shared);
    }
}

static const gim_source *make_ending(gim_project *project, const gim_source *source,
                                     GPtrArray *samplers, gim_error *err) {
    g_autoptr(gim_wrapper) after = gim_wrapper_new(project->store, source);
    g_autoptr(GRegex) statement = g_regex_new(STATEMENT, G_REGEX_MULTILINE | G_REGEX_RAW, 0, NULL);
    g_autoptr(GRegex) name = g_regex_new(NAME, G_REGEX_RAW, 0, NULL);
    g_autoptr(GRegex) value = g_regex_new(DEFAULT, G_REGEX_RAW, 0, NULL);
    reader r = {.project = project,
                .source = source,
                .after = after,
                .samplers = samplers,
                .name = name,
                .value = value};
    g_autoptr(GMatchInfo) match = NULL;
    for (g_regex_match(statement, source->text, 0, &match); g_match_info_matches(match);
         g_match_info_next(match, NULL))
        read_statement(&r, match);
    gim_wrapper_add_file(after, "transition_main.glsl");
    return gim_wrapper_source(after, err);
}

static bool read_transition(gim_project *project, const char *text, const gim_shader_desc *desc,
                            gim_error *err) {
    const gim_source *root = gim_add_root(project, text, err);
    if (!root)
        return false;
    g_autoptr(GPtrArray) samplers = g_ptr_array_new();
    g_ptr_array_add(samplers, "from");
    g_ptr_array_add(samplers, "to");
    g_autofree char *name = gim_path_stem(root->path);
    gim_pass_desc image = {.kind = GIM_PASS_IMAGE,
                           .name = name,
                           .source = root,
                           .before = gim_wrapper_of_file(project->store, root, "transition.glsl"),
                           .after = make_ending(project, root, samplers, err)};
    gim_pass *pass = image.after ? gim_add_pass_with_directives(project, &image, err) : NULL;
    if (!pass)
        return false;
    /* Samplers take the channels in the order of their declarations. */
    for (int channel = 0; channel < MIN((int)samplers->len, GIM_CHANNELS); channel++) {
        gim_input input = gim_input_to_supply(samplers->pdata[channel], channel);
        if (!gim_inputs_channel(pass->inputs, channel))
            gim_inputs_put(pass->inputs, &input);
    }
    return gim_read_common_directives(project, err);
}

const gim_format gim_format_transition = {.name = "transition",
                                          .title = "gl-transitions",
                                          .uniforms = UNIFORMS,
                                          .is_wrapped = true,
                                          .recognizes = recognizes,
                                          .read = read_transition};
