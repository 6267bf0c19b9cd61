/* A project from GLSL files and their directives. */
#include "base/value.h"
#include "project/loader.h"
#include "project/media_files.h"

typedef struct {
    gim_project *project;
    int finished; /* counts passes as their place in the drawing order is settled */
} loader;

/* What the directives of one pass say about one channel. */
typedef struct {
    const gim_directive *directive;
    const char *name;
    int min_filter, mag_filter, wrap, flip, cube; /* -1 when not stated */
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

/* The text between the quotes that end `argument`, without "file://". */
static const char *quoted_value(loader *l, const char *argument, gim_error *err) {
    const char *open = strpbrk(argument, "\"'");
    size_t length = open ? strlen(open) : 0;
    if (length < 3 || open[length - 1] != *open)
        return gim_fail_null(err, GIM_ERR_SHADER, "this directive needs a value in quotes");
    g_autofree char *value = g_strndup(open + 1, length - 2);
    return gim_store_intern(l->project->store,
                            value + (g_str_has_prefix(value, "file://") ? 7 : 0));
}

static bool read_channel_directive(loader *l, const gim_directive *directive,
                                   channel_settings *channels, gim_error *err) {
    int number;
    if (!gim_integer_read(directive->name + strlen("iChannel"), 0, GIM_CHANNELS - 1, &number, NULL))
        return gim_fail(err, GIM_ERR_SHADER, "the channels are #iChannel0 to #iChannel%d",
                        GIM_CHANNELS - 1);
    channel_settings *channel = &channels[number];
    const char *value = quoted_value(l, directive->argument, err);
    if (!value)
        return false;
    g_autofree char *setting = g_strndup(directive->argument, strcspn(directive->argument, "\"' "));
    switch (gim_word_index(setting, "::MinFilter ::MagFilter ::WrapMode ::VFlip ::Type")) {
    case 0: return gim_choice_read(value, GIM_FILTER_NAMES, &channel->min_filter, err);
    case 1: return gim_choice_read(value, "Nearest Linear", &channel->mag_filter, err);
    case 2: return gim_choice_read(value, GIM_WRAP_NAMES, &channel->wrap, err);
    case 3: return gim_choice_read(value, "false true", &channel->flip, err);
    case 4: return gim_choice_read(value, "Texture2D CubeMap", &channel->cube, err);
    default:
        if (*setting)
            return gim_fail(err, GIM_ERR_SHADER,
                            "'%s' is not one of ::MinFilter ::MagFilter ::WrapMode ::VFlip ::Type",
                            setting);
        channel->directive = directive;
        channel->name = value;
        return true;
    }
}

static gim_sampling sampling_of(const channel_settings *channel) {
    gim_sampling sampling = gim_default_sampling(channel->cube > 0);
    sampling.min_filter = channel->min_filter < 0 ? sampling.min_filter : channel->min_filter;
    sampling.mag_filter = channel->mag_filter < 0 ? sampling.mag_filter : channel->mag_filter;
    sampling.wrap = channel->wrap < 0 ? sampling.wrap : channel->wrap;
    sampling.flip = channel->flip < 0 ? sampling.flip : channel->flip;
    return sampling;
}

static bool connect_channel(loader *l, gim_pass *pass, const channel_settings *channel,
                            gim_input *input, gim_error *err) {
    const char *name = input->name = channel->name;
    input->sampling = sampling_of(channel);
    int device = gim_word_index(name, "keyboard microphone webcam");
    if (device >= 0) {
        input->kind = GIM_INPUT_KEYBOARD + device;
        return true;
    }
    bool is_url = strstr(name, "://");
    input->kind = gim_media_kind(name);
    if (input->kind || is_url) {
        input->kind = channel->cube > 0 ? GIM_INPUT_CUBEMAP : MAX(input->kind, GIM_INPUT_IMAGE);
        const char *path = gim_path_beside(l->project->store, channel->directive->at.source, name);
        if (is_url || !gim_media_find_at(l->project, input, path))
            gim_media_find_stock(l->project, input);
        return true;
    }

    input->kind = GIM_INPUT_PASS;
    input->pass = pass;
    if (!gim_equal(name, "self")) {
        const gim_source *source = read_beside(l, channel->directive, name, err);
        gim_pass_kind kind = channel->cube > 0 ? GIM_PASS_CUBE : GIM_PASS_BUFFER;
        input->pass = source ? load_pass(l, source, kind, false, err) : NULL;
    }
    return input->pass && (input->pass->kind != GIM_PASS_SOUND ||
                           gim_fail(err, GIM_ERR_SHADER, "a sound pass cannot be an input"));
}

static bool read_mesh(gim_pass *pass, char **words, gim_error *err) {
    gim_mesh_draw draw = {.instances = 1};
    int kind;
    if (!words[0] || g_strv_length(words) > 2)
        return gim_fail(err, GIM_ERR_SHADER, "expected: #pragma gimbal mesh NAME [INSTANCES]");
    if (!gim_choice_read(words[0], GIM_MESH_NAMES, &kind, err) ||
        (words[1] && !gim_integer_read(words[1], 1, GIM_MAX_INSTANCES, &draw.instances, err)))
        return false;
    draw.kind = kind;
    g_array_append_val(pass->meshes, draw);
    return true;
}

static bool read_pragma(loader *l, gim_pass *pass, const gim_directive *directive,
                        GPtrArray *declared, gim_error *err) {
    g_auto(GStrv) words = NULL;
    int topic;
    if (!g_shell_parse_argv(directive->argument, NULL, &words, NULL))
        return gim_fail(err, GIM_ERR_SHADER, "#pragma gimbal is empty or has an unclosed quote");
    /* The first three are in the order of gim_pass_kind. */
    if (!gim_choice_read(words[0], "sound buffer cubemap mesh camera test golden", &topic, err))
        return false;
    if (topic > GIM_PASS_CUBE)
        return !gim_equal(words[0], "mesh") || read_mesh(pass, words + 1, err);
    if (g_strv_length(words) != 2)
        return gim_fail(err, GIM_ERR_SHADER, "expected: #pragma gimbal %s \"FILE\"", words[0]);

    guint before = l->project->passes->len;
    const gim_source *source = read_beside(l, directive, words[1], err);
    gim_pass *added = source ? load_pass(l, source, topic, true, err) : NULL;
    if (l->project->passes->len > before)
        g_ptr_array_add(declared, added);
    return added;
}

static bool read_vertex(loader *l, gim_pass *pass, const gim_directive *directive, gim_error *err) {
    if (pass->vertex || (pass->kind != GIM_PASS_IMAGE && pass->kind != GIM_PASS_BUFFER))
        return gim_fail(err, GIM_ERR_SHADER, "only an image or buffer pass takes #iVertex, once");
    const char *name = quoted_value(l, directive->argument, err);
    const gim_source *source = name ? read_beside(l, directive, name, err) : NULL;
    return source && (pass->vertex = gim_project_preprocess(l->project, NULL, source, err));
}

/* Gives a failure the directive's place, unless it has one in a file that the directive named. */
static bool blame(const gim_directive *directive, gim_error *err) {
    if (err && !err->line) {
        err->status = err->status == GIM_ERR_USAGE ? GIM_ERR_SHADER : err->status;
        gim_error_locate(err, &directive->at);
    }
    return false;
}

static bool read_directives(loader *l, gim_pass *pass, gim_error *err) {
    channel_settings channels[GIM_CHANNELS];
    for (int i = 0; i < GIM_CHANNELS; i++)
        channels[i] = (channel_settings){NULL, NULL, -1, -1, -1, -1, -1};
    g_autoptr(GPtrArray) declared = g_ptr_array_new();

    GIM_EACH (gim_directive, directive, pass->fragment->directives) {
        const char *name = directive->name;
        if (gim_equal(name, "iKeyboard"))
            pass->inputs[GIM_KEYBOARD_CHANNEL].kind = GIM_INPUT_KEYBOARD;
        if ((gim_equal(name, "pragma") && !read_pragma(l, pass, directive, declared, err)) ||
            (gim_equal(name, "iVertex") && !read_vertex(l, pass, directive, err)) ||
            (g_str_has_prefix(name, "iChannel") &&
             !read_channel_directive(l, directive, channels, err)))
            return blame(directive, err);
    }
    if (pass->meshes->len && !pass->vertex)
        return gim_fail(err, GIM_ERR_SHADER, "'%s' draws a mesh, so it needs #iVertex \"FILE\"",
                        pass->name);
    GIM_EACH_POINTER (gim_pass, other, declared)
        if (!read_directives(l, other, err))
            return false;
    for (int i = 0; i < GIM_CHANNELS; i++)
        if (channels[i].name && !connect_channel(l, pass, &channels[i], &pass->inputs[i], err))
            return blame(channels[i].directive, err);
    return true;
}

bool gim_load_glsl(gim_project *project, const gim_source *root, gim_error *err) {
    loader l = {project, 0};
    gim_pass *image = load_pass(&l, root, GIM_PASS_IMAGE, false, err);
    if (!image)
        return false;
    if (gim_project_pass_of_kind(project, GIM_PASS_SOUND) ||
        !gim_unit_mentions(image->fragment, "mainSound"))
        return true;
    gim_pass *sound = load_pass(&l, root, GIM_PASS_SOUND, true, err);
    if (!sound)
        return false;
    sound->name = "Sound";
    for (int i = 0; i < GIM_CHANNELS; i++)
        if (image->inputs[i].kind == GIM_INPUT_IMAGE)
            sound->inputs[i] = image->inputs[i];
    return true;
}
