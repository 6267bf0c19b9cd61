/* Files for glslViewer, as LYGIA's examples are. One file holds every pass: each conditional on a
 * macro such as BUFFER_0 asks for the file to be compiled again with that macro defined. */
#include "formats/glslviewer.h"

#include "base/file.h"
#include "formats/channel_directives.h"
#include "formats/directives.h"
#include "formats/format.h"
#include "glsl/lexer.h"

#if defined(G_OS_WIN32)
#define PLATFORM "PLATFORM_WIN"
#elif defined(__APPLE__)
#define PLATFORM "PLATFORM_OSX"
#else
#define PLATFORM "PLATFORM_LINUX"
#endif

/* The version whose conventions these are. */
#define VERSION "GLSLVIEWER=352"

/* Its angle of view is 45, which its library takes as radians. That is the same as this in degrees.
 */
static const double FIELD_OF_VIEW = (45 - 14 * G_PI) * 180 / G_PI;

static const char OWN_UNIFORM[] =
    "\\buniform\\s[\\w\\s,]*\\bu_(tex\\d(Resolution)?|(doubleB|b)uffer\\d+|scene(Depth|Normal|"
    "Position)?|camera|light|cubeMap|SH|lightShadowMap|pyramid\\d|flood\\d|(view|normal|projection)"
    "Matrix)\\s*[;,[]";
static const char OWN_MACRO[] =
    "^[ \\t]*#[ \\t]*(el)?if.*\\b(GLSLVIEWER|MODEL_VERTEX_\\w+|PLATFORM_(LINUX|"
    "OSX|WIN|RPI|WEBGL))\\b";
static const char OWN_VARYING[] = "\\bvarying\\s[\\w\\s]*\\bv_(position|normal)\\s*;";

/* A file that has only u_time, u_resolution and u_mouse is a plain one. So is one that has
 * Shadertoy's entry, names its vertex shader, reads the varyings of gimbal's own, or is a vertex
 * shader itself. */
static bool recognizes(const gim_root_file *file) {
    if (gim_root_file_has(file, "mainImage", NULL) || gim_root_file_has(file, "iVertex", NULL))
        return false;
    bool has_own_name = gim_root_file_has(file, "u_", OWN_UNIFORM) ||
                        gim_root_file_has(file, "#", OWN_MACRO) ||
                        gim_root_file_has(file, "v_", OWN_VARYING);
    if (!has_own_name || !gim_root_file_has(file, "main", "\\bmain\\s*\\("))
        return false;
    return !gim_root_file_has(file, "main", "\\b(vPosition|vNormal|vColor|gl_Position)\\b");
}

/* The macro that a directive tests first, or NULL. `line` has the tokens after its '#'. */
static const gim_token *tested_macro(const GArray *line) {
    const gim_token *tokens = (const gim_token *)(void *)line->data;
    if (line->len > 1 && gim_one_of(tokens[0].text, "ifdef ifndef"))
        return &tokens[1];
    if (line->len < 3 || !gim_one_of(tokens[0].text, "if elif") ||
        !gim_token_is(&tokens[1], "defined"))
        return NULL;
    return gim_token_is(&tokens[2], "(") && line->len > 3 ? &tokens[3] : &tokens[2];
}

static void find_branches(gim_viewer *viewer, const gim_source *source) {
    gim_lexer lexer = {.store = viewer->project->store, .source = source};
    g_autoptr(GArray) line = GIM_ARRAY(gim_token);
    for (gim_token token = gim_lexer_next(&lexer); token.kind != GIM_TOKEN_END;
         token = gim_lexer_next(&lexer)) {
        if (!token.starts_line || !gim_token_is(&token, "#"))
            continue;
        g_array_set_size(line, 0);
        gim_lexer_read_line(&lexer, line);
        const gim_token *macro = tested_macro(line);
        if (macro && !gim_viewer_has_branch(viewer, macro->text))
            g_hash_table_insert(viewer->branches, (char *)macro->text,
                                g_memdup2(macro, sizeof *macro));
    }
}

/* The user's own model and vertex shader take the place of those that the file names. */
static bool read_directive(gim_viewer *viewer, const gim_directive *directive, gim_error *err) {
    gim_store *store = viewer->project->store;
    if (directive->included)
        find_branches(viewer, directive->included);
    if (directive->kind == GIM_PRAGMA_MESH && !viewer->project->given_model)
        return gim_read_mesh(viewer->project, directive, viewer->meshes, err);
    if (directive->kind != GIM_DIRECTIVE_VERTEX || viewer->vertex)
        return true;
    const char *name = gim_directive_quoted(store, directive, err);
    if (name)
        viewer->vertex =
            gim_store_read(store, gim_path_beside(store, directive->at.source, name), err);
    return viewer->vertex;
}

/* Reads the file once with no pass's macro, to learn what passes and meshes it has. */
static bool survey(gim_viewer *viewer, gim_error *err) {
    gim_project *project = viewer->project;
    gim_preprocess_desc desc = {.include_dirs = (const char *const *)project->include_dirs,
                                .defines = (const char *const *)project->defines,
                                .roots = {viewer->root}};
    g_autoptr(gim_unit) unit = gim_preprocess(project->store, &desc, err);
    if (!unit)
        return false;
    find_branches(viewer, viewer->root);
    GIM_EACH (gim_directive, directive, unit->directives)
        if (!read_directive(viewer, directive, err) &&
            !gim_directive_recover(project, directive, err))
            return false;
    if (viewer->vertex)
        find_branches(viewer, viewer->vertex);
    gim_mesh_draw given = {.kind = GIM_MESH_MODEL, .instances = 1, .model = project->given_model};
    if (given.model)
        g_array_append_val(viewer->meshes, given);
    if (viewer->meshes->len)
        gim_viewer_measure(viewer);
    return true;
}

/* The user's own come last, and so win. */
static void define_host_macros(gim_project *project) {
    g_autoptr(GStrvBuilder) defines = g_strv_builder_new();
    g_strv_builder_add_many(defines, VERSION, PLATFORM, NULL);
    if (project->defines)
        g_strv_builder_addv(defines, (const char **)project->defines);
    g_strfreev(project->defines);
    project->defines = g_strv_builder_end(defines);
}

/* Adds a pass for each branch on MACRO_N, which the sampler SAMPLERN reads. */
static bool add_buffers(gim_viewer *viewer, const char *macro, const char *sampler,
                        gim_error *err) {
    for (int number = 0; number < GIM_MAX_PASSES; number++) {
        g_autofree char *name = g_strdup_printf("%s_%d", macro, number);
        if (!gim_viewer_has_branch(viewer, name))
            continue;
        gim_pass *pass = gim_viewer_add_branch(viewer, GIM_PASS_BUFFER, name, name, err);
        if (!pass)
            return false;
        g_autofree char *output = g_strdup_printf("%s%d", sampler, number);
        gim_viewer_set_output(viewer, output, pass);
    }
    return true;
}

/* The main branch is the Image pass, unless there is post-processing to read it as u_scene. */
static bool add_picture(gim_viewer *viewer, gim_error *err) {
    g_autofree char *stem = gim_path_stem(viewer->root->path);
    if (!gim_viewer_has_branch(viewer, "POSTPROCESSING"))
        return gim_viewer_add_scene(viewer, (gim_pass_desc){.kind = GIM_PASS_IMAGE, .name = stem},
                                    err);
    gim_pass_desc scene = {.kind = GIM_PASS_BUFFER, .name = "SCENE", .format = GIM_FORMAT_RGBA8};
    gim_pass *pass = gim_viewer_add_scene(viewer, scene, err);
    if (!pass)
        return false;
    gim_viewer_set_output(viewer, "u_scene", pass);
    return gim_viewer_add_branch(viewer, GIM_PASS_IMAGE, stem, "POSTPROCESSING", err);
}

/* A camera that the file states is applied after this one. */
static bool place_camera(const gim_viewer *viewer, gim_error *err) {
    vec3 center;
    glm_aabb_center((vec3 *)viewer->bounds, center);
    double radius = viewer->meshes->len ? viewer->radius : 1;
    /* glslViewer's planes are fixed, and would cut a model that is hundreds of units across. */
    double scale = fmax(1, radius / 100);
    const gim_event events[] = {
        {.kind = GIM_EVENT_TARGET, .point = {center[0], center[1], center[2]}},
        {.kind = GIM_EVENT_ORBIT, .orbit = {.distance = 2 * radius}},
        {.kind = GIM_EVENT_FOV, .amount = FIELD_OF_VIEW},
        {.kind = GIM_EVENT_CLIP, .clip = {.near_plane = 0.01 * scale, .far_plane = 1000 * scale}},
    };
    for (int i = 0; i < GIM_COUNT(events); i++)
        if (!gim_settings_add(viewer->project->camera, &events[i], err))
            return false;
    return true;
}

static bool read_viewer(gim_project *project, const char *text, const gim_shader_desc *desc,
                        gim_error *err) {
    g_autoptr(GHashTable) branches = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, g_free);
    g_autoptr(GHashTable) outputs = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GArray) meshes = GIM_ARRAY(gim_mesh_draw);
    g_autoptr(GArray) floor = GIM_ARRAY(gim_mesh_draw);
    gim_viewer viewer = {
        .project = project,
        .desc = desc,
        .root = gim_store_add(project->store, GIM_SOURCE_FILE, project->path, text, err),
        .branches = branches,
        .outputs = outputs,
        .vertex = project->given_vertex,
        .meshes = meshes,
        .floor = floor};
    if (!viewer.root)
        return false;
    define_host_macros(project);
    if (!survey(&viewer, err))
        return false;
    if (!add_buffers(&viewer, "BUFFER", "u_buffer", err) ||
        !add_buffers(&viewer, "DOUBLE_BUFFER", "u_doubleBuffer", err))
        return false;
    if (!add_picture(&viewer, err) || !gim_viewer_add_surfaces(&viewer, err))
        return false;
    if (!gim_viewer_connect(&viewer, err))
        return false;
    return place_camera(&viewer, err) && gim_read_common_directives(project, err);
}

const gim_format gim_format_glslviewer = {
    .name = "glslviewer", .title = "glslViewer", .recognizes = recognizes, .read = read_viewer};
