/* twigl's four modes. Classic and geek files declare their uniforms, by long names or by letters.
 * Geeker files declare none, and geekest files may also use helpers and leave out main. */
#include "formats/directives.h"
#include "formats/sandbox.h"
#include "formats/wrapper.h"
#include "glsl/scopes.h"

/* twigl counts frames from 1. */
static int frame_count(const gim_frame_inputs *frame, double *values) {
    values[0] = frame->playback->frame + 1;
    return 1;
}

#define DECLARED(its_name, its_type, its_meaning)                                                  \
    {                                                                                              \
        .name = its_name, .type = its_type, .hosts = "twigl", .meaning = its_meaning,              \
        .needs_declaration = true                                                                  \
    }
#define ROWS(resolution, mouse, time, frame)                                                       \
    {.info = DECLARED(resolution, GIM_HOST_VEC(2), "The frame's width and height in pixels"),      \
     .same_as = "iResolution"},                                                                    \
        {.info = DECLARED(mouse, GIM_HOST_VEC(2), "The pointer, from 0 to 1 across the frame"),    \
         .flags = GIM_HOST_HOVER,                                                                  \
         .compute = gim_sandbox_pointer,                                                           \
         .in_page = "unitPointer"},                                                                \
        {.info = DECLARED(time, GIM_HOST_FLOAT, "Seconds since the start"),                        \
         .flags = GIM_HOST_ANIMATED,                                                               \
         .same_as = "iTime"},                                                                      \
    {                                                                                              \
        .info = DECLARED(frame, GIM_HOST_FLOAT, "The frame's number, from 1"),                     \
        .flags = GIM_HOST_ANIMATED, .compute = frame_count, .in_page = "frameFromOne"              \
    }

static const gim_host_uniform UNIFORMS[] = {
    ROWS("resolution", "mouse", "time", "frame"),
    ROWS("r", "m", "t", "f"),
    {.info.name = NULL},
};

/* What a geeker or geekest file may use without declaring it. Each is declared by the part of
 * twigl.glsl that its name switches on. */
static const char *const PROVIDED[] = {
    "r",
    "m",
    "t",
    "f",
    "s",
    "b",
    "b0",
    "b1",
    "o",
    "o0",
    "o1",
    "FC",
    "PI",
    "PI2",
    "hsv",
    "rotate2D",
    "rotate3D",
    "fsnoise",
    "fsnoiseDigits",
    "snoise2D",
    "snoise3D",
    "snoise4D",
    NULL,
};

static bool has_main(const gim_root_file *file) {
    return gim_root_file_has(file, "main", "\\bvoid\\s+main\\s*\\(");
}

/* Those of the provided names that the code uses and does not declare, as the keys of a table. */
static GHashTable *find_wanted(const char *text, bool is_body) {
    GHashTable *wanted = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(gim_store) store = gim_store_new();
    /* It reads on after errors, since the file may be half typed. */
    g_autoptr(gim_diagnostics) errors = gim_diagnostics_new();
    store->errors = errors;
    g_autofree char *whole =
        is_body ? g_strconcat("void main() {\n", text, "\n}", NULL) : g_strdup(text);
    gim_error err;
    gim_preprocess_desc desc = {.roots = {gim_store_add(store, GIM_SOURCE_JSON, "", whole, &err)}};
    g_autoptr(gim_unit) unit = gim_preprocess(store, &desc, &err);
    if (!unit)
        return wanted;
    g_autoptr(gim_outline) outline = gim_outline_scan(unit->tokens, NULL);
    g_autofree const gim_declaration **meanings = outline ? gim_resolve_names(outline) : NULL;
    const gim_token *tokens = (const gim_token *)(void *)unit->tokens->data;
    for (guint at = 1; at < unit->tokens->len; at++) {
        bool is_declared = (meanings && meanings[at]) || gim_token_is(&tokens[at - 1], ".");
        if (!is_declared && g_strv_contains(PROVIDED, tokens[at].text))
            g_hash_table_add(wanted, g_strdup(tokens[at].text));
    }
    return wanted;
}

/* Statements that are outside any function. */
static bool is_body(const gim_root_file *file) {
    if (gim_root_file_has(file, "{", "\\b(?!else\\b|do\\b)\\w+[ \\t]+\\w+\\s*\\([^()]*\\)\\s*\\{"))
        return false;
    return gim_root_file_has(file, "", "^(?![ \\t]*#).*\\b(FC|gl_FragCoord|gl_FragColor)\\b");
}

static bool is_classic(const gim_root_file *file) {
    if (!gim_sandbox_declares(file, "vec2", "resolution"))
        return false;
    return gim_root_file_has(file, "outColor", "\\bout\\s+vec4\\s+outColor0?\\s*;") ||
           gim_sandbox_declares(file, "float", "(frame|sound)");
}

/* Most files are told apart at the first test, before any pattern is compiled. */
static bool recognizes(const gim_root_file *file) {
    if (strstr(file->code, "mainImage") || strstr(file->code, "iResolution"))
        return false;
    if (!strstr(file->code, "FC") && !strstr(file->code, "gl_Frag"))
        return false;
    if (!gim_sandbox_may_own(file))
        return false;
    if (!has_main(file))
        return is_body(file);
    if (strstr(file->code, "uniform"))
        return is_classic(file) || gim_sandbox_declares(file, "vec2", "r");
    g_autoptr(GHashTable) wanted = find_wanted(file->code, false);
    return g_hash_table_contains(wanted, "r") || g_hash_table_contains(wanted, "FC");
}

static bool wrap(gim_store *store, gim_pass_desc *desc, gim_error *err) {
    const gim_source *root = desc->source;
    g_autofree char *code = gim_code_without_comments(root->text);
    bool adds_main = !has_main(&(gim_root_file){.code = code});
    g_autoptr(GHashTable) wanted = find_wanted(root->text, adds_main);
    g_autoptr(gim_wrapper) before = gim_wrapper_new(store, root);
    for (const char *const *name = PROVIDED; *name; name++)
        if (g_hash_table_contains(wanted, *name))
            gim_wrapper_add(before, 0, "#define TWIGL_%s", *name);
    gim_wrapper_add_file(before, "twigl.glsl");
    if (adds_main) {
        gim_wrapper_add(before, 0, "void main() {");
        g_autoptr(gim_wrapper) after = gim_wrapper_new(store, root);
        gim_wrapper_add(after, (int)strlen(root->text), "}");
        desc->after = gim_wrapper_source(after, err);
    }
    desc->before = gim_wrapper_source(before, err);
    return desc->before;
}

static bool read_twigl(gim_project *project, const char *text, const gim_shader_desc *desc,
                       gim_error *err) {
    static const char *const PREVIOUS_FRAME[] = {"backbuffer", "backbuffer0", "b", "b0"};
    static const char *const SECOND_TARGET[] = {"backbuffer1", "b1"};
    const gim_source *root = gim_add_root(project, text, err);
    if (!root)
        return false;
    g_autofree char *name = gim_path_stem(root->path);
    gim_pass_desc image = {.kind = GIM_PASS_IMAGE, .name = name, .source = root};
    if (!wrap(project->store, &image, err))
        return false;
    gim_pass *pass = gim_add_pass_with_directives(project, &image, err);
    if (!pass)
        return false;
    for (int i = 0; i < GIM_COUNT(PREVIOUS_FRAME); i++)
        gim_sandbox_feed_back(pass, PREVIOUS_FRAME[i], GIM_LINEAR);
    for (int i = 0; i < GIM_COUNT(SECOND_TARGET); i++) {
        const gim_token *use = gim_sandbox_sampler_use(pass, SECOND_TARGET[i]);
        if (use)
            return gim_fail_at(
                err, use, GIM_CODE_UNSUPPORTED,
                "'%s' reads twigl's second render target, which gimbal does not keep", use->text);
    }
    return gim_read_common_directives(project, err);
}

const gim_format gim_format_twigl = {.name = "twigl",
                                     .title = "twigl",
                                     .uniforms = UNIFORMS,
                                     .recognizes = recognizes,
                                     .read = read_twigl};
