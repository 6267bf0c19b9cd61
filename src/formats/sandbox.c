/* GLSL Sandbox: a file with its own main, which declares the uniforms that it wants. */
#include "formats/sandbox.h"

#include "formats/directives.h"
#include "formats/wrapper.h"
#include "glsl/scopes.h"

int gim_sandbox_pointer(const gim_frame_inputs *frame, double *values) {
    values[0] = frame->playback->pointer[0] / frame->playback->width;
    values[1] = frame->playback->pointer[1] / frame->playback->height;
    return 2;
}

/* Until the pointer has moved, Sandbox takes it to be in the middle. */
static int mouse(const gim_frame_inputs *frame, double *values) {
    gim_sandbox_pointer(frame, values);
    if (values[0] == 0 && values[1] == 0) {
        values[0] = 0.5;
        values[1] = 0.5;
    }
    return 2;
}

static int surface_size(const gim_frame_inputs *frame, double *values) {
    values[0] = (double)frame->playback->width / frame->playback->height;
    values[1] = 1;
    return 2;
}

#define DECLARED(its_name, its_type, its_meaning)                                                  \
    {                                                                                              \
        .name = its_name, .type = its_type, .hosts = "GLSL Sandbox", .meaning = its_meaning,       \
        .needs_declaration = true                                                                  \
    }

static const gim_host_uniform UNIFORMS[] = {
    {.info = DECLARED("time", GIM_HOST_FLOAT, "Seconds since the start"),
     .flags = GIM_HOST_ANIMATED,
     .same_as = "iTime"},
    {.info = DECLARED("resolution", GIM_HOST_VEC(2), "The frame's width and height in pixels"),
     .same_as = "iResolution"},
    {.info = DECLARED("mouse", GIM_HOST_VEC(2), "The pointer, from 0 to 1 across the frame"),
     .flags = GIM_HOST_HOVER,
     .compute = mouse,
     .in_page = "centredPointer"},
    {.info = DECLARED("surfaceSize", GIM_HOST_VEC(2), "The frame's width over its height, and 1"),
     .compute = surface_size,
     .in_page = "aspect"},
    {.info.name = NULL},
};

bool gim_sandbox_may_own(const gim_root_file *file) {
    if (strstr(file->code, "mainImage") && !gim_root_file_has(file, "main", "\\bmain\\s*\\("))
        return false;
    return !gim_root_file_has(
        file, "", "\\bu_(resolution|time)\\b|^\\s*#\\s*(i[A-Z]|include|pragma\\s+gimbal)");
}

bool gim_sandbox_declares(const gim_root_file *file, const char *type, const char *name) {
    g_autofree char *pattern =
        g_strdup_printf("\\buniform\\s+(\\w+p\\s+)?%s\\s+(\\w+\\s*,\\s*)*%s\\s*[,;]", type, name);
    return gim_root_file_has(file, "uniform", pattern);
}

static bool recognizes(const gim_root_file *file) {
    if (!gim_root_file_has(file, "gl_Frag", "\\bgl_Frag(Color|Data)\\b") ||
        !gim_sandbox_may_own(file))
        return false;
    return gim_sandbox_declares(file, "vec2", "resolution") ||
           gim_root_file_has(file, "surfacePosition", "\\bvarying\\s+vec2\\s+surfacePosition\\b");
}

const gim_token *gim_sandbox_sampler_use(const gim_pass *pass, const char *sampler) {
    if (!gim_unit_mentions(pass->fragment, sampler))
        return NULL;
    g_autoptr(gim_outline) outline = gim_outline_scan(pass->fragment->tokens, NULL);
    const gim_declaration *declared = outline ? gim_outline_find(outline, sampler) : NULL;
    if (!declared || !gim_outline_is(outline, declared->type, "sampler2D"))
        return NULL;
    g_autofree const gim_declaration **meanings = gim_resolve_names(outline);
    for (int at = declared->name + 1; at < outline->count; at++)
        if (meanings[at] == declared)
            return &outline->tokens[at];
    return NULL;
}

void gim_sandbox_feed_back(gim_pass *pass, const char *sampler, gim_filter filter) {
    if (!gim_sandbox_sampler_use(pass, sampler))
        return;
    gim_input input = gim_input_from_pass(sampler, GIM_NO_CHANNEL, pass);
    input.sampling.min_filter = filter;
    input.sampling.mag_filter = filter;
    gim_inputs_put(pass->inputs, &input);
}

static bool read_sandbox(gim_project *project, const char *text, const gim_shader_desc *desc,
                         gim_error *err) {
    const gim_source *root = gim_add_root(project, text, err);
    if (!root)
        return false;
    g_autofree char *name = gim_path_stem(root->path);
    gim_pass *pass = gim_add_pass_with_directives(
        project, &(gim_pass_desc){.kind = GIM_PASS_IMAGE, .name = name, .source = root}, err);
    if (!pass)
        return false;
    gim_sandbox_feed_back(pass, "backbuffer", GIM_NEAREST);
    if (gim_inputs_find(pass->inputs, "backbuffer", GIM_NO_CHANNEL))
        pass->format = GIM_FORMAT_RGBA8;
    if (!pass->vertex && gim_unit_mentions(pass->fragment, "surfacePosition")) {
        const gim_source *vertex = gim_wrapper_of_file(project->store, root, "sandbox_vertex.glsl");
        if (!gim_project_add_vertex_stage(project, pass, vertex, err))
            return false;
    }
    return gim_read_common_directives(project, err);
}

const gim_format gim_format_sandbox = {.name = "sandbox",
                                       .title = "GLSL Sandbox",
                                       .uniforms = UNIFORMS,
                                       .recognizes = recognizes,
                                       .read = read_sandbox};
