/* Bonzomatic's files, as written at live-coding contests. */
#include "base/file.h"
#include "formats/directives.h"
#include "formats/format.h"
#include "formats/nvidia_dialect.h"
#include "glsl/outline.h"
#include "project/media_files.h"

static const gim_host_uniform UNIFORMS[] = {
    {.info = {.name = "fGlobalTime",
              .type = GIM_HOST_FLOAT,
              .hosts = "Bonzomatic",
              .meaning = "As iTime",
              .needs_declaration = true},
     .flags = GIM_HOST_ANIMATED,
     .same_as = "iTime"},
    {.info = {.name = "fFrameTime",
              .type = GIM_HOST_FLOAT,
              .hosts = "Bonzomatic",
              .meaning = "As iTimeDelta",
              .needs_declaration = true},
     .flags = GIM_HOST_ANIMATED,
     .same_as = "iTimeDelta"},
    {.info = {.name = "v2Resolution",
              .type = GIM_HOST_VEC(2),
              .hosts = "Bonzomatic",
              .meaning = "As iResolution.xy",
              .needs_declaration = true},
     .same_as = "iResolution"},
    {.info.name = NULL},
};

static const gim_choice SPECTRA[] = {
    {.name = "texFFT", .value = GIM_SPECTRUM_LATEST},
    {.name = "texFFTSmoothed", .value = GIM_SPECTRUM_SMOOTHED},
    {.name = "texFFTIntegrated", .value = GIM_SPECTRUM_INTEGRATED},
    {0},
};

/* A port to Shadertoy may keep the declarations under an #if, and has no #version. */
static bool recognizes(const gim_root_file *file) {
    bool declares =
        gim_root_file_has(file, "fGlobalTime", "\\buniform\\b[\\w\\s,]*\\bfGlobalTime\\s*[;,]") ||
        gim_root_file_has(file, "v2Resolution", "\\buniform\\b[\\w\\s,]*\\bv2Resolution\\s*[;,]");
    if (!declares)
        return false;
    return !gim_root_file_has(file, "mainImage", NULL) ||
           gim_root_file_has(file, "version", "^\\s*#\\s*version");
}

/* The text of the settings beside the shader, or NULL. */
static char *read_config(gim_project *project, const gim_source *root) {
    const char *path = gim_path_beside(project->store, root, "config.json");
    if (!gim_store_probe(project->store, path))
        return NULL;
    return gim_store_read_text(project->store, path, GIM_MAX_DATA_BYTES, NULL);
}

/* The file that the settings give a sampler, or NULL. They are not parsed, because Bonzomatic takes
 * comments and trailing commas, which JSON does not. */
static const char *configured_path(gim_store *store, const char *config, const char *sampler) {
    g_autofree char *pattern =
        g_strdup_printf("^(?:[^/\\n]|/(?!/))*?\"%s\"\\s*:\\s*\"([^\"\\n]+)\"", sampler);
    g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_MULTILINE | G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    if (!config || !regex || !g_regex_match(regex, config, 0, &match))
        return NULL;
    g_autofree char *path = g_match_info_fetch(match, 1);
    return gim_store_intern(store, path);
}

/* The pictures that come with Bonzomatic, where its own settings have them. */
static const struct {
    const char *sampler, *path;
} BUNDLED_PICTURES[] = {
    {.sampler = "texChecker", .path = "textures/checker.png"},
    {.sampler = "texNoise", .path = "textures/noise.png"},
    {.sampler = "texTex1", .path = "textures/tex1.jpg"},
    {.sampler = "texTex2", .path = "textures/tex2.jpg"},
    {.sampler = "texTex3", .path = "textures/tex3.jpg"},
    {.sampler = "texTex4", .path = "textures/tex4.jpg"},
};

static bool find_picture(gim_project *project, const gim_source *root, const char *name,
                         gim_input *input) {
    input->source = name;
    return gim_media_find_at(project, input, gim_path_beside(project->store, root, name)) ||
           gim_media_find_stock(project, input);
}

/* A picture that is in neither the settings nor their usual place is called after its sampler. */
static void connect_picture(gim_project *project, const gim_source *root, const char *config,
                            gim_input *input) {
    gim_store *store = project->store;
    input->kind = GIM_INPUT_IMAGE;
    input->sampling.is_srgb = true;
    const char *configured = configured_path(store, config, input->sampler);
    if (configured) {
        find_picture(project, root, configured, input);
        return;
    }
    for (int i = 0; i < GIM_COUNT(BUNDLED_PICTURES); i++)
        if (gim_equal(input->sampler, BUNDLED_PICTURES[i].sampler) &&
            find_picture(project, root, BUNDLED_PICTURES[i].path, input))
            return;
    find_picture(project, root, gim_store_printf(store, "%s.png", input->sampler), input);
}

static bool is_read(const gim_outline *outline, const gim_declaration *sampler) {
    for (int at = sampler->end; at < outline->count; at++)
        if (gim_outline_is(outline, at, gim_declared_name(outline, sampler)))
            return true;
    return false;
}

static void connect_sampler(gim_project *project, gim_pass *pass, const gim_outline *outline,
                            const gim_declaration *sampler, const char *config) {
    gim_input input = gim_input_for_sampler(gim_declared_name(outline, sampler));
    input.sampling =
        (gim_sampling){.min_filter = GIM_LINEAR,
                       .mag_filter = GIM_LINEAR,
                       .wrap = GIM_REPEAT,
                       .spectrum = gim_choice_find(SPECTRA, input.sampler, GIM_SPECTRUM_NONE)};
    bool is_1d = gim_outline_is(outline, sampler->type, "sampler1D");
    bool is_2d = gim_outline_is(outline, sampler->type, "sampler2D");
    if (input.sampling.spectrum ? !is_1d : !is_2d)
        return;
    if (input.sampling.spectrum) {
        input.kind = GIM_INPUT_MICROPHONE;
        input.source = "microphone";
    } else if (!gim_equal(input.sampler, "texPreviousFrame")) {
        connect_picture(project, gim_pass_source(pass), config, &input);
    } else if (is_read(outline, sampler)) {
        /* It is a copy of the screen, so it has 8 bits. The fork that contests use keeps its
         * alpha, and entries store data there. */
        pass->format = GIM_FORMAT_RGBA8;
        input.kind = GIM_INPUT_PASS;
        input.pass = pass;
        input.source = "self";
    } else {
        return;
    }
    gim_inputs_put(pass->inputs, &input);
}

static void connect_samplers(gim_project *project, gim_pass *pass) {
    /* The compiler reports code that has no outline. */
    g_autoptr(gim_outline) outline = gim_outline_scan(pass->fragment->tokens, NULL);
    if (!outline)
        return;
    g_autofree char *config = read_config(project, gim_pass_source(pass));
    GIM_EACH (gim_declaration, d, outline->declarations) {
        bool is_uniform = d->global && d->kind == GIM_VARIABLE && (d->qualifiers & GIM_UNIFORM);
        bool has_channel = gim_channel_of_name(gim_declared_name(outline, d)) != GIM_NO_CHANNEL;
        if (is_uniform && !has_channel && !gim_declaration_is_array(d))
            connect_sampler(project, pass, outline, d, config);
    }
}

static bool read_bonzomatic(gim_project *project, const char *text, const gim_shader_desc *desc,
                            gim_error *err) {
    gim_pass *pass = gim_add_root_image(project, text, NULL, err);
    if (!pass)
        return false;
    gim_accept_nvidia_dialect(project, pass->fragment);
    connect_samplers(project, pass);
    return gim_read_common_directives(project, err);
}

const gim_format gim_format_bonzomatic = {.name = "bonzomatic",
                                          .title = "Bonzomatic",
                                          .uniforms = UNIFORMS,
                                          .recognizes = recognizes,
                                          .read = read_bonzomatic};
