/* One shader from Shadertoy's JSON. */
#include "formats/directives.h"
#include "formats/format.h"
#include "formats/shadertoy_json.h"
#include "project/media_files.h"

enum { NO_SLOT = -1, UNKNOWN = -1 };

typedef struct {
    gim_project *project;
    const gim_source *common;
    gim_pass *slots[GIM_SHADERTOY_SLOT_COUNT];
} reader;

static bool malformed(const reader *r, const char *what, const char *detail, gim_error *err) {
    return gim_fail(err, GIM_CODE_BAD_FILE, "'%s' has %s%s", r->project->path, what, detail);
}

/* Numbers and booleans come both bare and as strings. */
static const char *scalar_text(const reader *r, const json_t *object, const char *key) {
    const json_t *value = json_object_get(object, key);
    if (json_is_number(value))
        return gim_store_printf(r->project->store, "%.0f", json_number_value(value));
    return json_is_true(value) ? "true" : gim_json_string(object, key);
}

/* The API and the editor's export give some members different names. */
static const char *either_member(const json_t *object, const char *key, const char *other) {
    const char *text = gim_json_string(object, key);
    return *text ? text : gim_json_string(object, other);
}

static int find_slot(const char *id, const char *icon) {
    for (int i = 0; i < GIM_SHADERTOY_SLOT_COUNT; i++) {
        const gim_shadertoy_slot *slot = &GIM_SHADERTOY_SLOTS[i];
        if (gim_equal(id, slot->id) || g_ascii_strtod(id, NULL) == slot->number ||
            gim_equal(icon, slot->icon))
            return i;
    }
    return NO_SLOT;
}

static bool is_slot_for(int slot, gim_pass_kind kind) {
    return slot != NO_SLOT && GIM_SHADERTOY_SLOTS[slot].kind == kind;
}

static char last_letter(const char *name) {
    return name[*name ? strlen(name) - 1 : 0];
}

/* A buffer asks for a slot by its output's id, or else by a name such as "Buf B". */
static int wanted_buffer_slot(const reader *r, const json_t *entry) {
    const json_t *output = json_array_get(json_object_get(entry, "outputs"), 0);
    int by_id = find_slot(scalar_text(r, output, "id"), "");
    if (is_slot_for(by_id, GIM_PASS_BUFFER))
        return by_id;
    const char *name = gim_json_string(entry, "name");
    if (!g_str_has_prefix(name, "Buf"))
        return NO_SLOT;
    for (int slot = 0; slot < GIM_SHADERTOY_SLOT_COUNT; slot++)
        if (is_slot_for(slot, GIM_PASS_BUFFER) &&
            last_letter(name) == last_letter(GIM_SHADERTOY_SLOTS[slot].name))
            return slot;
    return NO_SLOT;
}

static int choose_slot(const reader *r, const json_t *entry, gim_pass_kind kind) {
    int wanted = kind == GIM_PASS_BUFFER ? wanted_buffer_slot(r, entry) : NO_SLOT;
    if (wanted != NO_SLOT && !r->slots[wanted])
        return wanted;
    for (int slot = 0; slot < GIM_SHADERTOY_SLOT_COUNT; slot++)
        if (is_slot_for(slot, kind) && !r->slots[slot])
            return slot;
    return NO_SLOT;
}

static const gim_source *add_source(const reader *r, const char *name, const char *code,
                                    gim_error *err) {
    g_autofree char *path = g_strdup_printf("%s[%s]", r->project->path, name);
    return gim_store_add(r->project->store, GIM_SOURCE_JSON, path, code, err);
}

static gim_pass *add_pass(const reader *r, gim_pass_desc desc, const char *code, gim_error *err) {
    desc.source = add_source(r, desc.name, code, err);
    return desc.source ? gim_project_add_pass(r->project, &desc, err) : NULL;
}

static bool read_pass(reader *r, const json_t *entry, gim_error *err) {
    const char *type = gim_json_string(entry, "type");
    int kind = gim_choice_find(GIM_SHADERTOY_PASS_TYPES, type, UNKNOWN);
    if (kind == UNKNOWN)
        return malformed(r, "a pass of an unknown type: ", type, err);
    bool needs_slot = kind == GIM_PASS_BUFFER || kind == GIM_PASS_CUBE;
    int slot = choose_slot(r, entry, kind);
    if (needs_slot ? slot == NO_SLOT : gim_project_pass_of_kind(r->project, kind) != NULL)
        return malformed(r, "too many passes of type ", type, err);

    gim_pass_desc desc = {
        .kind = kind, .name = kind == GIM_PASS_IMAGE ? "Image" : "Sound", .common = r->common};
    if (needs_slot)
        desc.name = GIM_SHADERTOY_SLOTS[slot].name;
    gim_pass *pass = add_pass(r, desc, gim_json_string(entry, "code"), err);
    if (needs_slot)
        r->slots[slot] = pass;
    return pass;
}

/* A slot that is read but has no pass holds zeros. */
static const gim_pass *pass_in_slot(reader *r, int slot, gim_error *err) {
    static const char EMPTY_CUBE[] =
        "void mainCubemap(out vec4 c, vec2 p, vec3 o, vec3 d) { c = vec4(0); }\n";
    static const char EMPTY_BUFFER[] = "void mainImage(out vec4 c, vec2 p) { c = vec4(0); }\n";
    gim_pass_desc desc = {.kind = GIM_SHADERTOY_SLOTS[slot].kind,
                          .name = GIM_SHADERTOY_SLOTS[slot].name};
    if (!r->slots[slot])
        r->slots[slot] =
            add_pass(r, desc, desc.kind == GIM_PASS_CUBE ? EMPTY_CUBE : EMPTY_BUFFER, err);
    return r->slots[slot];
}

static gim_sampling read_sampling(const reader *r, const json_t *sampler) {
    gim_filter filter =
        gim_choice_find(GIM_SHADERTOY_FILTERS, gim_json_string(sampler, "filter"), GIM_NEAREST);
    return (gim_sampling){
        .min_filter = filter,
        .mag_filter = filter == GIM_NEAREST ? GIM_NEAREST : GIM_LINEAR,
        .wrap = gim_equal(gim_json_string(sampler, "wrap"), "clamp") ? GIM_CLAMP : GIM_REPEAT,
        .flip = gim_equal(scalar_text(r, sampler, "vflip"), "true"),
    };
}

static bool read_input(reader *r, gim_pass *pass, const json_t *entry, gim_error *err) {
    const char *channel_text = scalar_text(r, entry, "channel");
    int channel = strlen(channel_text) == 1 ? g_ascii_digit_value(*channel_text) : -1;
    if (channel < 0 || channel >= GIM_SHADERTOY_CHANNELS)
        return malformed(r, "an input whose channel is not 0 to 3: ", channel_text, err);
    gim_input input = gim_input_for_channel(channel);
    const char *type = either_member(entry, "ctype", "type");
    input.kind = gim_choice_find(GIM_SHADERTOY_INPUT_TYPES, type, GIM_INPUT_NONE);
    if (input.kind == GIM_INPUT_NONE)
        return malformed(r, "an input of an unknown type: ", type, err);
    input.sampling = read_sampling(r, json_object_get(entry, "sampler"));
    input.source = gim_store_intern(r->project->store, either_member(entry, "src", "filepath"));

    const char *id = scalar_text(r, entry, "id");
    int slot = find_slot(id, gim_media_base_name(input.source));
    if (input.kind == GIM_INPUT_CUBEMAP && is_slot_for(slot, GIM_PASS_CUBE))
        input.kind = GIM_INPUT_PASS;
    if (input.kind == GIM_INPUT_PASS) {
        if (slot == NO_SLOT)
            return malformed(r, "an input from an unknown buffer: ", id, err);
        input.pass = pass_in_slot(r, slot, err);
        if (!input.pass)
            return false;
    } else if (gim_input_is_file(input.kind) && !gim_media_find_stock(r->project, &input)) {
        g_autofree char *folder = g_path_get_dirname(r->project->path);
        gim_media_find_within(r->project, &input, folder);
    }
    gim_inputs_put(pass->inputs, &input);
    return true;
}

static bool read_inputs(reader *r, gim_pass *pass, const json_t *entry, gim_error *err) {
    gim_note_connections(r->project, pass->fragment, NULL,
                         "JSON, which lists its own passes and inputs");
    const json_t *inputs = json_object_get(entry, "inputs");
    for (size_t i = 0; i < json_array_size(inputs); i++)
        if (!read_input(r, pass, json_array_get(inputs, i), err))
            return false;
    return true;
}

/* Reads the code that all passes share, and appends the other entries to `passes`. */
static bool read_common(reader *r, const json_t *entries, GPtrArray *passes, gim_error *err) {
    g_autoptr(GString) code = g_string_new(NULL);
    for (size_t i = 0; i < json_array_size(entries); i++) {
        json_t *entry = json_array_get(entries, i);
        if (gim_equal(gim_json_string(entry, "type"), "common"))
            g_string_append_printf(code, "%s\n", gim_json_string(entry, "code"));
        else
            g_ptr_array_add(passes, entry);
    }
    if (!code->len)
        return true;
    r->common = add_source(r, "Common", code->str, err);
    return r->common;
}

static bool read_shadertoy(gim_project *project, const char *text, const gim_shader_desc *desc,
                           gim_error *err) {
    g_autoptr(json_t) shaders = gim_shadertoy_parse(project->path, text, err);
    const json_t *shader = shaders ? gim_shadertoy_pick(shaders, desc->pick, err) : NULL;
    if (!shader)
        return false;
    project->shader_count = (int)json_array_size(shaders);
    project->title = gim_store_intern(project->store, gim_shadertoy_info(shader, "name"));
    project->author = gim_store_intern(project->store, gim_shadertoy_info(shader, "username"));
    project->id = gim_store_intern(project->store, gim_shadertoy_info(shader, "id"));

    reader r = {.project = project};
    g_autoptr(GPtrArray) entries = g_ptr_array_new();
    if (!read_common(&r, json_object_get(shader, "renderpass"), entries, err))
        return false;
    GIM_EACH_POINTER (json_t, entry, entries)
        if (!read_pass(&r, entry, err))
            return false;
    if (!gim_project_pass_of_kind(project, GIM_PASS_IMAGE))
        return malformed(&r, "no image pass", "", err);
    for (guint i = 0; i < entries->len; i++)
        if (!read_inputs(&r, project->passes->pdata[i], entries->pdata[i], err))
            return false;
    return gim_read_common_directives(project, err);
}

static bool recognizes(const gim_root_file *file) {
    char first = file->text[strspn(file->text, " \t\n")];
    return first == '{' || first == '[' || gim_has_extension(file->path, "json");
}

const gim_format gim_format_shadertoy = {
    .name = "shadertoy", .recognizes = recognizes, .read = read_shadertoy};
