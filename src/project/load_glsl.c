/* A project from GLSL files and their directives. */
#include "base/file.h"
#include "base/value.h"
#include "project/directives.h"
#include "project/loader.h"
#include "project/media_files.h"

typedef struct {
    gim_project *project;
    int finished; /* counts passes as their place in the drawing order is settled */
} loader;

/* What may follow #iChannelN, in the order of SETTING_NAMES. With nothing, it names the input. */
enum { MIN_FILTER, MAG_FILTER, WRAP_MODE, V_FLIP, TYPE, INPUT_NAME, SETTINGS };
#define SETTING_NAMES "::MinFilter ::MagFilter ::WrapMode ::VFlip ::Type"

/* What the directives of one pass say about one channel. */
typedef struct {
    const gim_directive *stated[SETTINGS]; /* NULL where nothing is */
    const char *name;
    int choices[INPUT_NAME];
} channel_settings;

static bool read_directives(loader *l, gim_pass *pass, gim_error *err);

/* A pass is drawn after those that it reads, unless it was `declared`, which fixes its place. */
static gim_pass *load_pass(loader *l, const gim_source *source, gim_pass_kind kind, bool declared,
                           gim_error *err) {
    GIM_EACH_POINTER (gim_pass, pass, l->project->passes)
        if (pass->fragment->roots->pdata[0] == source &&
            (pass->kind == GIM_PASS_SOUND) == (kind == GIM_PASS_SOUND))
            return pass;
    g_autofree char *name = gim_path_stem(source->path);
    gim_pass *pass = gim_project_add_pass(l->project, kind, name, NULL, source, err);
    if (!pass)
        return NULL;
    if (declared) {
        pass->index = l->finished++;
        return pass;
    }
    bool read = read_directives(l, pass, err);
    pass->index = l->finished++;
    return read ? pass : NULL;
}

static const gim_source *read_beside(loader *l, const gim_directive *directive, const char *name,
                                     gim_error *err) {
    gim_store *store = l->project->store;
    return gim_store_read(store, gim_path_beside(store, directive->at.source, name), err);
}

/* What comes before the quoted value in a directive's argument. */
static char *before_quotes(const char *argument) {
    return g_strchomp(g_strndup(argument, strcspn(argument, "\"'")));
}

/* The text between the quotes that end `argument`, without "file://". */
static const char *quoted_value(loader *l, const char *argument, gim_error *err) {
    const char *open = strpbrk(argument, "\"'");
    size_t length = open ? strlen(open) : 0;
    if (length < 3 || open[length - 1] != *open)
        return gim_fail_null(err, GIM_CODE_DIRECTIVE, "this directive needs a value in quotes");
    g_autofree char *value = g_strndup(open + 1, length - 2);
    return gim_store_intern(l->project->store,
                            value + (g_str_has_prefix(value, "file://") ? 7 : 0));
}

static bool read_channel_directive(loader *l, const gim_directive *directive,
                                   channel_settings *channels, gim_error *err) {
    static const char *const CHOICES[] = {[MIN_FILTER] = (GIM_FILTER_NAMES),
                                          [MAG_FILTER] = "Nearest Linear",
                                          [WRAP_MODE] = GIM_WRAP_NAMES,
                                          [V_FLIP] = "false true",
                                          [TYPE] = "Texture2D CubeMap"};
    int number, setting = INPUT_NAME;
    if (!gim_integer_read(directive->name + strlen("iChannel"), 0, GIM_CHANNELS - 1, &number, NULL))
        return gim_fail(err, GIM_CODE_DIRECTIVE, "the channels are #iChannel0 to #iChannel%d",
                        GIM_CHANNELS - 1);
    const char *value = quoted_value(l, directive->argument, err);
    g_autofree char *word = before_quotes(directive->argument);
    char *rest = strchr(word, ' ');
    if (rest) {
        *rest = '\0';
        gim_directive_note(l->project, directive, "'%s' has no effect before the value", rest + 1);
    }
    if (!value || (*word && !gim_choice_read(word, SETTING_NAMES, &setting, err)))
        return false;

    /* A file may well overrule one that it includes, but to overrule itself is probably a slip. */
    channel_settings *channel = &channels[number];
    const gim_directive *earlier = channel->stated[setting];
    if (earlier && earlier->at.source == directive->at.source &&
        !gim_equal(quoted_value(l, earlier->argument, NULL), value))
        gim_directive_note(l->project, earlier, "this has no effect: line %d gives another value",
                           gim_token_line(&directive->at));
    channel->stated[setting] = directive;
    if (setting != INPUT_NAME)
        return gim_choice_read(value, CHOICES[setting], &channel->choices[setting], err);
    channel->name = value;
    return true;
}

static int choice_or(const channel_settings *channel, int setting, int otherwise) {
    return channel->stated[setting] ? channel->choices[setting] : otherwise;
}

static gim_sampling sampling_of(const channel_settings *channel) {
    gim_sampling usual = gim_default_sampling(channel->choices[TYPE]);
    return (gim_sampling){.min_filter = choice_or(channel, MIN_FILTER, usual.min_filter),
                          .mag_filter = choice_or(channel, MAG_FILTER, usual.mag_filter),
                          .wrap = choice_or(channel, WRAP_MODE, usual.wrap),
                          .flip = choice_or(channel, V_FLIP, usual.flip)};
}

/* Whether a file holds what no text does. UTF-16 with a byte-order mark counts as text. */
static bool is_binary(const char *path) {
    g_autoptr(GBytes) file = gim_file_read(path, GIM_MAX_DATA_BYTES, NULL);
    if (!file || !g_bytes_get_size(file))
        return false;
    const char *start = g_bytes_get_data(file, NULL);
    return memchr(start, '\0', g_bytes_get_size(file)) && !g_str_has_prefix(start, "\xFF\xFE") &&
           !g_str_has_prefix(start, "\xFE\xFF");
}

static const gim_pass *load_input_pass(loader *l, const char *path, gim_pass_kind kind,
                                       gim_error *err) {
    const gim_source *source = gim_store_read(l->project->store, path, err);
    if (!source && is_binary(path))
        gim_error_set(err, GIM_CODE_BAD_FILE, "'%s' is a binary file, and " GIM_NOT_MEDIA, path);
    return source ? load_pass(l, source, kind, false, err) : NULL;
}

static bool connect_channel(loader *l, gim_pass *pass, const channel_settings *channel,
                            gim_input *input, gim_error *err) {
    const char *name = channel->name;
    input->name = name;
    input->sampling = sampling_of(channel);
    int device = gim_word_index(name, "keyboard microphone webcam");
    if (device >= 0) {
        input->kind = GIM_INPUT_KEYBOARD + device;
        return true;
    }
    bool is_url = strstr(name, "://"), cube = channel->choices[TYPE];
    const char *path =
        gim_path_beside(l->project->store, channel->stated[INPUT_NAME]->at.source, name);
    input->kind = gim_media_kind(name);
    if (input->kind || is_url) {
        input->kind = cube ? GIM_INPUT_CUBEMAP : MAX(input->kind, GIM_INPUT_IMAGE);
        if (is_url || !gim_media_find_at(l->project, input, path))
            gim_media_find_stock(l->project, input);
        return true;
    }

    input->kind = GIM_INPUT_PASS;
    input->pass = gim_equal(name, "self")
                      ? pass
                      : load_input_pass(l, path, cube ? GIM_PASS_CUBE : GIM_PASS_BUFFER, err);
    return input->pass && (input->pass->kind != GIM_PASS_SOUND ||
                           gim_fail(err, GIM_CODE_DIRECTIVE, "a sound pass cannot be an input"));
}

/* Notes the settings that a connected input cannot follow. */
static void check_settings(loader *l, const channel_settings *channel, const gim_input *input) {
    bool cube = gim_input_is_cube(input), flip = gim_default_sampling(cube).flip;
    /* The Image pass may be a cubemap's file that is being run by itself. */
    bool is_image = input->pass && input->pass->kind == GIM_PASS_IMAGE;
    if (choice_or(channel, TYPE, cube) != cube && !is_image)
        gim_directive_note(l->project, channel->stated[TYPE],
                           "::Type has no effect: '%s' is %s cubemap", input->name,
                           cube ? "a" : "not a");
    if (input->pass && choice_or(channel, V_FLIP, flip) != flip)
        gim_directive_note(l->project, channel->stated[V_FLIP],
                           "::VFlip has no effect: '%s' is a pass, which is read as it was drawn",
                           input->name);
}

/* An included file's settings are let be, since they serve each includer that names the channel. */
static void note_own_settings(loader *l, const gim_pass *pass, const channel_settings *channel) {
    for (int setting = 0; setting < INPUT_NAME; setting++) {
        const gim_directive *directive = channel->stated[setting];
        if (directive && directive->at.source == pass->fragment->roots->pdata[0])
            gim_directive_note(l->project, directive,
                               "this setting has no effect without an input; name one with #%s "
                               "\"FILE\"",
                               directive->name);
    }
}

static bool set_up_channel(loader *l, gim_pass *pass, const channel_settings *channel,
                           gim_input *input, gim_error *err) {
    if (!channel->name) {
        note_own_settings(l, pass, channel);
        return true;
    }
    if (!connect_channel(l, pass, channel, input, err))
        return gim_directive_blame(channel->stated[INPUT_NAME], err);
    check_settings(l, channel, input);
    return true;
}

static bool read_mesh(gim_pass *pass, char **words, gim_error *err) {
    gim_mesh_draw draw = {.instances = 1};
    int kind;
    if (!words[0] || g_strv_length(words) > 2)
        return gim_fail(err, GIM_CODE_DIRECTIVE, "expected: #pragma gimbal mesh NAME [INSTANCES]");
    if (!gim_choice_read(words[0], GIM_MESH_NAMES, &kind, err) ||
        (words[1] && !gim_integer_read(words[1], 1, GIM_MAX_INSTANCES, &draw.instances, err)))
        return false;
    draw.kind = kind;
    g_array_append_val(pass->meshes, draw);
    return true;
}

static bool read_pragma(loader *l, gim_pass *pass, const gim_directive *directive,
                        GPtrArray *declared, gim_error *err) {
    int topic;
    g_auto(GStrv) words = gim_pragma_read(directive, &topic, err);
    if (!words)
        return false;
    if (topic >= GIM_TOPIC_MESH)
        return topic != GIM_TOPIC_MESH || read_mesh(pass, words + 1, err);
    if (g_strv_length(words) != 2)
        return gim_fail(err, GIM_CODE_DIRECTIVE, "expected: #pragma gimbal %s \"FILE\"", words[0]);

    guint before = l->project->passes->len;
    const gim_source *source = read_beside(l, directive, words[1], err);
    gim_pass *added = source ? load_pass(l, source, topic, true, err) : NULL;
    if (!added)
        return false;
    if (l->project->passes->len > before)
        g_ptr_array_add(declared, added);
    if (topic == GIM_PASS_SOUND && added != gim_project_pass_of_kind(l->project, GIM_PASS_SOUND))
        gim_directive_note(l->project, directive,
                           "'%s' is a second sound pass, which is not played", words[1]);
    /* The Image pass may be a buffer's or a cubemap's file that is being run by itself. */
    if ((int)added->kind != topic && added->kind != GIM_PASS_IMAGE)
        gim_directive_note(l->project, directive,
                           "this has no effect: '%s' cannot be both a buffer and a cubemap",
                           words[1]);
    return true;
}

static bool read_vertex(loader *l, gim_pass *pass, const gim_directive *directive, gim_error *err) {
    if (pass->vertex || (pass->kind != GIM_PASS_IMAGE && pass->kind != GIM_PASS_BUFFER))
        return gim_fail(err, GIM_CODE_DIRECTIVE,
                        "only an image or buffer pass takes #iVertex, once");
    g_autofree char *word = before_quotes(directive->argument);
    if (*word)
        gim_directive_note(l->project, directive, "'%s' has no effect before the file's name",
                           word);
    const char *name = quoted_value(l, directive->argument, err);
    const gim_source *source = name ? read_beside(l, directive, name, err) : NULL;
    pass->vertex = source ? gim_project_preprocess(l->project, NULL, source, err) : NULL;
    if (pass->vertex)
        gim_note_connections(l->project, pass->vertex, pass->fragment,
                             "a vertex shader; move it to the file that has #iVertex");
    return pass->vertex;
}

static bool read_directives(loader *l, gim_pass *pass, gim_error *err) {
    channel_settings channels[GIM_CHANNELS] = {0};
    g_autoptr(GPtrArray) declared = g_ptr_array_new();

    GIM_EACH (gim_directive, directive, pass->fragment->directives) {
        const char *name = directive->name;
        if (gim_equal(name, "iKeyboard"))
            pass->inputs[GIM_KEYBOARD_CHANNEL].kind = GIM_INPUT_KEYBOARD;
        if ((gim_equal(name, "pragma") && !read_pragma(l, pass, directive, declared, err)) ||
            (gim_equal(name, "iVertex") && !read_vertex(l, pass, directive, err)) ||
            (g_str_has_prefix(name, "iChannel") &&
             !read_channel_directive(l, directive, channels, err)))
            return gim_directive_blame(directive, err);
    }
    if (pass->meshes->len && !pass->vertex)
        return gim_fail(err, GIM_CODE_DIRECTIVE, "'%s' draws a mesh, so it needs #iVertex \"FILE\"",
                        pass->name);
    GIM_EACH_POINTER (gim_pass, other, declared)
        if (!read_directives(l, other, err))
            return false;
    for (int i = 0; i < GIM_CHANNELS; i++)
        if (!set_up_channel(l, pass, &channels[i], &pass->inputs[i], err))
            return false;
    return true;
}

/* A file that defines mainSound is its own Sound pass, unless it names another. */
static bool add_own_sound(loader *l, const gim_pass *image, gim_error *err) {
    if (gim_project_pass_of_kind(l->project, GIM_PASS_SOUND) ||
        !gim_unit_declares(image->fragment, "mainSound"))
        return true;
    gim_pass *sound = load_pass(l, image->fragment->roots->pdata[0], GIM_PASS_SOUND, true, err);
    if (!sound)
        return false;
    sound->name = "Sound";
    for (int i = 0; i < GIM_CHANNELS; i++)
        if (image->inputs[i].kind == GIM_INPUT_IMAGE)
            sound->inputs[i] = image->inputs[i];
    return true;
}

bool gim_load_glsl(gim_project *project, const gim_source *root, gim_error *err) {
    loader l = {.project = project};
    gim_pass *image = load_pass(&l, root, GIM_PASS_IMAGE, false, err);
    if (!image || !add_own_sound(&l, image, err))
        return false;
    gim_settle_directives(project);
    return true;
}
