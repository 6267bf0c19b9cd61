#include "playback/events.h"

#include "base/value.h"
#include "playback/camera.h"

#define VERBS "move press release wheel keydown keyup go spin"
#define BUTTONS "left right middle"

static const struct {
    const char *names;
    int first_code;
} KEY_RUNS[] = {
    {"backspace tab", 8},
    {"enter", 13},
    {"shift ctrl alt", 16},
    {"escape", 27},
    {"space pageup pagedown end home left up right down", 32},
    {"insert delete", 45},
    {"0 1 2 3 4 5 6 7 8 9", '0'},
    {"a b c d e f g h i j k l m n o p q r s t u v w x y z", 'A'},
    {"f1 f2 f3 f4 f5 f6 f7 f8 f9 f10 f11 f12", 112},
};

static bool read_key(const char *name, int *code, gim_error *err) {
    for (int i = 0; i < GIM_COUNT(KEY_RUNS); i++)
        if (gim_choice_read(name, KEY_RUNS[i].names, code, NULL)) {
            *code += KEY_RUNS[i].first_code;
            return true;
        }
    return gim_integer_read(name, 0, GIM_KEYS - 1, code, NULL) ||
           gim_fail(err, GIM_CODE_ARGUMENT, "'%s' is neither a key's name nor a code below 256",
                    name);
}

static bool read_coordinate(const char *text, double *number, gim_error *err) {
    return gim_number_read(text, -1e9, 1e9, number, err);
}

static bool read_arguments(gim_event *event, char **words, int count, gim_error *err) {
    static const struct {
        int least, most;
        const char *form;
    } FORMS[] = {{2, 2, "X Y"},   {2, 3, "X Y [BUTTON]"}, {0, 1, "[BUTTON]"},
                 {1, 1, "STEPS"}, {1, 1, "KEY"},          {1, 1, "KEY"},
                 {1, 1, "VIEW"},  {1, 1, "RATE"},         {1, 1, "VALUE"}};
    if (count < FORMS[event->kind].least || count > FORMS[event->kind].most)
        return gim_fail(err, GIM_CODE_ARGUMENT, "expected: FRAME %s %s", words[-1],
                        FORMS[event->kind].form);
    switch (event->kind) {
    case GIM_EVENT_MOVE:
    case GIM_EVENT_PRESS:
        return read_coordinate(words[0], &event->x, err) &&
               read_coordinate(words[1], &event->y, err) &&
               (count < 3 || gim_choice_read(words[2], BUTTONS, &event->code, err));
    case GIM_EVENT_RELEASE: return !count || gim_choice_read(words[0], BUTTONS, &event->code, err);
    case GIM_EVENT_WHEEL:
    case GIM_EVENT_SPIN: return read_coordinate(words[0], &event->x, err);
    case GIM_EVENT_KEY_DOWN:
    case GIM_EVENT_KEY_UP: return read_key(words[0], &event->code, err);
    case GIM_EVENT_GO: return gim_choice_read(words[0], GIM_VIEW_NAMES, &event->code, err);
    default: return true;
    }
}

static bool read_line(gim_script *script, char *line, gim_event *event, gim_error *err) {
    char *words[6] = {0}, *rest = NULL;
    int count = 0, verb;
    line[strcspn(line, "#")] = '\0';
    for (char *word = strtok_r(line, " \t", &rest); word && count < GIM_COUNT(words);
         word = strtok_r(NULL, " \t", &rest))
        words[count++] = word;
    if (!count)
        return true;
    if (count < 2)
        return gim_fail(err, GIM_CODE_ARGUMENT, "expected a frame number, then an event");
    event->kind =
        gim_choice_read(words[1], VERBS, &verb, NULL) ? (gim_event_kind)verb : GIM_EVENT_OPTION;
    if (!gim_integer_read(words[0], 0, GIM_MAX_FRAME, &event->frame, err) ||
        !read_arguments(event, words + 2, count - 2, err))
        return false;
    if (event->kind == GIM_EVENT_OPTION) {
        event->option = g_string_chunk_insert_const(script->strings, words[1]);
        event->value = g_string_chunk_insert(script->strings, words[2]);
    }
    g_array_append_val(script->events, *event);
    return true;
}

static int compare_frames(const void *a, const void *b) {
    return ((const gim_event *)a)->frame - ((const gim_event *)b)->frame;
}

gim_script *gim_script_parse(const char *path, const char *text, gim_error *err) {
    g_autoptr(gim_script) script = g_new0(gim_script, 1);
    *script = (gim_script){g_strdup(path), GIM_ARRAY(gim_event), g_string_chunk_new(1024)};
    for (int number = 1; *text; number++) {
        size_t length = strcspn(text, "\n");
        g_autofree char *line = g_strndup(text, length);
        gim_event event = {.line = number};
        if (!read_line(script, line, &event, err)) {
            gim_script_blame(script, &event, err);
            return NULL;
        }
        text += length + (text[length] != '\0');
    }
    g_array_sort(script->events, compare_frames);
    return g_steal_pointer(&script);
}

void gim_script_free(gim_script *script) {
    if (!script)
        return;
    g_string_chunk_free(script->strings);
    g_array_unref(script->events);
    g_free(script->path);
    g_free(script);
}

bool gim_script_blame(const gim_script *script, const gim_event *event, gim_error *err) {
    if (err) {
        gim_copy_text(err->path, sizeof err->path, script->path);
        err->line = event->line;
    }
    return false;
}

static void append_word(GString *text, const char *words, int index) {
    g_auto(GStrv) list = g_strsplit(words, " ", -1);
    g_string_append_printf(text, " %s", list[index]);
}

static void append_number(GString *text, double number) {
    char buffer[G_ASCII_DTOSTR_BUF_SIZE];
    g_string_append_printf(text, " %s", g_ascii_dtostr(buffer, sizeof buffer, number));
}

void gim_event_write(const gim_event *event, GString *text) {
    gim_event_kind kind = event->kind;
    g_string_append_printf(text, "%d", event->frame);
    if (kind == GIM_EVENT_OPTION)
        g_string_append_printf(text, " %s %s", event->option, event->value);
    else
        append_word(text, VERBS, (int)kind);
    if (kind <= GIM_EVENT_PRESS || kind == GIM_EVENT_WHEEL || kind == GIM_EVENT_SPIN)
        append_number(text, event->x);
    if (kind <= GIM_EVENT_PRESS)
        append_number(text, event->y);
    if (kind == GIM_EVENT_PRESS || kind == GIM_EVENT_RELEASE || kind == GIM_EVENT_GO)
        append_word(text, kind == GIM_EVENT_GO ? GIM_VIEW_NAMES : BUTTONS, event->code);
    /* Two digits at least, since one would name a digit's key. */
    if (kind == GIM_EVENT_KEY_DOWN || kind == GIM_EVENT_KEY_UP)
        g_string_append_printf(text, " %02d", event->code);
    g_string_append_c(text, '\n');
}
