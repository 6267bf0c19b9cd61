/* A project from one shader in Shadertoy's JSON. */
#include "project/directives.h"
#include "project/loader.h"
#include "project/media_files.h"
#include "project/toy.h"

typedef struct {
    gim_project *project;
    const gim_source *common;
    gim_pass *outputs[GIM_TOY_OUTPUTS];
} loader;

static bool malformed(const loader *l, const char *what, const char *detail, gim_error *err) {
    return gim_fail(err, GIM_CODE_BAD_FILE, "'%s' has %s%s", l->project->path, what, detail);
}

/* Numbers and booleans come both bare and as strings. */
static const char *scalar_text(const loader *l, const json_t *object, const char *key) {
    const json_t *value = json_object_get(object, key);
    if (json_is_number(value))
        return gim_store_printf(l->project->store, "%.0f", json_number_value(value));
    return json_is_true(value) ? "true" : gim_json_string(object, key);
}

static const char *either(const json_t *object, const char *key, const char *other) {
    return gim_json_string(object, *gim_json_string(object, key) ? key : other);
}

/* Which of the site's outputs has this id or icon, or -1. */
static int find_output(const char *id, const char *icon) {
    for (int i = 0; i < GIM_TOY_OUTPUTS; i++) {
        const gim_toy_output *output = &GIM_TOY_OUTPUT[i];
        if (gim_equal(id, output->id) || g_ascii_strtod(id, NULL) == output->number ||
            gim_equal(icon, output->icon))
            return i;
    }
    return -1;
}

/* By output id, then name, then position. */
static int buffer_slot(const loader *l, const json_t *entry) {
    const json_t *output = json_array_get(json_object_get(entry, "outputs"), 0);
    int slot = find_output(scalar_text(l, output, "id"), "");
    const char *name = gim_json_string(entry, "name");
    if ((slot < 0 || slot == GIM_TOY_CUBE) && g_str_has_prefix(name, "Buf"))
        slot = gim_word_index(name + strlen(name) - 1, "A B C D");
    if (slot >= 0 && slot < GIM_TOY_BUFFERS && !l->outputs[slot])
        return slot;
    for (slot = 0; slot < GIM_TOY_BUFFERS; slot++)
        if (!l->outputs[slot])
            return slot;
    return -1;
}

static const gim_source *add_source(const loader *l, const char *name, const char *code,
                                    gim_error *err) {
    g_autofree char *path = g_strdup_printf("%s[%s]", l->project->path, name);
    return gim_store_add(l->project->store, GIM_SOURCE_JSON, path, code, err);
}

static gim_pass *add_pass(loader *l, const json_t *entry, gim_error *err) {
    const char *type = gim_json_string(entry, "type");
    int kind = GIM_PASS_IMAGE;
    while (kind >= 0 && !gim_equal(type, GIM_TOY_PASS_TYPES[kind]))
        kind--;
    int slot = kind == GIM_PASS_BUFFER ? buffer_slot(l, entry) : GIM_TOY_CUBE;
    if (kind < 0 || slot < 0 ||
        (kind != GIM_PASS_BUFFER && gim_project_pass_of_kind(l->project, kind))) {
        malformed(l, kind < 0 ? "a pass of an unknown type: " : "too many passes of type ", type,
                  err);
        return NULL;
    }
    bool is_output = kind == GIM_PASS_BUFFER || kind == GIM_PASS_CUBE;
    const char *name = is_output                ? GIM_TOY_OUTPUT[slot].name
                       : kind == GIM_PASS_IMAGE ? "Image"
                                                : "Sound";
    const gim_source *source = add_source(l, name, gim_json_string(entry, "code"), err);
    gim_pass *pass =
        source ? gim_project_add_pass(l->project, kind, name, l->common, source, err) : NULL;
    if (is_output)
        l->outputs[slot] = pass;
    return pass;
}

/* An output that is read but has no pass holds zeros. */
static const gim_pass *output_pass(loader *l, int slot) {
    if (!l->outputs[slot]) {
        bool cube = slot == GIM_TOY_CUBE;
        const char *name = GIM_TOY_OUTPUT[slot].name;
        const char *code =
            cube ? "void mainCubemap(out vec4 c, vec2 p, vec3 o, vec3 d) { c = vec4(0); }\n"
                 : "void mainImage(out vec4 c, vec2 p) { c = vec4(0); }\n";
        l->outputs[slot] = gim_project_add_pass(l->project, cube ? GIM_PASS_CUBE : GIM_PASS_BUFFER,
                                                name, NULL, add_source(l, name, code, NULL), NULL);
    }
    return l->outputs[slot];
}

static gim_sampling read_sampling(const loader *l, const json_t *sampler) {
    int filter = gim_word_index(gim_json_string(sampler, "filter"), "linear mipmap");
    return (gim_sampling){
        .min_filter = filter < 0 ? GIM_NEAREST
                      : filter   ? GIM_TRILINEAR
                                 : GIM_LINEAR,
        .mag_filter = filter < 0 ? GIM_NEAREST : GIM_LINEAR,
        .wrap = gim_equal(gim_json_string(sampler, "wrap"), "clamp") ? GIM_CLAMP : GIM_REPEAT,
        .flip = gim_equal(scalar_text(l, sampler, "vflip"), "true"),
    };
}

static bool read_input(loader *l, gim_pass *pass, const json_t *entry, gim_error *err) {
    const char *channel = scalar_text(l, entry, "channel");
    int number = gim_word_index(channel, "0 1 2 3");
    if (number < 0)
        return malformed(l, "an input whose channel is not 0 to 3: ", channel, err);
    const char *type = either(entry, "ctype", "type");
    gim_input_kind kind = gim_equal(type, "musicstream") ? GIM_INPUT_AUDIO : GIM_INPUT_NONE;
    for (int i = GIM_INPUT_PASS; i <= GIM_INPUT_WEBCAM; i++)
        kind = gim_equal(type, GIM_TOY_INPUT_TYPES[i]) ? (gim_input_kind)i : kind;
    if (!kind)
        return malformed(l, "an input of an unknown type: ", type, err);

    gim_input *input = &pass->inputs[number];
    *input = (gim_input){
        .kind = kind,
        .sampling = read_sampling(l, json_object_get(entry, "sampler")),
        .name = gim_store_intern(l->project->store, either(entry, "src", "filepath")),
    };
    int slot = find_output(scalar_text(l, entry, "id"), gim_media_base_name(input->name));
    if (kind == GIM_INPUT_PASS || (kind == GIM_INPUT_CUBEMAP && slot == GIM_TOY_CUBE)) {
        if (slot < 0)
            return malformed(l, "an input from an unknown buffer: ", scalar_text(l, entry, "id"),
                             err);
        input->kind = GIM_INPUT_PASS;
        input->pass = output_pass(l, slot);
    } else if (kind < GIM_INPUT_KEYBOARD) {
        g_autofree char *folder = g_path_get_dirname(l->project->path);
        if (!gim_media_find_stock(l->project, input))
            gim_media_find_within(l->project, input, folder);
    }
    return true;
}

static bool is_common(const json_t *entry) {
    return gim_equal(gim_json_string(entry, "type"), "common");
}

static bool read_common(loader *l, const json_t *entries, gim_error *err) {
    g_autoptr(GString) code = g_string_new(NULL);
    for (size_t i = 0; i < json_array_size(entries); i++)
        if (is_common(json_array_get(entries, i)))
            g_string_append_printf(code, "%s\n",
                                   gim_json_string(json_array_get(entries, i), "code"));
    return !code->len || (l->common = add_source(l, "Common", code->str, err));
}

bool gim_load_json(gim_project *project, const char *text, const char *pick, gim_error *err) {
    g_checksum_update(project->store->fingerprint, (const guchar *)text, -1);
    g_autoptr(json_t) shaders = gim_toy_parse(project->path, text, err);
    const json_t *shader = shaders ? gim_toy_pick(shaders, pick, err) : NULL;
    const json_t *entries = json_object_get(shader, "renderpass");
    loader l = {.project = project};
    if (!shader || !read_common(&l, entries, err))
        return false;
    project->shader_count = (int)json_array_size(shaders);
    project->title = gim_store_intern(project->store, gim_toy_info(shader, "name"));
    project->author = gim_store_intern(project->store, gim_toy_info(shader, "username"));
    project->id = gim_store_intern(project->store, gim_toy_info(shader, "id"));

    for (size_t i = 0; i < json_array_size(entries); i++)
        if (!is_common(json_array_get(entries, i)) &&
            !add_pass(&l, json_array_get(entries, i), err))
            return false;
    if (!gim_project_pass_of_kind(project, GIM_PASS_IMAGE))
        return malformed(&l, "no image pass", "", err);

    for (size_t i = 0, passes = 0; i < json_array_size(entries); i++) {
        const json_t *entry = json_array_get(entries, i);
        const json_t *inputs = json_object_get(entry, "inputs");
        if (is_common(entry))
            continue;
        gim_pass *pass = project->passes->pdata[passes++];
        gim_note_connections(project, pass->fragment, NULL,
                             "JSON, which lists its own passes and inputs");
        for (size_t k = 0; k < json_array_size(inputs); k++)
            if (!read_input(&l, pass, json_array_get(inputs, k), err))
                return false;
    }
    gim_settle_directives(project);
    return true;
}
