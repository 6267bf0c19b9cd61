/* What the samplers of a file for glslViewer read. */
#include "base/value.h"
#include "formats/directives.h"
#include "formats/glslviewer.h"
#include "project/models.h"

/* The uniforms that only a part of glslViewer that gimbal lacks can feed. */
static const struct {
    const char *pattern, *feature;
} UNSUPPORTED[] = {
    {.pattern = "u_light*ShadowMap", .feature = "a shadow map"},
    {.pattern = "u_cubeMap", .feature = "environment lighting"},
    {.pattern = "u_SH", .feature = "environment lighting"},
    {.pattern = "u_pyramid?", .feature = "a convolution pyramid"},
    {.pattern = "u_flood?", .feature = "a jump flood"},
};

/* Whether --channel has a target that matches the regular expression. */
static bool is_assigned(const gim_viewer *viewer, const char *target) {
    g_autofree char *pattern = g_strdup_printf("^([^=]*:)?%s=", target);
    for (const char *const *channel = viewer->desc->channels; channel && *channel; channel++)
        if (g_regex_match_simple(pattern, *channel, G_REGEX_RAW, 0))
            return true;
    return false;
}

/* A sampler of any name may read a channel that is fed by its number. */
static bool feeds_channels(const gim_viewer *viewer, const gim_pass *pass) {
    return gim_directive_find(pass->fragment, GIM_DIRECTIVE_CHANNEL) || is_assigned(viewer, "\\d");
}

static bool check_supported(const gim_viewer *viewer, const gim_viewer_uniform *uniform,
                            gim_error *err) {
    const char *name = uniform->name->text;
    for (int i = 0; i < GIM_COUNT(UNSUPPORTED); i++) {
        if (!g_pattern_match_simple(UNSUPPORTED[i].pattern, name) || uniform->has_default)
            continue;
        if (!is_assigned(viewer, name))
            return gim_fail_at(err, uniform->name, GIM_CODE_UNSUPPORTED,
                               "'%s' needs %s, which gimbal does not make; to feed it yourself, "
                               "give --host glsl",
                               name, UNSUPPORTED[i].feature);
    }
    return true;
}

/* glslViewer defines this macro for any model, so a file may use it with no test. */
static bool check_no_shadow_macro(const gim_pass *pass, gim_error *err) {
    GIM_EACH (gim_token, token, pass->fragment->tokens)
        if (gim_token_is(token, "LIGHT_SHADOWMAP"))
            return gim_fail_at(err, token, GIM_CODE_UNSUPPORTED,
                               "LIGHT_SHADOWMAP needs a shadow map, which gimbal does not make");
    return true;
}

static bool refuse_size(const gim_token *name, gim_error *err) {
    return gim_fail_at(err, name, GIM_CODE_DIRECTIVE,
                       "the comment after '%s' must give a scale above 0, or a size from 1x1 to "
                       "%dx%d",
                       name->text, GIM_MAX_FRAME_SIDE, GIM_MAX_FRAME_SIDE);
}

/* A comment after a buffer's sampler gives its size, as in "// 512x512" or "// 0.5". */
static bool read_size(gim_pass *buffer, const gim_token *name, gim_error *err) {
    g_autofree char *line = gim_token_line_text(name);
    g_autofree char *pattern =
        g_strdup_printf("\\b%s;\\s*/+\\s(?:(\\d+)x(\\d+)|(\\d*\\.\\d+|\\d+))", name->text);
    g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    if (!g_regex_match(regex, line, 0, &match))
        return true;
    g_auto(GStrv) groups = g_match_info_fetch_all(match);
    gim_pass_size size = {0};
    if (*groups[1]) {
        if (!gim_integer_read(groups[1], 1, GIM_MAX_FRAME_SIDE, &size.width, NULL) ||
            !gim_integer_read(groups[2], 1, GIM_MAX_FRAME_SIDE, &size.height, NULL))
            return refuse_size(name, err);
    } else if (!gim_number_read(groups[3], DBL_MIN, GIM_MAX_FRAME_SIDE, &size.scale, NULL)) {
        return refuse_size(name, err);
    }
    buffer->size = size;
    return true;
}

static bool is_buffer_sampler(const char *name) {
    return g_str_has_prefix(name, "u_buffer") || g_str_has_prefix(name, "u_doubleBuffer");
}

/* Colours are filtered and repeat. Of the scene's other outputs, only its depth is filtered. */
static gim_sampling sampling_of(const char *sampler) {
    gim_sampling sampling = gim_default_sampling(false);
    if (is_buffer_sampler(sampler) || gim_equal(sampler, "u_scene"))
        return sampling;
    sampling.wrap = GIM_CLAMP;
    if (!gim_equal(sampler, "u_sceneDepth")) {
        sampling.min_filter = GIM_NEAREST;
        sampling.mag_filter = GIM_NEAREST;
    }
    return sampling;
}

/* An input with no file gets a stand-in, unless --channel then replaces it. */
static void add_stand_in(const gim_viewer *viewer, gim_pass *pass, const char *sampler) {
    gim_input input = gim_input_for_sampler(sampler);
    if (gim_inputs_find(pass->inputs, sampler, input.channel) ||
        gim_equal(sampler, GIM_BASE_COLOR_SAMPLER))
        return;
    if (input.channel == GIM_NO_CHANNEL && feeds_channels(viewer, pass))
        return;
    input.kind = GIM_INPUT_IMAGE;
    input.source = sampler;
    input.sampling = gim_default_sampling(false);
    gim_inputs_put(pass->inputs, &input);
}

static bool connect_uniform(const gim_viewer *viewer, gim_pass *pass,
                            const gim_viewer_uniform *uniform, gim_error *err) {
    const char *name = uniform->name->text;
    gim_pass *source = g_hash_table_lookup(viewer->outputs, name);
    if (source && is_buffer_sampler(name) && !read_size(source, uniform->name, err))
        return false;
    if (!uniform->is_used)
        return true;
    if (source) {
        gim_input input = gim_input_for_sampler(name);
        input.kind = GIM_INPUT_PASS;
        input.pass = source;
        input.source = source->name;
        input.sampling = sampling_of(name);
        gim_inputs_put(pass->inputs, &input);
        return true;
    }
    if (!check_supported(viewer, uniform, err))
        return false;
    if (viewer->project->stand_ins && gim_equal(uniform->type, "sampler2D"))
        add_stand_in(viewer, pass, name);
    return true;
}

bool gim_viewer_connect(const gim_viewer *viewer, gim_error *err) {
    GIM_EACH_POINTER (gim_pass, pass, viewer->project->passes) {
        if (!check_no_shadow_macro(pass, err))
            return false;
        gim_viewer_view view = {.radius = viewer->radius, .is_canvas = pass == viewer->canvas};
        gim_viewer_feed_uniforms(viewer->project, pass, view);
        g_autoptr(GArray) uniforms = gim_viewer_list_uniforms(pass);
        GIM_EACH (gim_viewer_uniform, uniform, uniforms)
            if (!connect_uniform(viewer, pass, uniform, err))
                return false;
    }
    return true;
}
