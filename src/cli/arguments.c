#include "cli/arguments.h"

#include <popt.h>

#include "base/value.h"
#include "playback/options.h"

#define DRAWING "run render uniforms probe eval test bench"
#define LOADING DRAWING " check bundle"
#define HEADLESS "render uniforms probe eval test bench"

static const struct {
    const char *name;
    char letter;
    const char *form, *commands, *help;
} OPTIONS[] = {
    {"output", 'o', "PATH", "render bundle import", "Where to write"},
    {"from", 0, "EXAMPLE", "new", "Start from this example (template)"},
    {"list", 0, NULL, "new import", "List what there is to choose from"},
    {"frames", 0, "N", "run render uniforms bench", "How many frames"},
    {"duration", 0, "T", "run render uniforms bench", "How many frames, in seconds"},
    {"pass", 0, "NAME", "render uniforms probe", "A buffer or other pass (Image)"},
    {"face", 0, "N", "render probe", "Of a cube pass: 0 to 5 are +X, -X, +Y, -Y, +Z, -Z"},
    {"alpha", 0, NULL, "render", "Keep the shader's alpha"},
    {"depth", 0, "BITS", "render", "8 or 16 bits a channel in PNG (8)"},
    {"quality", 0, "Q", "render", "Of JPEG, 1 to 100 (92)"},
    {"crf", 0, "N", "render", "Of MP4 (18) and WebM (24); lower is better"},
    {"gop", 0, "N", "render", "Frames from one keyframe to the next"},
    {"supersample", 0, "N", "render", "Average N by N samples a pixel"},
    {"motion-blur", 0, "N", "render", "Average N moments a frame"},
    {"shutter", 0, "PART", "render", "Of a frame's time that the blur spans (0.5)"},
    {"cost", 0, NULL, "render", "Draw loop turns a pixel as a heat map"},
    {"resume", 0, NULL, "render", "Skip frames that the same job has written"},
    {"shard", 0, "I/N", "render", "Write only every Nth frame, from the Ith"},
    {"portable", 0, NULL, "check", "Also report what shadertoy.com would reject"},
    {"expect", 0, "NAME=V[,V...]", "uniforms", "Fail unless a uniform has this value"},
    {"pixel", 0, "X,Y", "probe", "From the bottom left"},
    {"nan", 0, NULL, "probe", "Find where NaN, infinity and undefined calls come from"},
    {"filter", 0, "TEXT", "test", "Only tests whose names hold this, or match * and ?"},
    {"cases", 0, "N", "test", "Inputs for each property test (4096)"},
    {"seed", 0, "N", "test", "Of those inputs (1)"},
    {"case", 0, "N", "test", "Only this input"},
    {"update", 0, NULL, "test", "Write golden images that are missing or differ"},
    {"watch", 0, NULL, "test", "Run again after each save"},
    {"tap", 0, NULL, "test", "Print TAP"},
    {"junit", 0, "FILE", "test", "Also write JUnit XML"},
    {"record-events", 0, "FILE", "run", "Write the input as an events file"},
    {"paused", 0, NULL, "run", "Start paused"},
    {"no-overlay", 0, NULL, "run", "Start with the overlay hidden"},
    {"stats", 0, NULL, "run", "Report the frame rate twice a second"},
    {"mute", 0, NULL, "run", "Open no sound device, in or out"},
    {"include", 'I', "DIR", LOADING, "Look here for includes"},
    {"define", 'D', "NAME[=V]", LOADING, "Define a macro"},
    {"pick", 0, "SHADER", LOADING " import", "One of a JSON file's shaders, by id, name or number"},
    {"channel", 0, "[PASS:]N=PATH", LOADING, "Feed a channel from this file"},
    {"media", 0, "DIR", LOADING " import", "Where Shadertoy's stock media is"},
    {"stand-ins", 0, NULL, LOADING, "Accept generated media for what is missing"},
    {"no-optimize", 0, NULL, LOADING, "Skip the speed passes"},
    {"allow-cut-loops", 0, NULL, "run render bench",
     "Accept a picture whose loops the driver cut short"},
    {"device", 0, "N", HEADLESS " info", "As numbered by `gimbal info`"},
    {"timeout", 0, "SECONDS", HEADLESS " run check", "Give up after this long (for each test, 60)"},
    {"json", 0, NULL, LOADING " import info new", "Print JSON"},
    {"help", 'h', NULL, LOADING " import info new", "Show this help"},
};

static GPtrArray *new_list(void) {
    return g_ptr_array_new_null_terminated(4, g_free, true);
}

/* An option's value is its index + 1, for popt to hand back. */
static GArray *make_table(const gim_command *command) {
    GArray *table = g_array_new(true, true, sizeof(struct poptOption));
    for (int i = 0; i < GIM_COUNT(OPTIONS); i++) {
        struct poptOption row = {OPTIONS[i].name,
                                 OPTIONS[i].letter,
                                 OPTIONS[i].form ? POPT_ARG_STRING : POPT_ARG_NONE,
                                 NULL,
                                 (int)table->len + 1,
                                 OPTIONS[i].help,
                                 OPTIONS[i].form};
        if (gim_one_of(command->name, OPTIONS[i].commands))
            g_array_append_val(table, row);
    }
    for (size_t i = 0; gim_option_at(i) && gim_one_of(command->name, DRAWING " bundle"); i++) {
        const gim_option *option = gim_option_at(i);
        struct poptOption row = {
            option->name, 0,           POPT_ARG_STRING, NULL, (int)table->len + 1,
            option->help, option->form};
        g_array_append_val(table, row);
    }
    return table;
}

static void store(gim_arguments *arguments, const char *name, const char *value) {
    GPtrArray *list = g_hash_table_lookup(arguments->values, name);
    if (!list)
        g_hash_table_insert(arguments->values, (char *)name, list = new_list());
    g_ptr_array_add(list, g_strdup(value));
    if (gim_option_find(name)) {
        g_ptr_array_add(arguments->playback, g_strdup(name));
        g_ptr_array_add(arguments->playback, g_strdup(value));
    }
}

/* An expression may start with a minus sign. */
static bool is_negative_expression(const gim_command *command, const char *word) {
    return gim_equal(command->name, "eval") && word[0] == '-' && !strchr("-IDh", word[1]);
}

G_DEFINE_AUTO_CLEANUP_FREE_FUNC(poptContext, poptFreeContext, NULL)

bool gim_arguments_parse(gim_arguments *arguments, const gim_command *command, int argc,
                         const char **argv, bool *helped, gim_error *err) {
    *arguments = (gim_arguments){
        command, new_list(), new_list(),
        g_hash_table_new_full(g_str_hash, g_str_equal, NULL, (GDestroyNotify)g_ptr_array_unref)};
    if (argc > 1 && is_negative_expression(command, argv[1])) {
        g_ptr_array_add(arguments->operands, g_strdup(argv[1]));
        argv++, argc--;
    }
    g_autofree char *program = g_strconcat("gimbal ", command->name, NULL);
    g_autofree char *usage =
        g_strdup_printf("%s [OPTIONS]\n%s.\n", command->operands, command->summary);
    g_autofree const char **words = g_memdup2(argv, sizeof *argv * (argc + 1));
    words[0] = program;
    g_autoptr(GArray) table = make_table(command);
    g_auto(poptContext) context =
        poptGetContext(NULL, argc, words, (struct poptOption *)(void *)table->data, 0);
    poptSetOtherOptionHelp(context, usage);

    for (int found; (found = poptGetNextOpt(context)) != -1;) {
        if (found < 0)
            return gim_fail(err, GIM_CODE_ARGUMENT, "%s: %s; see `%s --help`",
                            poptBadOption(context, 0), poptStrerror(found), program);
        g_autofree char *value = poptGetOptArg(context);
        store(arguments, g_array_index(table, struct poptOption, found - 1).longName,
              value ? value : "");
    }
    for (const char *operand; (operand = poptGetArg(context));)
        g_ptr_array_add(arguments->operands, g_strdup(operand));
    if ((*helped = gim_argument(arguments, "help")))
        poptPrintHelp(context, stdout, 0);
    int count = (int)arguments->operands->len;
    return *helped || (count >= command->least && count <= command->most) ||
           gim_fail(err, GIM_CODE_ARGUMENT, "too %s arguments; usage: %s %s [OPTIONS]",
                    count < command->least ? "few" : "many", program, command->operands);
}

void gim_arguments_clear(gim_arguments *arguments) {
    g_clear_pointer(&arguments->operands, g_ptr_array_unref);
    g_clear_pointer(&arguments->playback, g_ptr_array_unref);
    g_clear_pointer(&arguments->values, g_hash_table_unref);
}

const char *gim_argument(const gim_arguments *arguments, const char *name) {
    const GPtrArray *list = g_hash_table_lookup(arguments->values, name);
    return list ? list->pdata[list->len - 1] : NULL;
}

const char *const *gim_argument_list(const gim_arguments *arguments, const char *name) {
    const GPtrArray *list = g_hash_table_lookup(arguments->values, name);
    return list ? (const char *const *)list->pdata : NULL;
}

static bool blame(const char *name, gim_error *err) {
    g_autofree char *context = g_strconcat("--", name, NULL);
    gim_error_prefix(err, context);
    return false;
}

bool gim_argument_integer(const gim_arguments *arguments, const char *name, int low, int high,
                          int *value, gim_error *err) {
    const char *text = gim_argument(arguments, name);
    return !text || gim_integer_read(text, low, high, value, err) || blame(name, err);
}

bool gim_argument_number(const gim_arguments *arguments, const char *name, double low, double high,
                         double *value, gim_error *err) {
    const char *text = gim_argument(arguments, name);
    return !text || gim_number_read(text, low, high, value, err) || blame(name, err);
}
