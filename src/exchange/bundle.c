#include "exchange/bundle.h"

#include "exchange/bundle_source.h"
#include "exchange/unused.h"
#include "formats/shadertoy_json.h"
#include "project/media_files.h"

static const char IMAGE_ID[] = "4dfGRr", KEYBOARD_ID[] = "4dXGRr";

typedef struct {
    const gim_project *project;
    const gim_playback *playback;
    gim_translated_pass passes[GIM_MAX_PASSES];
} bundler;

/* What the input uses that Shadertoy lacks, or NULL. */
static const char *find_obstacle(const gim_input *input) {
    if (input->pass && input->pass->kind == GIM_PASS_IMAGE)
        return "the Image pass as an input";
    if (input->sampling.wrap == GIM_MIRROR)
        return "the Mirror wrap mode";
    if (input->channel == GIM_KEYBOARD_CHANNEL)
        return "#iKeyboard, where the site has #iChannelN \"keyboard\"";
    if (input->channel == GIM_NO_CHANNEL)
        return "an input that has a name and no channel";
    return input->channel >= GIM_SHADERTOY_CHANNELS ? "a channel above 3" : NULL;
}

static bool needs_host(const gim_pass *pass) {
    for (const gim_host_uniform *row = pass->host_uniforms; row && row->info.name; row++)
        if (!(row->flags & GIM_HOST_CAN_BUNDLE))
            return true;
    return false;
}

static bool fits_shadertoy(const gim_pass *pass, gim_error *err) {
    const char *obstacle = pass->vertex ? "a vertex stage" : NULL;
    if (gim_pass_has_only_vr(pass))
        obstacle = "mainVR with no mainImage";
    const gim_source *first = pass->fragment->roots->pdata[0];
    if (needs_host(pass) || first->wrapped)
        obstacle = "another host's conventions";
    GIM_EACH_POINTER (gim_input, input, pass->inputs)
        if (!obstacle)
            obstacle = find_obstacle(input);
    return !obstacle ||
           gim_fail(err, GIM_CODE_UNPORTABLE, "'%s' cannot be bundled for the site: it uses %s",
                    pass->name, obstacle);
}

/* How many passes of the same kind are drawn before it. */
static int count_earlier(const gim_project *project, const gim_pass *pass) {
    int count = 0;
    GIM_EACH_POINTER (gim_pass, other, project->passes)
        count += other->kind == pass->kind && other->index < pass->index;
    return count;
}

/* Passes take their slots in drawing order. NULL if none is left for it, or its kind has none. */
static const gim_shadertoy_slot *slot_of(const gim_project *project, const gim_pass *pass) {
    int earlier = count_earlier(project, pass);
    for (int i = 0; i < GIM_SHADERTOY_SLOT_COUNT; i++) {
        if (GIM_SHADERTOY_SLOTS[i].kind != pass->kind)
            continue;
        if (!earlier)
            return &GIM_SHADERTOY_SLOTS[i];
        earlier--;
    }
    return NULL;
}

static json_t *sampler_json(const gim_sampling *sampling) {
    gim_filter filter = gim_filter_needs_mipmaps(sampling->min_filter) ? GIM_LINEAR_MIPMAP_LINEAR
                                                                       : sampling->mag_filter;
    return json_pack("{s:s, s:s, s:s, s:s, s:s}", "filter",
                     gim_choice_name(GIM_SHADERTOY_FILTERS, (int)filter), "wrap",
                     sampling->wrap == GIM_CLAMP ? "clamp" : "repeat", "vflip",
                     sampling->flip ? "true" : "false", "srgb", "false", "internal", "byte");
}

static json_t *input_json(const gim_project *project, const gim_input *input) {
    const gim_shadertoy_slot *slot = input->pass ? slot_of(project, input->pass) : NULL;
    gim_input_kind kind = gim_input_is_cube(input) ? GIM_INPUT_CUBEMAP : input->kind;
    const char *id = input->kind == GIM_INPUT_KEYBOARD ? KEYBOARD_ID : "";
    g_autofree char *path =
        slot ? g_strconcat("/media/previz/", slot->icon, NULL)
             : g_strconcat("/media/a/", gim_media_base_name(input->source), NULL);
    return json_pack("{s:i, s:s, s:s, s:o, s:o}", "channel", input->channel, "type",
                     gim_choice_name(GIM_SHADERTOY_INPUT_TYPES, (int)kind), "id",
                     slot ? slot->id : id, "filepath", gim_json_text(path), "sampler",
                     sampler_json(&input->sampling));
}

/* `output_id` may be NULL. */
static json_t *entry_json(const char *name, const char *type, const char *code,
                          const char *output_id) {
    json_t *outputs =
        output_id ? json_pack("[{s:s, s:i}]", "id", output_id, "channel", 0) : json_array();
    return json_pack("{s:s, s:s, s:s, s:s, s:[], s:o}", "name", name, "type", type, "description",
                     "", "code", code, "inputs", "outputs", outputs);
}

static json_t *pass_json(const gim_project *project, const gim_pass *pass, const char *code) {
    const char *type = gim_choice_name(GIM_SHADERTOY_PASS_TYPES, (int)pass->kind);
    const gim_shadertoy_slot *slot = slot_of(project, pass);
    json_t *entry;
    if (slot)
        entry = entry_json(slot->name, type, code, slot->id);
    else if (pass->kind == GIM_PASS_IMAGE)
        entry = entry_json("Image", type, code, IMAGE_ID);
    else
        entry = entry_json("Sound", type, code, NULL);
    for (int channel = 0; channel < GIM_SHADERTOY_CHANNELS; channel++) {
        const gim_input *input = gim_inputs_channel(pass->inputs, channel);
        if (input)
            json_array_append_new(json_object_get(entry, "inputs"), input_json(project, input));
    }
    return entry;
}

/* The source that the pass reads before any other code or macro, if that is its common one or an
 * included "common.glsl"; otherwise NULL. */
static const gim_source *leading_source(const gim_pass *pass) {
    const gim_source *root = pass->fragment->roots->pdata[0];
    if (root != gim_pass_source(pass))
        return root;
    GIM_EACH (gim_directive, directive, pass->fragment->directives) {
        if (directive->at.source != root || !gim_equal(directive->argument, "\"common.glsl\""))
            continue;
        g_autofree char *before = g_strndup(root->text, directive->at.offset);
        if (g_regex_match_simple("\\A(\\s|//.*|#(iChannel|pragma).*)*+\\z", before, 0, 0))
            return directive->included;
    }
    return NULL;
}

static const gim_source *find_common(const gim_project *project) {
    const gim_source *common = leading_source(gim_project_image(project));
    GIM_EACH_POINTER (gim_pass, pass, project->passes)
        if (leading_source(pass) != common)
            return NULL;
    return common;
}

static char *pass_text(const bundler *b, const gim_pass *pass, const gim_source *common,
                       bool only_common, gim_error *err) {
    /* Common may call what a pass defines, so with it all passes are judged together. */
    g_autoptr(GPtrArray) units = g_ptr_array_new();
    GIM_EACH_POINTER (gim_pass, each, b->project->passes)
        if (each == pass || common)
            g_ptr_array_add(units, (void *)each->fragment);
    g_autoptr(GArray) unused = gim_find_unused(units, err);
    if (!unused)
        return NULL;
    gim_bundle_source_desc desc = {.pass = pass,
                                   .translation = b->passes[pass->index].translation,
                                   .playback = b->playback,
                                   .common = common,
                                   .unused = unused};
    return gim_bundle_source(&desc, only_common, err);
}

static char *bundle_json(const bundler *b, gim_error *err) {
    const gim_project *project = b->project;
    GIM_EACH_POINTER (gim_pass, pass, project->passes)
        if (count_earlier(project, pass) && !slot_of(project, pass))
            return gim_fail_null(err, GIM_CODE_UNPORTABLE,
                                 "the site has a limit of four buffers, one cubemap and one sound");
    const gim_source *common = find_common(project);
    g_autoptr(json_t) entries = json_array();
    GIM_EACH_POINTER (gim_pass, pass, project->passes) {
        g_autofree char *code = pass_text(b, pass, common, false, err);
        if (!code)
            return NULL;
        size_t place = pass->kind == GIM_PASS_IMAGE ? 0 : json_array_size(entries);
        json_array_insert_new(entries, place, pass_json(project, pass, code));
    }
    if (common) {
        g_autofree char *code = pass_text(b, gim_project_image(project), common, true, err);
        if (!code)
            return NULL;
        json_array_insert_new(entries, 1, entry_json("Common", "common", code, NULL));
    }
    g_autofree char *stem = gim_path_stem(project->path);
    json_t *info = json_pack("{s:s, s:o, s:s, s:s}", "id", project->id ? project->id : "", "name",
                             gim_json_text(project->title ? project->title : stem), "username",
                             project->author ? project->author : "", "description", "");
    g_autoptr(json_t) shader =
        json_pack("{s:s, s:o, s:O}", "ver", "0.1", "info", info, "renderpass", entries);
    g_autofree char *text = json_dumps(shader, JSON_INDENT(2));
    return g_strconcat(text, "\n", NULL);
}

static char *bundle_glsl(const bundler *b, gim_error *err) {
    const gim_pass *image = gim_project_image(b->project);
    GIM_EACH_POINTER (gim_pass, pass, b->project->passes)
        if (gim_pass_source(pass) != gim_pass_source(image))
            return gim_fail_null(err, GIM_CODE_ARGUMENT,
                                 "this shader has several passes, so bundle it as .json");
    g_autofree char *code = pass_text(b, image, NULL, false, err);
    if (!code)
        return NULL;
    GString *text = g_string_new(NULL);
    for (int channel = 0; channel < GIM_SHADERTOY_CHANNELS; channel++) {
        const gim_input *input = gim_inputs_channel(image->inputs, channel);
        if (!input)
            continue;
        g_autofree char *name = g_strescape(gim_media_base_name(input->source), NULL);
        g_string_append_printf(text, "// Set iChannel%d to \"%s\".\n", channel, name);
    }
    g_string_append(text, code);
    return g_string_free(text, false);
}

static bool translate_passes(bundler *b, gim_error *err) {
    g_autoptr(gim_diagnostics) slips = gim_diagnostics_new();
    g_autoptr(gim_parameters) parameters = gim_parameters_new(slips);
    GIM_EACH_POINTER (gim_pass, pass, b->project->passes) {
        gim_translated_pass *translated = &b->passes[pass->index];
        if (!fits_shadertoy(pass, err) ||
            !gim_translate_pass(pass, &(gim_variant){.target = gim_target_strictest()}, translated,
                                err))
            return false;
        gim_collect_parameters(b->project, translated->assembly, translated->translation,
                               parameters);
    }
    return gim_parameters_check_playback(parameters, b->playback, err);
}

char *gim_bundle(const gim_project *project, const gim_playback *playback, bool as_json,
                 gim_error *err) {
    if (gim_is_magnified(&playback->camera.now.magnification))
        return gim_fail_null(err, GIM_CODE_UNPORTABLE,
                             "a magnified picture cannot be bundled for the site");
    bundler b = {.project = project, .playback = playback};
    char *text = NULL;
    if (translate_passes(&b, err))
        text = as_json ? bundle_json(&b, err) : bundle_glsl(&b, err);
    for (int i = 0; i < GIM_COUNT(b.passes); i++)
        gim_translated_pass_clear(&b.passes[i]);
    return text;
}
