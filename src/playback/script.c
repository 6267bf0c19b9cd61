#include "playback/script.h"

#include "base/file.h"
#include "base/value.h"
#include "playback/event_text.h"

/* `words` start at the event's name. */
static bool parse_event(char *const *words, int count, gim_event *event, gim_arena *arena,
                        gim_error *err) {
    const gim_event_spec *action = gim_action_find(words[0]);
    if (action)
        return gim_action_parse(action->option.kind, words + 1, count - 1, event, arena, err);
    if (count != 2)
        return gim_fail(err, GIM_CODE_ARGUMENT, "expected: FRAME %s VALUE", words[0]);
    const gim_event_spec *option = gim_option_find(words[0]);
    if (!option || option->scope == GIM_SCOPE_RUN)
        return gim_fail(err, GIM_CODE_ARGUMENT, "'%s' is not an event", words[0]);
    return gim_option_parse(option->option.kind, words[1], event, arena, err);
}

/* Cuts `text` into words where it stands. Returns how many it stored. */
static int split_words(char *text, char **words, int capacity) {
    static const char BLANKS[] = " \t";
    int count = 0;
    text += strspn(text, BLANKS);
    while (*text && count < capacity) {
        words[count++] = text;
        char *end = text + strcspn(text, BLANKS);
        text = end + strspn(end, BLANKS);
        *end = '\0';
    }
    return count;
}

static bool parse_line(void *self, char *const *words, int count, int number, gim_error *err) {
    gim_script *script = self;
    if (count < 2)
        return gim_fail(err, GIM_CODE_ARGUMENT, "expected a frame number, then an event");
    gim_script_line line = {.line = number};
    if (!gim_integer_read(words[0], 0, GIM_MAX_FRAME, &line.frame, err))
        return false;
    if (!parse_event(words + 1, count - 1, &line.event, script->arena, err))
        return false;
    g_array_append_val(script->lines, line);
    return true;
}

static int compare_frames(const void *a, const void *b) {
    return ((const gim_script_line *)a)->frame - ((const gim_script_line *)b)->frame;
}

gim_script *gim_script_new(const char *path) {
    gim_script *script = g_atomic_rc_box_new0(gim_script);
    script->arena = gim_arena_new();
    script->path = gim_arena_text(script->arena, path);
    script->lines = GIM_ARRAY(gim_script_line);
    return script;
}

bool gim_script_read_lines(const gim_script *script, const char *text, gim_line_reader *read_line,
                           void *self, gim_error *err) {
    for (int number = 1; *text; number++) {
        size_t length = strcspn(text, "\n");
        g_autofree char *line = g_strndup(text, strcspn(text, "#\n"));
        /* This is one more word than any event has, so that too many are noticed. */
        char *words[6];
        int count = split_words(line, words, GIM_COUNT(words));
        if (count && !read_line(self, words, count, number, err)) {
            gim_script_locate(script, number, err);
            return false;
        }
        text += text[length] ? length + 1 : length;
    }
    return true;
}

gim_script *gim_script_parse(const char *path, const char *text, gim_error *err) {
    g_autoptr(gim_script) script = gim_script_new(path);
    if (!gim_script_read_lines(script, text, parse_line, script, err))
        return NULL;
    /* GLib's sort is stable, so the events of one frame keep their order. */
    g_array_sort(script->lines, compare_frames);
    return g_steal_pointer(&script);
}

gim_script *gim_script_read(const char *path, gim_error *err) {
    g_autofree char *text = gim_file_read_text(path, GIM_MAX_DATA_BYTES, err);
    return text ? gim_script_parse(path, text, err) : NULL;
}

gim_script *gim_script_ref(gim_script *script) {
    return script ? g_atomic_rc_box_acquire(script) : NULL;
}

static void clear_script(void *self) {
    gim_script *script = self;
    g_array_unref(script->lines);
    gim_arena_free(script->arena);
}

void gim_script_unref(gim_script *script) {
    if (script)
        g_atomic_rc_box_release_full(script, clear_script);
}

void gim_script_locate(const gim_script *script, int line, gim_error *err) {
    gim_error_set_range(err, &(gim_range){.path = script->path, .line = line, .source_line = ""});
}
