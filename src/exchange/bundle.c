#include "exchange/bundle.h"

#include "project/media_files.h"
#include "project/toy.h"
#include "render/parameters.h"

static bool fits_site(const gim_pass *pass, gim_error *err) {
    const char *reason = pass->vertex ? "a vertex stage"
                         : pass->inputs[GIM_KEYBOARD_CHANNEL].kind
                             ? "#iKeyboard, where the site has #iChannelN \"keyboard\""
                             : NULL;
    for (int channel = 0; channel < GIM_CHANNELS; channel++) {
        const gim_input *input = &pass->inputs[channel];
        if (input->kind && channel >= GIM_SITE_CHANNELS)
            reason = "a channel above 3";
        if (input->kind && input->sampling.wrap == GIM_MIRROR)
            reason = "the Mirror wrap mode";
        if (input->pass && input->pass->kind == GIM_PASS_IMAGE)
            reason = "the Image pass as an input";
    }
    return !reason ||
           gim_fail(err, GIM_CODE_UNPORTABLE, "'%s' cannot be bundled for the site: it uses %s",
                    pass->name, reason);
}

/* Buffers take their letters in drawing order. */
static int output_slot(const gim_project *project, const gim_pass *pass) {
    if (pass->kind == GIM_PASS_CUBE)
        return GIM_TOY_CUBE;
    int slot = 0;
    GIM_EACH_POINTER (gim_pass, other, project->passes)
        slot += other->kind == GIM_PASS_BUFFER && other->index < pass->index;
    return slot;
}

static json_t *input_json(const gim_project *project, const gim_input *input, int channel) {
    const gim_toy_output *output =
        input->pass ? &GIM_TOY_OUTPUT[output_slot(project, input->pass)] : NULL;
    const gim_sampling *s = &input->sampling;
    g_autofree char *path =
        g_strconcat(output ? "/media/previz/" : "/media/a/",
                    output ? output->icon : gim_media_base_name(input->name), NULL);
    const char *filter = s->min_filter >= GIM_FIRST_MIPMAP_FILTER ? "mipmap"
                         : s->mag_filter                          ? "linear"
                                                                  : "nearest";
    return json_pack("{sisssssos{ssssssssss}}", "channel", channel, "type",
                     gim_input_is_cube(input) ? "cubemap" : GIM_TOY_INPUT_TYPES[input->kind], "id",
                     output                              ? output->id
                     : input->kind == GIM_INPUT_KEYBOARD ? "4dXGRr"
                                                         : "",
                     "filepath", gim_json_text(path), "sampler", "filter", filter, "wrap",
                     s->wrap == GIM_CLAMP ? "clamp" : "repeat", "vflip", s->flip ? "true" : "false",
                     "srgb", "false", "internal", "byte");
}

static json_t *entry_json(const char *name, const char *type, const char *code,
                          const char *output_id) {
    return json_pack(
        "{sssssssss[]so}", "name", name, "type", type, "description", "", "code", code, "inputs",
        "outputs", output_id ? json_pack("[{sssi}]", "id", output_id, "channel", 0) : json_array());
}

static json_t *pass_json(const gim_project *project, const gim_pass *pass, const char *code) {
    bool is_image = pass->kind == GIM_PASS_IMAGE,
         is_output = !is_image && pass->kind != GIM_PASS_SOUND;
    const gim_toy_output *output = is_output ? &GIM_TOY_OUTPUT[output_slot(project, pass)] : NULL;
    json_t *entry = entry_json(output     ? output->name
                               : is_image ? "Image"
                                          : "Sound",
                               GIM_TOY_PASS_TYPES[pass->kind], code,
                               output     ? output->id
                               : is_image ? "4dfGRr"
                                          : NULL);
    for (int channel = 0; channel < GIM_SITE_CHANNELS; channel++)
        if (pass->inputs[channel].kind)
            json_array_append_new(json_object_get(entry, "inputs"),
                                  input_json(project, &pass->inputs[channel], channel));
    return entry;
}

/* The file named common.glsl, if every pass includes it before any other code or macro. */
static const gim_source *find_common(const gim_project *project) {
    const gim_source *common = NULL;
    GIM_EACH_POINTER (gim_pass, pass, project->passes) {
        const gim_source *root = pass->fragment->roots->pdata[0];
        const gim_source *first = pass->fragment->roots->len > 1 ? root : NULL;
        GIM_EACH (gim_directive, directive, pass->fragment->directives) {
            g_autofree char *before =
                g_strndup(root->text, directive->at.source == root ? directive->at.offset : 0);
            if (!first && directive->at.source == root &&
                gim_equal(directive->argument, "\"common.glsl\"") &&
                g_regex_match_simple("\\A(\\s|//.*|#(iChannel|pragma).*)*+\\z", before, 0, 0))
                first = directive->included;
        }
        if (!first || (common && first != common))
            return NULL;
        common = first;
    }
    return common;
}

static char *bundle_json(const gim_project *project, const GPtrArray *translations,
                         gim_flatten_desc desc, gim_error *err) {
    g_autoptr(json_t) entries = json_array();
    int counts[GIM_PASS_IMAGE + 1] = {0};
    desc.common = find_common(project);
    GIM_EACH_POINTER (gim_pass, pass, project->passes)
        if (++counts[pass->kind] > (pass->kind == GIM_PASS_BUFFER ? GIM_TOY_BUFFERS : 1))
            return gim_fail_null(err, GIM_CODE_UNPORTABLE,
                                 "the site has a limit of four buffers, one cubemap and one sound");
    GIM_EACH_POINTER (gim_pass, pass, project->passes) {
        desc.pass = pass;
        desc.translation = translations->pdata[pass->index];
        g_autofree char *code = gim_flatten_source(&desc, false, err);
        if (!code)
            return NULL;
        json_array_insert_new(entries, pass->kind == GIM_PASS_IMAGE ? 0 : json_array_size(entries),
                              pass_json(project, pass, code));
    }
    g_autofree char *common = desc.common ? gim_flatten_source(&desc, true, err) : NULL;
    if (common)
        json_array_insert_new(entries, 1, entry_json("Common", "common", common, NULL));
    g_autofree char *stem = gim_path_stem(project->path);
    g_autoptr(json_t) shader =
        json_pack("{sss{sssossss}sO}", "ver", "0.1", "info", "id", project->id ? project->id : "",
                  "name", gim_json_text(project->title ? project->title : stem), "username",
                  project->author ? project->author : "", "description", "", "renderpass", entries);
    g_autofree char *text = json_dumps(shader, JSON_INDENT(2));
    return g_strconcat(text, "\n", NULL);
}

static char *bundle_glsl(const gim_project *project, gim_flatten_desc desc, gim_error *err) {
    desc.pass = gim_project_image(project);
    GIM_EACH_POINTER (gim_pass, pass, project->passes)
        if (pass->fragment->roots->pdata[pass->fragment->roots->len - 1] !=
            desc.pass->fragment->roots->pdata[desc.pass->fragment->roots->len - 1])
            return gim_fail_null(err, GIM_CODE_ARGUMENT,
                                 "this shader has several passes, so bundle it as .json");
    g_autofree char *code = gim_flatten_source(&desc, false, err);
    if (!code)
        return NULL;
    GString *text = g_string_new(NULL);
    for (int channel = 0; channel < GIM_SITE_CHANNELS; channel++) {
        const gim_input *input = &desc.pass->inputs[channel];
        g_autofree char *name =
            input->kind ? g_strescape(gim_media_base_name(input->name), NULL) : NULL;
        if (name)
            g_string_append_printf(text, "// Set iChannel%d to \"%s\".\n", channel, name);
    }
    return g_string_free(g_string_append(text, code), false);
}

char *gim_bundle(const gim_project *project, const gim_playback *playback, bool as_json,
                 gim_error *err) {
    g_autoptr(GPtrArray) translations =
        g_ptr_array_new_with_free_func((GDestroyNotify)gim_translation_free);
    GIM_EACH_POINTER (gim_pass, pass, project->passes) {
        g_autoptr(gim_assembly) assembly =
            fits_site(pass, err)
                ? gim_assemble(pass, &(gim_variant){.target = gim_target_strictest()}, err)
                : NULL;
        gim_translation *translation = assembly ? gim_translate_cached(assembly, err) : NULL;
        if (!translation)
            return NULL;
        g_ptr_array_add(translations, translation);
    }
    if (!gim_parameters_check(translations, playback, err))
        return NULL;
    gim_flatten_desc desc = {.translation = translations->pdata[translations->len - 1],
                             .playback = playback,
                             .defines = project->defines};
    return as_json ? bundle_json(project, translations, desc, err)
                   : bundle_glsl(project, desc, err);
}
