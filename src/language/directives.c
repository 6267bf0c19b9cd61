/* Completing and explaining directives. A half-typed one has no useful tokens, since its quotes are
 * not closed, so completion reads the text of the line. */
#include "formats/directives.h"
#include "base/embedded.h"
#include "base/file.h"
#include "formats/channel_directives.h"
#include "language/index.h"
#include "playback/event.h"
#include "project/media_files.h"

typedef struct {
    const char *name;
    const char *help;
} word;

#define CHANNEL_HELP                                                                               \
    "Feeds the channel from a shader, a picture, audio or video, or from \"self\", "               \
    "\"keyboard\", \"microphone\" or \"webcam\"."

static const word DIRECTIVES[] = {
    {.name = "include", .help = "Reads \"FILE\", or <gimbal/FILE> from the library, once."},
    {.name = "define", .help = "Defines a macro."},
    {.name = "undef", .help = "Removes a macro."},
    {.name = "if", .help = "Keeps the lines that follow if an integer expression is not zero."},
    {.name = "ifdef", .help = "Keeps the lines that follow if the macro is defined."},
    {.name = "ifndef", .help = "Keeps the lines that follow unless the macro is defined."},
    {.name = "elif", .help = "As #if, where no earlier branch was kept."},
    {.name = "else", .help = "Keeps the lines that follow if no earlier branch was kept."},
    {.name = "endif", .help = "Ends a conditional."},
    {.name = "error", .help = "Stops with a message."},
    {.name = "line", .help = "Sets __LINE__ and __FILE__."},
    {.name = "version", .help = "Chooses the dialect. Without it, that is GLSL ES 3.00."},
    {.name = "extension", .help = "Asks for an extension of GLSL."},
    {.name = "pragma",
     .help = "`#pragma gimbal` states a camera, a loop, a mesh, a pass or a test."},
    {.name = "iChannel0", .help = CHANNEL_HELP},
    {.name = "iChannel1", .help = CHANNEL_HELP},
    {.name = "iChannel2", .help = CHANNEL_HELP},
    {.name = "iChannel3", .help = CHANNEL_HELP},
    {.name = "iUniform", .help = "Declares a parameter: `float size = 2.0 in { 1, 9 } step 1`."},
    {.name = "iKeyboard", .help = "Declares isKeyDown, isKeyPressed, isKeyToggled and the keys."},
    {.name = "iVertex", .help = "Names the pass's vertex shader."},
    {.name = "iFirstPersonControls", .help = "Starts with the fly camera."},
    {0},
};

static const word TOPICS[] = {
    {.name = "camera", .help = "States the camera, with the options of the command line."},
    {.name = "loop", .help = "Wraps the time after this many seconds, and makes films that long."},
    {.name = "mesh", .help = "Draws a mesh, in any number of instances, with the vertex shader."},
    {.name = "buffer", .help = "Draws a file as a buffer, in the order of these lines."},
    {.name = "cubemap", .help = "Draws a file as a cubemap, in the order of these lines."},
    {.name = "sound", .help = "Plays a file that defines mainSound."},
    {.name = "test", .help = "Gives options to the tests."},
    {.name = "golden", .help = "Compares a shader's picture with an image, as a test."},
    {0},
};

static const char *find_help(const word *words, const char *name) {
    for (; words->name; words++)
        if (gim_equal(words->name, name))
            return words->help;
    return NULL;
}

const char *gim_directive_help(const gim_cursor *cursor) {
    const gim_spelling *spelling = cursor->spelling;
    const gim_token *name = gim_cursor_name(cursor);
    int at = (int)(name - spelling->tokens);
    int hash = gim_spelling_directive(spelling, at);
    if (hash < 0)
        return NULL;
    if (at == hash + 1)
        return find_help(DIRECTIVES, name->text);
    bool is_topic = at == hash + 3 && gim_spelling_is(spelling, hash + 1, "pragma");
    return is_topic ? find_help(TOPICS, name->text) : NULL;
}

/* As it is written, or NULL. */
static const char *named_file(gim_store *store, const gim_directive *directive) {
    switch (directive->kind) {
    case GIM_DIRECTIVE_CHANNEL:
    case GIM_DIRECTIVE_VERTEX: return gim_directive_quoted(store, directive, NULL);
    case GIM_PRAGMA_SOUND:
    case GIM_PRAGMA_BUFFER:
    case GIM_PRAGMA_CUBEMAP:
    case GIM_PRAGMA_GOLDEN: return directive->pragma.words[0];
    default: return NULL;
    }
}

const char *gim_directive_file(gim_index *index, const gim_cursor *cursor) {
    const gim_source *source = cursor->spelling->source;
    GIM_EACH (gim_directive, directive, cursor->stage->unit->directives) {
        if (directive->at.source != source || cursor->offset < directive->at.offset ||
            cursor->offset > directive->end)
            continue;
        if (directive->named)
            return directive->named->path;
        const char *name = named_file(index->store, directive);
        if (!name)
            return NULL;
        const char *path = gim_path_beside(index->store, source, name);
        bool exists = gim_index_has_file(index, path) || g_file_test(path, G_FILE_TEST_IS_REGULAR);
        return exists ? path : NULL;
    }
    return NULL;
}

static void offer_words(gim_completer *c, const word *words) {
    for (; words->name; words++)
        gim_offer_word(c, words->name, GIM_NAME_KEYWORD, words->help);
}

static void offer_choices(gim_completer *c, const gim_choice *choices) {
    for (; choices && choices->name; choices++)
        gim_offer_word(c, choices->name, GIM_NAME_VALUE, "");
}

/* Offers the subfolders and shaders in a folder, and perhaps the media. */
static void offer_folder(gim_completer *c, const char *folder, bool with_media) {
    g_autoptr(GPtrArray) names = gim_folder_list(folder, NULL);
    if (!names)
        return;
    GIM_EACH_POINTER (char, name, names) {
        if (*name == '.' || !g_utf8_validate(name, -1, NULL))
            continue;
        g_autofree char *path = gim_path_join(folder, name);
        bool is_media = gim_media_kind(name) != GIM_INPUT_NONE;
        if (gim_has_extension(name, GIM_SOURCE_EXTENSIONS) || (with_media && is_media))
            gim_offer_word(c, name, GIM_NAME_FILE, "");
        else if (g_file_test(path, G_FILE_TEST_IS_DIR))
            gim_offer_word(c, name, GIM_NAME_FOLDER, "");
    }
}

static void offer_beside(gim_completer *c, const char *folder, bool with_media) {
    const gim_source *source = c->cursor.spelling->source;
    offer_folder(c, gim_path_beside(c->index->store, source, *folder ? folder : "."), with_media);
}

/* Each of these completes one form of line. `context` is the first group of its pattern. */

static void complete_name(gim_completer *c, const char *context) {
    offer_words(c, DIRECTIVES);
}

static void complete_macro(gim_completer *c, const char *context) {
    gim_offer_macros(c);
}

static void complete_system_include(gim_completer *c, const char *folder) {
    if (!*folder)
        gim_offer_word(c, "gimbal", GIM_NAME_FOLDER, "The library.");
    for (const gim_embedded_file *file = gim_embedded_files; file->name; file++)
        if (gim_equal(folder, "gimbal/") && g_str_has_prefix(file->name, folder))
            gim_offer_word(c, file->name + strlen(folder), GIM_NAME_FILE, "");
    for (char **dir = c->index->project->include_dirs; dir && *dir; dir++) {
        g_autofree char *path = g_build_filename(*dir, folder, NULL);
        offer_folder(c, path, false);
    }
}

static void complete_include(gim_completer *c, const char *folder) {
    offer_beside(c, folder, false);
    complete_system_include(c, folder);
}

static void complete_shader(gim_completer *c, const char *folder) {
    offer_beside(c, folder, false);
}

static void complete_any_file(gim_completer *c, const char *folder) {
    offer_beside(c, folder, true);
}

static void complete_input(gim_completer *c, const char *folder) {
    if (!*folder) {
        gim_offer_word(c, "self", GIM_NAME_VALUE, "This pass's previous frame.");
        offer_choices(c, GIM_CHANNEL_DEVICES);
    }
    offer_beside(c, folder, true);
}

static void complete_setting(gim_completer *c, const char *context) {
    for (const gim_choice *setting = GIM_CHANNEL_SETTINGS; setting->name; setting++)
        gim_offer_word(c, setting->name + strlen("::"), GIM_NAME_KEYWORD, "");
}

static void complete_setting_value(gim_completer *c, const char *name) {
    int setting = gim_choice_find(GIM_CHANNEL_SETTINGS, name, GIM_CHANNEL_SOURCE);
    offer_choices(c, GIM_CHANNEL_CHOICES[setting]);
}

static void complete_pragma(gim_completer *c, const char *context) {
    gim_offer_word(c, "gimbal", GIM_NAME_KEYWORD, "");
}

static void complete_topic(gim_completer *c, const char *context) {
    offer_words(c, TOPICS);
}

static void complete_mesh(gim_completer *c, const char *context) {
    offer_choices(c, GIM_MESH_NAMES);
}

static void complete_option(gim_completer *c, const char *topic) {
    for (size_t i = 0; gim_option_at(i); i++) {
        const gim_option *option = gim_option_at(i);
        bool is_camera = gim_event_spec_of(option->kind)->scope == GIM_SCOPE_CAMERA;
        g_autofree char *name = g_strconcat("--", option->name, NULL);
        if (is_camera || !gim_equal(topic, "camera"))
            gim_offer_word(c, name, GIM_NAME_VALUE, option->help);
    }
}

/* A path in two groups: its folders, and the part of a name after them. */
#define PATH "((?:[^\"'<>]*/)?)([^\"'<>/]*)"
#define PRAGMA "pragma\\s+gimbal\\s+"

/* A pattern matches from after the '#' up to the cursor. Its second group is what has been typed of
 * the word. A form with no function holds code. */
static const struct {
    const char *pattern;
    void (*complete)(gim_completer *c, const char *context);
} FORMS[] = {
    {.pattern = "()(\\w*)", .complete = complete_name},
    {.pattern = "(?:define\\s+\\w+\\W|iUniform\\s).*()()", .complete = NULL},
    {.pattern = "(?:if|ifdef|ifndef|elif|undef)\\b[^/]*?()(\\w*)", .complete = complete_macro},
    {.pattern = "include\\s*<" PATH, .complete = complete_system_include},
    {.pattern = "include\\s*\"" PATH, .complete = complete_include},
    {.pattern = "iChannel\\d+::()(\\w*)", .complete = complete_setting},
    {.pattern = "iChannel\\d+(::\\w+)\\s*[\"'](\\w*)", .complete = complete_setting_value},
    {.pattern = "iChannel\\d+\\s*[\"']file://" PATH, .complete = complete_any_file},
    {.pattern = "iChannel\\d+\\s*[\"']" PATH, .complete = complete_input},
    {.pattern = "iVertex\\s*[\"'](?:file://)?" PATH, .complete = complete_shader},
    {.pattern = "pragma\\s+()(\\w*)", .complete = complete_pragma},
    {.pattern = PRAGMA "()(\\w*)", .complete = complete_topic},
    {.pattern = PRAGMA "mesh\\s+()(\\w*)", .complete = complete_mesh},
    {.pattern = PRAGMA "(?:buffer|cubemap|sound|golden)\\s+\"" PATH, .complete = complete_shader},
    {.pattern = PRAGMA "golden\\s+\"[^\"]*\"\\s+\"" PATH, .complete = complete_any_file},
    {.pattern = PRAGMA "(camera|test|golden)(?:\\s.*)?\\s(-[-a-z]*|)", .complete = complete_option},
};

bool gim_complete_directive(gim_completer *c) {
    const gim_spelling *spelling = c->cursor.spelling;
    int hash = gim_spelling_directive(spelling, c->cursor.before);
    if (hash < 0)
        return false;
    int start = spelling->tokens[hash].offset + 1;
    g_autofree char *line = g_strndup(spelling->source->text + start, c->cursor.offset - start);
    if (strchr(line, '\n'))
        return false;
    for (int i = 0; i < GIM_COUNT(FORMS); i++) {
        g_autofree char *pattern = g_strconcat("^\\s*", FORMS[i].pattern, "$", NULL);
        g_autoptr(GRegex) regex = g_regex_new(pattern, 0, 0, NULL);
        g_autoptr(GMatchInfo) match = NULL;
        if (!g_regex_match(regex, line, 0, &match))
            continue;
        if (!FORMS[i].complete)
            return false;
        g_autofree char *context = g_match_info_fetch(match, 1);
        g_autofree char *typed = g_match_info_fetch(match, 2);
        c->start = c->cursor.offset - (int)strlen(typed);
        FORMS[i].complete(c, context);
        break;
    }
    return true;
}
