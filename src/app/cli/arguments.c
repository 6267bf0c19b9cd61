#include "cli/arguments.h"

#include "base/extensions.h"
#include "base/file.h"
#include "base/value.h"
#include "cli/options.h"

/* What GOption found for one option. Values are taken as file names, which it leaves as bytes. */
typedef struct {
    gboolean is_set; /* of a flag */
    char **values;
} raw_option;

/* Parsing goes on after a mistake, and the first one is reported. */
typedef struct {
    gim_arguments *arguments;
    GArray *options; /* gim_cli_option */
    raw_option *raw; /* one for each of those */
    bool has_failed;
    gim_error *err;
} parser;

static void record_error(parser *p, const gim_error *error) {
    if (!p->has_failed)
        *p->err = *error;
    p->has_failed = true;
}

static void refuse_word(parser *p, const char *word, const char *reason) {
    gim_error error;
    gim_error_set(&error, GIM_CODE_ARGUMENT, "%s: %s; see `gimbal %s --help`", word, reason,
                  p->arguments->command->name);
    record_error(p, &error);
}

static char *keep(gim_arguments *arguments, const char *text) {
    return g_string_chunk_insert(arguments->strings, text);
}

/* The option that a word starts with, or NULL. `*rest` gets what follows its name or letter. */
static const gim_cli_option *find_option(const parser *p, const char *word, const char **rest) {
    if (word[0] != '-' || !word[1])
        return NULL;
    bool is_long = word[1] == '-';
    *rest = is_long ? word + strcspn(word, "=") : word + 2;
    g_autofree char *name = g_strndup(word + 2, *rest - word - 2);
    GIM_EACH (gim_cli_option, option, p->options)
        if (is_long ? gim_equal(option->name, name) : option->letter == word[1])
            return option;
    return NULL;
}

/* Whether the word after an option whose value is optional is that value. */
static bool is_optional_value(const char *word) {
    return word && word[0] != '-' && !g_file_test(word, G_FILE_TEST_IS_REGULAR);
}

/* GOption does not take a value joined to a letter, as in -DNAME=1, and it ignores a value given to
 * a flag. This copies the words up to any "--" into `prepared` in forms that it handles rightly,
 * and returns those after it. */
static const char *const *prepare_words(parser *p, const char *const *words,
                                        GStrvBuilder *prepared) {
    for (; *words; words++) {
        if (gim_equal(*words, "--"))
            return words + 1;
        const char *rest = "";
        const gim_cli_option *option = find_option(p, *words, &rest);
        if (option && option->is_value_optional && !*rest && !is_optional_value(words[1])) {
            g_strv_builder_add_many(prepared, *words, "", NULL);
        } else if (option && option->form && (*rest || words[1])) {
            g_autofree char *name = g_strconcat("--", option->name, NULL);
            const char *value = *rest == '=' ? rest + 1 : rest;
            if (!*rest) {
                words++;
                value = *words;
            }
            g_strv_builder_add_many(prepared, name, value, NULL);
        } else if (option && option->form) {
            refuse_word(p, *words, "missing argument");
        } else if (option && *rest == '=') {
            refuse_word(p, *words, "option does not take an argument");
        } else {
            g_strv_builder_add(prepared, *words);
        }
    }
    return words;
}

static GOptionContext *create_context(const parser *p) {
    g_autofree GOptionEntry *entries = g_new0(GOptionEntry, p->options->len + 1);
    for (guint i = 0; i < p->options->len; i++) {
        const gim_cli_option *option = &g_array_index(p->options, gim_cli_option, i);
        entries[i] = (GOptionEntry){.long_name = option->name,
                                    .short_name = option->letter,
                                    .arg = G_OPTION_ARG_NONE,
                                    .arg_data = &p->raw[i].is_set};
        if (option->form) {
            entries[i].arg = G_OPTION_ARG_FILENAME_ARRAY;
            entries[i].arg_data = &p->raw[i].values;
        }
    }
    GOptionContext *context = g_option_context_new(NULL);
    g_option_context_set_help_enabled(context, false);
    /* On an error it would forget every option, and --json says how to report that error. */
    g_option_context_set_ignore_unknown_options(context, true);
    g_option_context_add_main_entries(context, entries, NULL);
    return context;
}

static void add_operand(parser *p, const char *word) {
    g_ptr_array_add(p->arguments->operands, keep(p->arguments, word));
}

/* The expression of `eval` comes first, and may start with a minus sign. */
static bool is_negative_expression(const parser *p, const char *word) {
    const char *rest;
    if (p->arguments->command->flag != GIM_COMMAND_EVAL || !word)
        return false;
    return word[0] == '-' && word[1] != '-' && !find_option(p, word, &rest);
}

/* Fills in the operands and the raw options. */
static void split_words(parser *p, const char *const *words) {
    if (is_negative_expression(p, words[0])) {
        add_operand(p, words[0]);
        words++;
    }
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_strv_builder_add(builder, "gimbal");
    const char *const *after_dashes = prepare_words(p, words, builder);
    g_auto(GStrv) remaining = g_strv_builder_end(builder);
    g_autoptr(GOptionContext) context = create_context(p);
    g_autoptr(GError) problem = NULL;
    if (!g_option_context_parse_strv(context, &remaining, &problem))
        refuse_word(p, "the options", problem->message);
    for (char **word = remaining + 1; *word; word++) {
        if ((*word)[0] == '-' && (*word)[1])
            refuse_word(p, *word, "unknown option");
        else
            add_operand(p, *word);
    }
    for (const char *const *word = after_dashes; *word; word++)
        add_operand(p, *word);
}

static bool read_shard(const char *text, gim_shard_argument *shard, gim_error *err) {
    g_auto(GStrv) parts = g_strsplit(text, "/", -1);
    shard->is_given = true;
    if (g_strv_length(parts) != 2 ||
        !gim_integer_read(parts[1], 1, GIM_MAX_FRAME, &shard->count, NULL) ||
        !gim_integer_read(parts[0], 0, shard->count, &shard->number, NULL))
        return gim_fail(err, GIM_CODE_ARGUMENT, "expected I/N with I from 1 to N, got '%s'", text);
    return true;
}

bool gim_pixel_read(const char *text, gim_pixel_argument *pixel, gim_error *err) {
    double xy[2];
    if (!gim_numbers_read(text, xy, 2, 2, err))
        return false;
    *pixel = (gim_pixel_argument){.x = xy[0], .y = xy[1], .text = text};
    return true;
}

/* Stores one value of an option in its field. `text` must live as long as the arguments. */
static bool store(gim_arguments *arguments, const gim_cli_option *option, const char *text,
                  bool is_given, gim_error *err) {
    void *field = G_STRUCT_MEMBER_P(arguments, option->field.offset);
    switch (option->field.type) {
    case GIM_ARGUMENT_FLAG: *(bool *)field = true; return true;
    case GIM_ARGUMENT_STRING: *(const char **)field = text; return true;
    case GIM_ARGUMENT_LIST: g_ptr_array_add(*(GPtrArray **)field, (char *)text); return true;
    case GIM_ARGUMENT_INTEGER: {
        gim_integer_argument *integer = field;
        integer->is_given = is_given;
        return gim_integer_read(text, (int)option->min, (int)option->max, &integer->value, err);
    }
    case GIM_ARGUMENT_NUMBER: {
        gim_number_argument *number = field;
        number->is_given = is_given;
        return gim_number_read(text, option->min, option->max, &number->value, err);
    }
    case GIM_ARGUMENT_SHARD: return read_shard(text, field, err);
    case GIM_ARGUMENT_PIXEL: return gim_pixel_read(text, field, err);
    case GIM_ARGUMENT_PLAYBACK:
        return gim_settings_parse(arguments->settings, option->name, text, err);
    }
    return true;
}

static void read_value(parser *p, const gim_cli_option *option, const char *text, bool is_given) {
    gim_error error;
    if (store(p->arguments, option, keep(p->arguments, text), is_given, &error))
        return;
    /* The library names its own options in its errors. */
    if (option->field.type != GIM_ARGUMENT_PLAYBACK) {
        g_autofree char *name = g_strconcat("--", option->name, NULL);
        gim_error_prefix(&error, name);
    }
    record_error(p, &error);
}

static void read_values(parser *p) {
    for (guint i = 0; i < p->options->len; i++) {
        const gim_cli_option *option = &g_array_index(p->options, gim_cli_option, i);
        g_auto(GStrv) values = g_steal_pointer(&p->raw[i].values);
        if (option->default_value)
            read_value(p, option, option->default_value, false);
        if (p->raw[i].is_set)
            read_value(p, option, "", true);
        for (char **value = values; value && *value; value++)
            read_value(p, option, *value, true);
    }
}

/* The library takes the host as a define. */
static void define_host(gim_arguments *arguments) {
    if (!arguments->host)
        return;
    g_autofree char *define = g_strconcat(GIM_HOST_DEFINE, arguments->host, NULL);
    g_ptr_array_add(arguments->define, keep(arguments, define));
}

static void insert_channel(gim_arguments *arguments, int at, const char *target, const char *path) {
    g_autofree char *assignment = g_strconcat(target, "=", path, NULL);
    g_ptr_array_insert(arguments->channel, at, keep(arguments, assignment));
}

/* The files beside a command's shader, in any order, stand for options. Pictures and videos feed
 * the channels in turn. Any --channel comes after them, and so wins. */
static void assign_operands(gim_arguments *arguments) {
    GPtrArray *operands = arguments->operands;
    int pictures = 0;
    bool has_vertex = false;
    guint at = 0;
    while (arguments->command->takes_media && at < operands->len && operands->len > 1) {
        const char *path = operands->pdata[at];
        if (gim_has_extension(path, GIM_IMAGE_EXTENSIONS " " GIM_VIDEO_EXTENSIONS)) {
            g_autofree char *channel = g_strdup_printf("%d", pictures);
            insert_channel(arguments, pictures, channel, path);
            pictures++;
        } else if (gim_has_extension(path, GIM_VERTEX_EXTENSIONS) && !has_vertex) {
            insert_channel(arguments, pictures, "vertex", path);
            has_vertex = true;
        } else if (gim_has_extension(path, GIM_MODEL_EXTENSIONS) && !arguments->mesh) {
            arguments->mesh = path;
        } else {
            at++;
            continue;
        }
        g_ptr_array_remove_index(operands, at);
    }
}

static bool check_operands(const gim_arguments *arguments, gim_error *err) {
    const gim_command *command = arguments->command;
    int count = (int)arguments->operands->len;
    if (count >= command->min_operands && count <= command->max_operands)
        return true;
    return gim_fail(err, GIM_CODE_ARGUMENT, "too %s arguments; usage: gimbal %s %s [OPTIONS]",
                    count < command->min_operands ? "few" : "many", command->name,
                    command->operands);
}

static bool check_exclusive(const gim_arguments *arguments, gim_error *err) {
    const gim_settings *settings = arguments->settings;
    const char *pair = NULL;
    if (gim_settings_has(settings, GIM_EVENT_FRAME) && gim_settings_has(settings, GIM_EVENT_TIME))
        pair = "--frame or --time";
    else if (arguments->frames.is_given && arguments->duration.is_given)
        pair = "--frames or --duration";
    else if (arguments->json && arguments->tap)
        pair = "--json or --tap";
    else if (gim_settings_has(settings, GIM_EVENT_ORBIT) &&
             gim_settings_has(settings, GIM_EVENT_EYE))
        pair = "--orbit or --eye";
    if (pair)
        return gim_fail(err, GIM_CODE_ARGUMENT, "give %s, not both", pair);
    return true;
}

static GPtrArray *create_list(void) {
    return g_ptr_array_new_null_terminated(1, NULL, true);
}

/* The library takes the model among the channels. */
static bool assign_mesh(gim_arguments *arguments, gim_error *err) {
    if (!arguments->mesh)
        return true;
    if (!gim_has_extension(arguments->mesh, GIM_MODEL_EXTENSIONS))
        return gim_fail(err, GIM_CODE_ARGUMENT, "--mesh: cannot use '%s': " GIM_NOT_A_MODEL,
                        arguments->mesh);
    g_autofree char *assignment = g_strconcat("mesh=", arguments->mesh, NULL);
    g_ptr_array_add(arguments->channel, keep(arguments, assignment));
    return true;
}

bool gim_arguments_parse(gim_arguments *arguments, const gim_command *command,
                         const char *const *words, gim_error *err) {
    *arguments = (gim_arguments){.command = command,
                                 .words = words,
                                 .strings = g_string_chunk_new(256),
                                 .shader_errors = gim_diagnostics_new(),
                                 .operands = create_list(),
                                 .settings = gim_settings_create(),
                                 .include = create_list(),
                                 .define = create_list(),
                                 .channel = create_list(),
                                 .bind = create_list(),
                                 .line = create_list(),
                                 .function = create_list(),
                                 .variable = create_list(),
                                 .expect = create_list()};
    g_autoptr(GArray) options = gim_cli_options(command);
    g_autofree raw_option *raw = g_new0(raw_option, options->len);
    parser p = {.arguments = arguments, .options = options, .raw = raw, .err = err};
    split_words(&p, words);
    bool is_well_formed = !p.has_failed;
    read_values(&p);
    define_host(arguments);
    assign_operands(arguments);
    if (arguments->help)
        return is_well_formed;
    if (p.has_failed || !assign_mesh(arguments, err))
        return false;
    return check_operands(arguments, err) && check_exclusive(arguments, err);
}

void gim_arguments_clear(gim_arguments *arguments) {
    g_clear_pointer(&arguments->operands, g_ptr_array_unref);
    g_clear_pointer(&arguments->include, g_ptr_array_unref);
    g_clear_pointer(&arguments->define, g_ptr_array_unref);
    g_clear_pointer(&arguments->channel, g_ptr_array_unref);
    g_clear_pointer(&arguments->bind, g_ptr_array_unref);
    g_clear_pointer(&arguments->line, g_ptr_array_unref);
    g_clear_pointer(&arguments->function, g_ptr_array_unref);
    g_clear_pointer(&arguments->variable, g_ptr_array_unref);
    g_clear_pointer(&arguments->expect, g_ptr_array_unref);
    g_clear_pointer(&arguments->strings, g_string_chunk_free);
    g_clear_pointer(&arguments->shader_errors, gim_diagnostics_free);
    gim_settings_destroy(&arguments->settings);
}
