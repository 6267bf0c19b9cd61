/* Plain GLSL files, joined by gimbal's pragmas and the directives of the Shader Toy extension. */
#include "base/file.h"
#include "base/value.h"
#include "formats/channel_directives.h"
#include "formats/directives.h"
#include "formats/format.h"
#include "glsl/outline.h"
#include "project/media_files.h"
#include "project/models.h"

typedef struct {
    gim_project *project;
    int placed; /* counts passes as their place in the drawing order is settled */
} reader;

const gim_choice GIM_MESH_NAMES[] = {
    {.name = "triangle", .value = GIM_MESH_TRIANGLE}, {.name = "cube", .value = GIM_MESH_CUBE},
    {.name = "sphere", .value = GIM_MESH_SPHERE},     {.name = "plane", .value = GIM_MESH_PLANE},
    {.name = "lines", .value = GIM_MESH_LINES},       {0},
};

static bool read_directives(reader *r, gim_pass *pass, gim_error *err);

/* A file is one pass, however often it is named, except that it may also be the Sound pass. */
static gim_pass *find_pass(const reader *r, const gim_source *source, gim_pass_kind kind) {
    GIM_EACH_POINTER (gim_pass, pass, r->project->passes)
        if (gim_pass_source(pass) == source &&
            (pass->kind == GIM_PASS_SOUND) == (kind == GIM_PASS_SOUND))
            return pass;
    return NULL;
}

static gim_pass *add_pass(const reader *r, const gim_source *source, gim_pass_kind kind,
                          gim_error *err) {
    g_autofree char *name = gim_path_stem(source->path);
    return gim_project_add_pass(
        r->project, &(gim_pass_desc){.kind = kind, .name = name, .source = source}, err);
}

/* A pass that no pragma declares is drawn after those that it reads. */
static gim_pass *load_pass(reader *r, const gim_source *source, gim_pass_kind kind,
                           gim_error *err) {
    gim_pass *pass = find_pass(r, source, kind);
    if (pass)
        return pass;
    pass = add_pass(r, source, kind, err);
    if (!pass || !read_directives(r, pass, err))
        return NULL;
    pass->index = r->placed++;
    return pass;
}

static const gim_source *read_beside(const reader *r, const gim_directive *directive,
                                     const char *name, gim_error *err) {
    gim_store *store = r->project->store;
    return gim_store_read(store, gim_path_beside(store, directive->at.source, name), err);
}

/* Whether a file holds what no text does. UTF-16 with a byte-order mark counts as text. */
static bool is_binary(const char *path) {
    g_autoptr(GBytes) file = gim_file_read(path, GIM_MAX_DATA_BYTES, NULL);
    if (!file || !g_bytes_get_size(file))
        return false;
    const char *start = g_bytes_get_data(file, NULL);
    bool is_utf16 = g_str_has_prefix(start, "\xFF\xFE") || g_str_has_prefix(start, "\xFE\xFF");
    return !is_utf16 && memchr(start, '\0', g_bytes_get_size(file));
}

static const gim_pass *load_input_pass(reader *r, const char *path, bool is_cube, gim_error *err) {
    const gim_source *source = gim_store_read(r->project->store, path, err);
    if (!source && gim_has_extension(path, "dds"))
        return gim_fail_null(
            err, GIM_CODE_UNSUPPORTED,
            "'%s' is a DDS texture, which gimbal cannot read; convert it to EXR or PNG", path);
    if (!source && is_binary(path))
        return gim_fail_null(err, GIM_CODE_BAD_FILE, "'%s' is a binary file, and " GIM_NOT_MEDIA,
                             path);
    return source ? load_pass(r, source, is_cube ? GIM_PASS_CUBE : GIM_PASS_BUFFER, err) : NULL;
}

/* Fills in what the input's source is: a device, a media file or a pass. */
static bool connect_input(reader *r, const gim_pass *pass, const gim_channel_statement *channel,
                          gim_input *input, gim_error *err) {
    input->source = channel->stated[GIM_CHANNEL_SOURCE].text;
    input->sampling = gim_channel_sampling(channel);
    input->kind = gim_channel_device(input->source);
    if (input->kind != GIM_INPUT_NONE)
        return true;

    const gim_source *stated_in = channel->stated[GIM_CHANNEL_SOURCE].directive->at.source;
    const char *path = gim_path_beside(r->project->store, stated_in, input->source);
    bool is_cube = gim_channel_choice(channel, GIM_CHANNEL_IS_CUBE, false);
    bool is_url = strstr(input->source, "://");
    input->kind = gim_media_kind(input->source);
    if (input->kind == GIM_INPUT_NONE && is_url)
        input->kind = GIM_INPUT_IMAGE;
    if (input->kind != GIM_INPUT_NONE) {
        if (is_cube)
            input->kind = GIM_INPUT_CUBEMAP;
        if (is_url || !gim_media_find_at(r->project, input, path))
            gim_media_find_stock(r->project, input);
        return true;
    }

    input->kind = GIM_INPUT_PASS;
    input->pass = gim_equal(input->source, "self") ? pass : load_input_pass(r, path, is_cube, err);
    if (input->pass && input->pass->kind == GIM_PASS_SOUND)
        return gim_fail(err, GIM_CODE_DIRECTIVE, "a sound pass cannot be an input");
    return input->pass;
}

/* Notes the settings that a connected input cannot follow. */
static void note_ignored_settings(const reader *r, const gim_channel_statement *channel,
                                  const gim_input *input) {
    bool is_cube = gim_input_is_cube(input);
    bool usual_flip = gim_default_sampling(is_cube).flip;
    /* The Image pass may be a cubemap's file that is being run by itself. */
    bool reads_image = input->pass && input->pass->kind == GIM_PASS_IMAGE;
    if (gim_channel_choice(channel, GIM_CHANNEL_IS_CUBE, is_cube) != is_cube && !reads_image)
        gim_directive_note(r->project, channel->stated[GIM_CHANNEL_IS_CUBE].directive,
                           "::Type has no effect: '%s' is %s cubemap", input->source,
                           is_cube ? "a" : "not a");
    if (input->pass && gim_channel_choice(channel, GIM_CHANNEL_FLIP, usual_flip) != usual_flip)
        gim_directive_note(r->project, channel->stated[GIM_CHANNEL_FLIP].directive,
                           "::VFlip has no effect: '%s' is a pass, which is read as it was drawn",
                           input->source);
}

/* An included file's settings get no note, since they serve each includer that names the channel.
 */
static void note_settings_without_input(const reader *r, const gim_pass *pass,
                                        const gim_channel_statement *channel) {
    for (int setting = 0; setting < GIM_CHANNEL_SETTING_COUNT; setting++) {
        const gim_directive *directive = channel->stated[setting].directive;
        if (directive && directive->at.source == gim_pass_source(pass))
            gim_directive_note(
                r->project, directive,
                "this setting has no effect without an input; name one with #%s \"FILE\"",
                directive->name);
    }
}

static bool add_channel(reader *r, gim_pass *pass, const gim_channel_statement *channel, int number,
                        gim_error *err) {
    const gim_directive *naming = channel->stated[GIM_CHANNEL_SOURCE].directive;
    if (!naming) {
        note_settings_without_input(r, pass, channel);
        return true;
    }
    gim_input input = gim_input_for_channel(number);
    if (!connect_input(r, pass, channel, &input, err))
        return gim_directive_recover(r->project, naming, err);
    note_ignored_settings(r, channel, &input);
    gim_inputs_put(pass->inputs, &input);
    return true;
}

static bool choose_mesh(gim_project *project, const gim_directive *directive, gim_mesh_draw *draw,
                        gim_error *err) {
    const char *name = directive->pragma.words[0];
    int kind = GIM_MESH_MODEL;
    if (strchr(name, '.')) {
        const char *path = gim_path_beside(project->store, directive->at.source, name);
        draw->model = project->given_model ? project->given_model
                                           : gim_project_load_model(project, path, err);
        if (!draw->model)
            return false;
    } else if (!gim_choice_parse(GIM_MESH_NAMES, name, &kind, err)) {
        return false;
    }
    draw->kind = kind;
    return true;
}

bool gim_read_mesh(gim_project *project, const gim_directive *directive, GArray *meshes,
                   gim_error *err) {
    char *const *words = directive->pragma.words;
    if (directive->pragma.count < 1 || directive->pragma.count > 2)
        return gim_fail(err, GIM_CODE_DIRECTIVE,
                        "expected: #pragma gimbal mesh NAME [INSTANCES], or \"FILE\" for NAME");
    gim_mesh_draw draw = {.instances = 1};
    if (!choose_mesh(project, directive, &draw, err))
        return false;
    if (words[1] && !gim_integer_read(words[1], 1, GIM_MAX_INSTANCES, &draw.instances, err))
        return false;
    g_array_append_val(meshes, draw);
    return true;
}

static bool read_mesh(gim_project *project, gim_pass *pass, const gim_directive *directive,
                      gim_error *err) {
    if (pass->kind != GIM_PASS_IMAGE && pass->kind != GIM_PASS_BUFFER)
        return gim_fail(err, GIM_CODE_DIRECTIVE, "only an image or buffer pass draws meshes");
    return gim_read_mesh(project, directive, pass->meshes, err);
}

/* A pragma fixes its pass's place in the drawing order. A new pass is appended to `declared`, to
 * have its own directives read once all its fellows have their places. */
static bool declare_pass(reader *r, const gim_directive *directive, gim_pass_kind kind,
                         GPtrArray *declared, gim_error *err) {
    if (directive->pragma.count != 1)
        return gim_fail(err, GIM_CODE_DIRECTIVE, "expected: #pragma gimbal %s \"FILE\"",
                        directive->pragma.topic);
    const char *file = directive->pragma.words[0];
    const gim_source *source = read_beside(r, directive, file, err);
    if (!source)
        return false;
    gim_pass *pass = find_pass(r, source, kind);
    if (!pass) {
        pass = add_pass(r, source, kind, err);
        if (!pass)
            return false;
        pass->index = r->placed++;
        g_ptr_array_add(declared, pass);
    }
    if (kind == GIM_PASS_SOUND && pass != gim_project_pass_of_kind(r->project, GIM_PASS_SOUND))
        gim_directive_note(r->project, directive,
                           "'%s' is a second sound pass, which is not played", file);
    /* The Image pass may be a buffer's or a cubemap's file that is being run by itself. */
    if (pass->kind != kind && pass->kind != GIM_PASS_IMAGE)
        gim_directive_note(r->project, directive,
                           "this has no effect: '%s' cannot be both a buffer and a cubemap", file);
    return true;
}

static bool read_vertex(const reader *r, gim_pass *pass, const gim_directive *directive,
                        gim_error *err) {
    if (pass->vertex || (pass->kind != GIM_PASS_IMAGE && pass->kind != GIM_PASS_BUFFER))
        return gim_fail(err, GIM_CODE_DIRECTIVE,
                        "only an image or buffer pass takes #iVertex, once");
    g_autofree char *word = gim_directive_before_quotes(directive);
    if (*word)
        gim_directive_note(r->project, directive, "'%s' has no effect before the file's name",
                           word);
    const char *name = gim_directive_quoted(r->project->store, directive, err);
    const gim_source *source = name ? read_beside(r, directive, name, err) : NULL;
    if (!source || !gim_project_add_vertex_stage(r->project, pass, source, err))
        return false;
    gim_note_connections(r->project, pass->vertex, pass->fragment,
                         "a vertex shader; move it to the file that has #iVertex");
    return true;
}

static bool read_directive(reader *r, gim_pass *pass, const gim_directive *directive,
                           gim_channel_statement *channels, GPtrArray *declared, gim_error *err) {
    switch (directive->kind) {
    case GIM_DIRECTIVE_KEYBOARD: {
        gim_input keyboard = gim_input_for_channel(GIM_KEYBOARD_CHANNEL);
        keyboard.kind = GIM_INPUT_KEYBOARD;
        keyboard.source = "keyboard";
        gim_inputs_put(pass->inputs, &keyboard);
        return true;
    }
    case GIM_DIRECTIVE_CHANNEL:
        return gim_channel_read_directive(r->project, directive, channels, err);
    case GIM_DIRECTIVE_VERTEX: return read_vertex(r, pass, directive, err);
    case GIM_PRAGMA_MESH: return read_mesh(r->project, pass, directive, err);
    case GIM_PRAGMA_SOUND: return declare_pass(r, directive, GIM_PASS_SOUND, declared, err);
    case GIM_PRAGMA_BUFFER: return declare_pass(r, directive, GIM_PASS_BUFFER, declared, err);
    case GIM_PRAGMA_CUBEMAP: return declare_pass(r, directive, GIM_PASS_CUBE, declared, err);
    case GIM_PRAGMA_MALFORMED:
        return gim_fail(err, GIM_CODE_DIRECTIVE, "%s", directive->pragma.problem);
    default: return true;
    }
}

/* The pragma is harmless if its name is not used, or is declared after all. */
static bool check_glslify(gim_unit *unit, gim_error *err) {
    g_autoptr(gim_outline) outline =
        unit->required->len ? gim_outline_scan(unit->tokens, NULL) : NULL;
    GIM_EACH (gim_token, name, unit->required) {
        if (!outline || !gim_unit_mentions(unit, name->text) ||
            gim_outline_find(outline, name->text))
            continue;
        unit->has_lost_code = true;
        return gim_fail_at(err, name, GIM_CODE_UNSUPPORTED,
                           "this needs glslify, for '%s', which gimbal does not run; open what "
                           "glslify writes, or use #include",
                           name->text);
    }
    return true;
}

static bool read_directives(reader *r, gim_pass *pass, gim_error *err) {
    if (!check_glslify(pass->fragment, err))
        return false;
    gim_channel_statement channels[GIM_CHANNELS] = {0};
    g_autoptr(GPtrArray) declared = g_ptr_array_new();
    GIM_EACH (gim_directive, directive, pass->fragment->directives) {
        if (read_directive(r, pass, directive, channels, declared, err))
            continue;
        if (!gim_directive_recover(r->project, directive, err))
            return false;
    }
    GIM_EACH_POINTER (gim_pass, other, declared)
        if (!read_directives(r, other, err))
            return false;
    for (int number = 0; number < GIM_CHANNELS; number++)
        if (!add_channel(r, pass, &channels[number], number, err))
            return false;
    return true;
}

gim_pass *gim_add_pass_with_directives(gim_project *project, const gim_pass_desc *desc,
                                       gim_error *err) {
    gim_pass *pass = gim_project_add_pass(project, desc, err);
    if (!pass)
        return NULL;
    reader r = {.project = project};
    GIM_EACH_POINTER (gim_pass, earlier, project->passes)
        r.placed = MAX(r.placed, earlier->index + 1);
    if (!read_directives(&r, pass, err))
        return NULL;
    pass->index = r.placed;
    return pass;
}

/* A file that defines mainSound is its own Sound pass, unless it names another. */
static bool add_own_sound(gim_project *project, const gim_pass *image, gim_error *err) {
    if (gim_project_pass_of_kind(project, GIM_PASS_SOUND) ||
        !gim_unit_declares(image->fragment, "mainSound"))
        return true;
    gim_pass_desc desc = {
        .kind = GIM_PASS_SOUND, .name = "Sound", .source = gim_pass_source(image)};
    gim_pass *sound = gim_project_add_pass(project, &desc, err);
    if (!sound)
        return false;
    GIM_EACH_POINTER (gim_input, input, image->inputs)
        if (input->kind == GIM_INPUT_IMAGE)
            gim_inputs_put(sound->inputs, input);
    return true;
}

static bool read_glsl(gim_project *project, const char *text, const gim_shader_desc *desc,
                      gim_error *err) {
    const gim_pass *image = gim_add_root_image(project, text, NULL, err);
    return image && add_own_sound(project, image, err) && gim_read_common_directives(project, err);
}

const gim_format gim_format_glsl = {.name = "glsl", .read = read_glsl};
