#include "exchange/write_back/pragma.h"

#include "base/value.h"
#include "formats/directives.h"
#include "glsl/lexer.h"
#include "playback/event_text.h"

#define PRAGMA "#pragma gimbal camera"

typedef struct {
    int start, end;
} span;

/* The words after "pragma gimbal": an array of `span`. */
static GArray *find_words(gim_writer *writer, const gim_directive *pragma) {
    enum { TOKENS_BEFORE = 2 };
    gim_lexer lexer = {.store = writer->store,
                       .source = pragma->at.source,
                       .offset = gim_token_end(&pragma->at),
                       .started = true,
                       .in_directive = true};
    g_autoptr(GArray) tokens = GIM_ARRAY(gim_token);
    gim_lexer_read_line(&lexer, tokens);
    GArray *words = GIM_ARRAY(span);
    for (guint i = TOKENS_BEFORE; i < tokens->len; i++) {
        const gim_token *token = &g_array_index(tokens, gim_token, i);
        if (token->spaced || !words->len)
            g_array_append_vals(words, &(span){.start = token->offset}, 1);
        g_array_index(words, span, words->len - 1).end = gim_token_end(token);
    }
    return words;
}

static bool read_pragma(gim_writer *writer, const gim_directive *pragma, GArray *options,
                        gim_error *err) {
    g_autoptr(GArray) found = find_words(writer, pragma);
    if ((int)found->len != pragma->pragma.count + 1)
        return gim_fail_at(err, &pragma->at, GIM_CODE_UNSUPPORTED,
                           "a value in its pragma has spaces in it");
    /* The first is the topic. */
    const span *spans = (span *)(void *)found->data + 1;
    for (char *const *words = pragma->pragma.words; *words;) {
        const span *first = spans + (words - pragma->pragma.words);
        g_autofree char *name = NULL;
        const char *value;
        if (!gim_option_split(&words, &name, &value, err))
            return false;
        const span *last = spans + (words - pragma->pragma.words) - 1;
        gim_stated_option option = {.pragma = pragma,
                                    .stated_kind = gim_option_find(name)->option.kind,
                                    .space = first[-1].end,
                                    .name = first->start,
                                    .value = last->start,
                                    .end = last->end};
        const char *text = pragma->at.source->text;
        if (first == last)
            option.value += (int)strcspn(text + first->start, "=") + 1;
        if (!gim_option_parse(option.stated_kind, value, &option.event, writer->store->arena, err))
            return false;
        g_array_append_val(options, option);
    }
    return true;
}

/* The stage whose pragmas give the camera. NULL if there is none, or if several files state it. */
static const gim_unit *find_stating_unit(const gim_project *project) {
    const gim_unit *image = gim_project_image(project)->fragment;
    if (gim_directive_find(image, GIM_PRAGMA_CAMERA))
        return image;
    const gim_unit *found = NULL;
    const gim_source *source = NULL;
    GIM_EACH_POINTER (gim_pass, pass, project->passes) {
        const gim_unit *stages[] = {pass->fragment, pass->vertex};
        for (int i = 0; i < GIM_COUNT(stages) && stages[i]; i++) {
            const gim_directive *pragma = gim_directive_find(stages[i], GIM_PRAGMA_CAMERA);
            if (!pragma)
                continue;
            if (source && pragma->at.source != source)
                return NULL;
            found = stages[i];
            source = pragma->at.source;
        }
    }
    return found;
}

/* The pragmas' options are among the project's, in the same order and near the end. */
static void give_places(GArray *options, const GArray *placed) {
    int next = (int)placed->len - 1;
    for (int i = (int)options->len - 1; i >= 0 && next >= 0; i--) {
        gim_stated_option *option = &g_array_index(options, gim_stated_option, i);
        if (gim_events_equal(&option->event,
                             &g_array_index(placed, gim_stated_option, next).event)) {
            *option = g_array_index(placed, gim_stated_option, next);
            next--;
        }
    }
}

GArray *gim_stated_options_read(gim_writer *writer, gim_error *err) {
    const gim_project *project = writer->shader->project;
    const gim_unit *unit = find_stating_unit(project);
    g_autoptr(GArray) placed = GIM_ARRAY(gim_stated_option);
    for (guint i = 0; unit && i < unit->directives->len; i++) {
        const gim_directive *directive = &g_array_index(unit->directives, gim_directive, i);
        if (directive->kind == GIM_PRAGMA_CAMERA && !read_pragma(writer, directive, placed, err))
            return NULL;
    }
    GArray *options = GIM_ARRAY(gim_stated_option);
    GIM_EACH (gim_event, event, project->camera->events)
        g_array_append_vals(options, &(gim_stated_option){.event = *event}, 1);
    give_places(options, placed);
    return options;
}

static bool is_same_float(const char *a, const char *b) {
    double first, second;
    return gim_numbers_read(a, &first, 1, 1, NULL) && gim_numbers_read(b, &second, 1, 1, NULL) &&
           gim_scalars_equal(GIM_FLOAT, first, second);
}

/* The new value, in which each number that has not changed is spelt as it was. */
static char *respell(const gim_stated_option *option) {
    const char *text = option->pragma->at.source->text;
    g_autofree char *old = g_strndup(text + option->value, option->end - option->value);
    g_autofree char *value = gim_event_value(&option->event);
    g_auto(GStrv) old_numbers = g_strsplit(old, ",", -1);
    g_auto(GStrv) numbers = g_strsplit(value, ",", -1);
    for (int i = 0; numbers[i] && old_numbers[i]; i++) {
        if (!is_same_float(numbers[i], old_numbers[i]))
            continue;
        g_free(numbers[i]);
        numbers[i] = g_strdup(old_numbers[i]);
    }
    return g_strjoinv(",", numbers);
}

static char *spell(const gim_event *event) {
    g_autofree char *value = gim_event_value(event);
    return g_strdup_printf("--%s %s", gim_event_name(event->kind), value);
}

static bool write_change(gim_writer *writer, const gim_stated_option *option, gim_error *err) {
    const gim_source *source = option->pragma->at.source;
    bool starts_plainly = source->text[option->name] == '-';
    bool keeps_name = option->event.kind == option->stated_kind && starts_plainly;
    g_autofree char *text = keeps_name ? respell(option) : spell(&option->event);
    int start = keeps_name ? option->value : option->name;
    return gim_writer_replace(writer, source, start, option->end, text, err);
}

/* Whether nothing would be left of the option's line. `appended` is the pragma that gains some. */
static bool empties_line(const GArray *options, const gim_stated_option *removed,
                         const gim_directive *appended) {
    const gim_directive *pragma = removed->pragma;
    GIM_EACH (gim_stated_option, option, options)
        if (option->pragma == pragma && option->fate != GIM_OPTION_REMOVED)
            return false;
    const char *text = pragma->at.source->text;
    bool has_comment = memchr(text + pragma->at.offset, '/', pragma->end - pragma->at.offset);
    return pragma != appended && text[pragma->end] == '\n' && !has_comment;
}

static bool write_removal(gim_writer *writer, const GArray *options,
                          const gim_stated_option *option, const gim_directive *appended,
                          gim_error *err) {
    const gim_directive *pragma = option->pragma;
    const gim_source *source = pragma->at.source;
    if (empties_line(options, option, appended))
        return gim_writer_replace(writer, source, pragma->at.offset, pragma->end + 1, "", err);
    bool follows_comment = memchr(source->text + option->space, '/', option->name - option->space);
    return gim_writer_replace(writer, source, follows_comment ? option->name : option->space,
                              option->end, "", err);
}

/* The end of the pragma's line, unless a comment may go on from there to the next. */
static int find_line_end(const gim_directive *pragma) {
    const char *rest = pragma->at.source->text + pragma->end;
    g_autofree char *comment = g_strndup(rest, strcspn(rest, "\n"));
    bool may_go_on = strstr(comment, "/*") || g_str_has_suffix(comment, "\\");
    return pragma->end + (may_go_on ? 0 : (int)strlen(comment));
}

/* `words` belong on the last pragma's line, and `lines` after it. */
static bool append_to_pragma(gim_writer *writer, const gim_directive *pragma, const char *words,
                             const char *lines, gim_error *err) {
    const gim_source *source = pragma->at.source;
    int line_end = find_line_end(pragma);
    return gim_writer_replace(writer, source, pragma->end, pragma->end, words, err) &&
           gim_writer_replace(writer, source, line_end, line_end, lines, err);
}

/* The end of the file is outside any comment or condition, and no other line's number changes. */
static bool append_to_file(gim_writer *writer, const char *words, const char *lines,
                           gim_error *err) {
    const gim_source *source = gim_pass_source(gim_project_image(writer->shader->project));
    if (source->wrapped)
        source = source->wrapped;
    g_autoptr(GString) text = g_string_new(g_str_has_suffix(source->text, "\n") ? "" : "\n");
    if (*words)
        g_string_append_printf(text, "\n" PRAGMA "%s", words);
    g_string_append_printf(text, "%s\n", lines);
    int end = (int)strlen(source->text);
    return gim_writer_replace(writer, source, end, end, text->str, err);
}

bool gim_stated_options_write(gim_writer *writer, const GArray *options, gim_error *err) {
    /* Each keyframe gets a line, and so must whatever follows one. */
    g_autoptr(GString) words = g_string_new(NULL);
    g_autoptr(GString) lines = g_string_new(NULL);
    const gim_directive *last = NULL;
    GIM_EACH (gim_stated_option, option, options) {
        if (option->pragma)
            last = option->pragma;
        if (option->fate != GIM_OPTION_ADDED)
            continue;
        g_autofree char *text = spell(&option->event);
        if (option->event.kind == GIM_EVENT_KEYFRAME || lines->len > 0)
            g_string_append_printf(lines, "\n" PRAGMA " %s", text);
        else
            g_string_append_printf(words, " %s", text);
    }
    bool adds = words->len > 0 || lines->len > 0;

    GIM_EACH (gim_stated_option, option, options) {
        if (!option->pragma)
            continue;
        if (option->fate == GIM_OPTION_CHANGED && !write_change(writer, option, err))
            return false;
        if (option->fate == GIM_OPTION_REMOVED &&
            !write_removal(writer, options, option, adds ? last : NULL, err))
            return false;
    }
    if (!adds)
        return true;
    if (last)
        return append_to_pragma(writer, last, words->str, lines->str, err);
    return append_to_file(writer, words->str, lines->str, err);
}
