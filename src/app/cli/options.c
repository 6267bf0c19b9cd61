#include "cli/options.h"

#include <stdio.h>

enum {
    TRACING = GIM_COMMAND_TRACE | GIM_COMMAND_LAUNCH,
    HEADLESS = GIM_COMMAND_RENDER | GIM_COMMAND_UNIFORMS | GIM_COMMAND_PROBE | GIM_COMMAND_EVAL |
               GIM_COMMAND_TEST | GIM_COMMAND_BENCH | TRACING,
    PLAYING = HEADLESS | GIM_COMMAND_RUN | GIM_COMMAND_BUNDLE,
    LOADING = PLAYING | GIM_COMMAND_CHECK,
    EVERY_COMMAND = LOADING | GIM_COMMAND_IMPORT | GIM_COMMAND_INFO | GIM_COMMAND_NEW,
};

/* clang-format off */

/* Each of these names a field of gim_arguments, and compiles only if the field has that type. */
#define FIELD(kind, c_type, member) \
    {.type = (kind), \
     .offset = _Generic((gim_arguments){0}.member, c_type: offsetof(gim_arguments, member))}
#define FLAG(member) FIELD(GIM_ARGUMENT_FLAG, bool, member)
#define STRING(member) FIELD(GIM_ARGUMENT_STRING, const char *, member)
#define LIST(member) FIELD(GIM_ARGUMENT_LIST, GPtrArray *, member)
#define INTEGER(member) FIELD(GIM_ARGUMENT_INTEGER, gim_integer_argument, member)
#define NUMBER(member) FIELD(GIM_ARGUMENT_NUMBER, gim_number_argument, member)
#define SHARD(member) FIELD(GIM_ARGUMENT_SHARD, gim_shard_argument, member)
#define PIXEL(member) FIELD(GIM_ARGUMENT_PIXEL, gim_pixel_argument, member)

static const gim_cli_option OPTIONS[] = {
    {.name = "output", .letter = 'o', .form = "PATH", .field = STRING(output),
     .commands = GIM_COMMAND_RENDER | GIM_COMMAND_BUNDLE | GIM_COMMAND_IMPORT,
     .help = "Where to write"},
    {.name = "from", .form = "EXAMPLE", .field = STRING(from), .commands = GIM_COMMAND_NEW,
     .help = "Start from this example (default: template, or test for a *.test.glsl)"},
    {.name = "list", .field = FLAG(list), .commands = GIM_COMMAND_NEW | GIM_COMMAND_IMPORT,
     .help = "List what there is to choose from"},
    {.name = "frames", .form = "N", .field = INTEGER(frames), .min = 1, .max = GIM_MAX_FRAME,
     .commands = GIM_COMMAND_RUN | GIM_COMMAND_RENDER | GIM_COMMAND_UNIFORMS | GIM_COMMAND_BENCH,
     .help = "How many frames"},
    {.name = "duration", .form = "T", .field = NUMBER(duration), .min = 1e-9, .max = 1e12,
     .commands = GIM_COMMAND_RUN | GIM_COMMAND_RENDER | GIM_COMMAND_UNIFORMS | GIM_COMMAND_BENCH,
     .help = "How many frames, in seconds"},
    {.name = "show", .form = "[PATH:]LINE:EXPR", .field = STRING(show),
     .commands = GIM_COMMAND_RUN | GIM_COMMAND_RENDER | GIM_COMMAND_PROBE,
     .help = "Draw an expression, as it was just before that line first ran"},
    {.name = "pass", .form = "NAME", .field = STRING(pass),
     .commands = GIM_COMMAND_RENDER | GIM_COMMAND_UNIFORMS | GIM_COMMAND_PROBE | TRACING,
     .help = "A buffer or other pass (Image)"},
    {.name = "face", .form = "N", .field = INTEGER(face), .min = 0, .max = 5,
     .commands = GIM_COMMAND_RENDER | GIM_COMMAND_PROBE | TRACING,
     .help = "Of a cube pass: 0 to 5 are +X, -X, +Y, -Y, +Z, -Z"},
    {.name = "alpha", .field = FLAG(alpha), .commands = GIM_COMMAND_RENDER,
     .help = "Keep the shader's alpha"},
    {.name = "depth", .form = "BITS", .field = INTEGER(depth), .min = 8, .max = 16,
     .default_value = "8", .commands = GIM_COMMAND_RENDER, .help = "8 or 16 bits a channel in PNG"},
    {.name = "quality", .form = "Q", .field = INTEGER(quality), .min = 1, .max = GIM_MAX_QUALITY,
     .default_value = "92", .commands = GIM_COMMAND_RENDER, .help = "Of JPEG, 1 to 100"},
    {.name = "crf", .form = "N", .field = INTEGER(crf), .min = 0, .max = GIM_MAX_CRF,
     .commands = GIM_COMMAND_RENDER, .help = "Of MP4 (18) and WebM (24); lower is better"},
    {.name = "gop", .form = "N", .field = INTEGER(gop), .min = 1, .max = GIM_MAX_KEYFRAME_INTERVAL,
     .commands = GIM_COMMAND_RENDER, .help = "Frames from one keyframe to the next"},
    {.name = "supersample", .form = "N", .field = INTEGER(supersample), .min = 1,
     .max = GIM_MAX_SUPERSAMPLE, .commands = GIM_COMMAND_RENDER | GIM_COMMAND_RUN,
     .help = "Average N by N samples a pixel (1; 3 for a window's stills)"},
    {.name = "motion-blur", .form = "N", .field = INTEGER(motion_blur), .min = 1,
     .max = GIM_MAX_MOTION_BLUR, .commands = GIM_COMMAND_RENDER,
     .help = "Average N moments a frame"},
    {.name = "shutter", .form = "PART", .field = NUMBER(shutter), .min = 0, .max = 1,
     .default_value = "0.5", .commands = GIM_COMMAND_RENDER,
     .help = "Of a frame's time that the blur spans"},
    {.name = "cost", .field = FLAG(cost), .commands = GIM_COMMAND_RENDER,
     .help = "Draw loop turns a pixel as a heat map, and list the lines that run most"},
    {.name = "resume", .field = FLAG(resume), .commands = GIM_COMMAND_RENDER,
     .help = "Skip frames that the same job has written"},
    {.name = "shard", .form = "I/N", .field = SHARD(shard), .commands = GIM_COMMAND_RENDER,
     .help = "Write only every Nth frame, from the Ith"},
    {.name = "portable", .field = FLAG(portable), .commands = GIM_COMMAND_CHECK,
     .help = "Also report what shadertoy.com would reject"},
    {.name = "expect", .form = "NAME=V[,V...]", .field = LIST(expect),
     .commands = GIM_COMMAND_UNIFORMS, .help = "Fail unless a uniform has this value"},
    {.name = "pixel", .form = "X,Y", .field = PIXEL(pixel), .commands = GIM_COMMAND_PROBE | TRACING,
     .help = "From the bottom left"},
    {.name = "line", .form = "[PATH:]N", .field = LIST(line), .commands = GIM_COMMAND_TRACE,
     .help = "Only the steps of this line"},
    {.name = "function", .form = "NAME", .field = LIST(function), .commands = GIM_COMMAND_TRACE,
     .help = "Only the steps of this function"},
    {.name = "variable", .form = "NAME", .field = LIST(variable), .commands = GIM_COMMAND_TRACE,
     .help = "Only what is written to this variable"},
    {.name = "flat", .field = FLAG(flat), .commands = GIM_COMMAND_TRACE,
     .help = "List the steps of loops too, in place of tables"},
    {.name = "library", .field = FLAG(library), .commands = GIM_COMMAND_TRACE,
     .help = "Also list the steps inside gimbal's library"},
    {.name = "nan", .field = FLAG(nan), .commands = GIM_COMMAND_PROBE,
     .help = "Find where NaN, infinity and undefined calls come from"},
    {.name = "check", .field = FLAG(check), .commands = GIM_COMMAND_INFO,
     .help = "Test the device, and print a report for a bug report"},
    {.name = "filter", .form = "TEXT", .field = STRING(filter), .commands = GIM_COMMAND_TEST | TRACING,
     .help = "Only tests whose names hold this, or match * and ?"},
    {.name = "cases", .form = "N", .field = INTEGER(cases), .min = 1, .max = GIM_MAX_CASES,
     .default_value = "4096", .commands = GIM_COMMAND_TEST | TRACING,
     .help = "Inputs for each property test"},
    {.name = "seed", .form = "N", .field = INTEGER(seed), .min = 0, .max = G_MAXINT,
     .default_value = "1", .commands = GIM_COMMAND_TEST | TRACING, .help = "Of those inputs"},
    {.name = "case", .form = "N", .field = INTEGER(only_case), .min = 0, .max = GIM_MAX_CASES,
     .commands = GIM_COMMAND_TEST | TRACING, .help = "Only this input"},
    {.name = "update", .field = FLAG(update), .commands = GIM_COMMAND_TEST,
     .help = "Write golden images that are missing or differ"},
    {.name = "watch", .field = FLAG(watch), .commands = GIM_COMMAND_TEST,
     .help = "Run again after each save"},
    {.name = "tap", .field = FLAG(tap), .commands = GIM_COMMAND_TEST | GIM_COMMAND_INFO,
     .help = "Print TAP"},
    {.name = "junit", .form = "FILE", .field = STRING(junit), .commands = GIM_COMMAND_TEST,
     .help = "Also write JUnit XML"},
    {.name = "coverage", .form = "FILE", .field = STRING(coverage), .commands = GIM_COMMAND_TEST,
     .help = "Also write how often each line ran, as lcov"},
    {.name = "jobs", .letter = 'j', .form = "N", .field = INTEGER(jobs), .min = 1, .max = 256,
     .commands = GIM_COMMAND_TEST, .help = "Files to run at once (one a core, up to 8)"},
    {.name = "worker", .field = FLAG(worker), .commands = GIM_COMMAND_TEST,
     .help = "Run files for another `gimbal test`; not for direct use"},
    {.name = "record-events", .form = "FILE", .field = STRING(record_events),
     .commands = GIM_COMMAND_RUN, .help = "Write the input as an events file"},
    {.name = "osc", .form = "[HOST:]PORT", .field = STRING(osc), .commands = GIM_COMMAND_RUN,
     .help = "Set parameters from OSC; HOST is 127.0.0.1 unless given"},
    {.name = "midi", .form = "[DEVICE]", .field = STRING(midi), .is_value_optional = true,
     .commands = GIM_COMMAND_RUN, .help = "Set parameters from this MIDI device, or from all"},
    {.name = "bind", .form = "CONTROL=NAME", .field = LIST(bind), .commands = GIM_COMMAND_RUN,
     .help = "Have a knob, such as ch1/cc74 or /fader1, set a parameter"},
    {.name = "paused", .field = FLAG(paused), .commands = GIM_COMMAND_RUN, .help = "Start paused"},
    {.name = "no-overlay", .field = FLAG(no_overlay), .commands = GIM_COMMAND_RUN,
     .help = "Start with the overlay hidden"},
    {.name = "stats", .field = FLAG(stats), .commands = GIM_COMMAND_RUN,
     .help = "Report the frame rate twice a second"},
    {.name = "mute", .field = FLAG(mute), .commands = GIM_COMMAND_RUN | GIM_COMMAND_BUNDLE,
     .help = "Open no sound device, in or out; leave the sound out of a web page"},
    {.name = "unsaved", .field = FLAG(unsaved), .commands = GIM_COMMAND_RUN,
     .help = "Take an editor's unsaved text from standard input"},
    {.name = "stdio", .field = FLAG(stdio), .commands = GIM_COMMAND_LSP,
     .help = "Use standard input and output, as it does anyway"},
    {.name = "include", .letter = 'I', .form = "DIR", .field = LIST(include),
     .commands = LOADING | GIM_COMMAND_LSP, .help = "Look here for includes"},
    {.name = "define", .letter = 'D', .form = "NAME[=V]", .field = LIST(define),
     .commands = LOADING | GIM_COMMAND_LSP, .help = "Define a macro"},
    {.name = "host", .form = "NAME", .field = STRING(host),
     .commands = LOADING | GIM_COMMAND_LSP,
     .help = "The host that the file was written for, if it cannot be told"},
    {.name = "pick", .form = "SHADER", .field = STRING(pick),
     .commands = LOADING | GIM_COMMAND_IMPORT,
     .help = "One of a JSON file's shaders, by id, name or number"},
    {.name = "channel", .form = "[PASS:]N=PATH", .field = LIST(channel), .commands = LOADING,
     .help = "Feed a channel from this file; or give SAMPLER=PATH"},
    {.name = "mesh", .form = "FILE", .field = STRING(mesh), .commands = LOADING,
     .help = "Draw this model: OBJ, glTF, GLB, PLY or STL"},
    {.name = "media", .form = "DIR", .field = STRING(media),
     .commands = LOADING | GIM_COMMAND_IMPORT, .help = "Where Shadertoy's stock media is"},
    {.name = "stand-ins", .field = FLAG(stand_ins), .commands = LOADING,
     .help = "Accept generated media for what is missing"},
    {.name = "no-optimize", .field = FLAG(no_optimize), .commands = LOADING,
     .help = "Skip the speed passes"},
    {.name = "allow-cut-loops", .field = FLAG(allow_cut_loops),
     .commands = GIM_COMMAND_RUN | GIM_COMMAND_RENDER | GIM_COMMAND_BENCH,
     .help = "Accept a picture whose loops were cut short"},
    {.name = "max-iterations", .form = "N", .field = INTEGER(max_iterations), .min = 1, .max = INT_MAX,
     .commands = HEADLESS | GIM_COMMAND_RUN,
     .help = "A pixel's loops count as endless after this many turns (1000000)"},
    {.name = "device", .form = "N", .field = INTEGER(device), .min = 0, .max = 1000,
     .commands = HEADLESS | GIM_COMMAND_INFO, .help = "As numbered by `gimbal info`"},
    {.name = "timeout", .form = "SECONDS", .field = NUMBER(timeout), .min = 0, .max = 1e9,
     .commands = HEADLESS | GIM_COMMAND_RUN | GIM_COMMAND_CHECK,
     .help = "Give up after this long (for each test, 60)"},
    {.name = "json", .field = FLAG(json), .commands = EVERY_COMMAND & ~GIM_COMMAND_LAUNCH,
     .help = "Print JSON"},
    {.name = "help", .letter = 'h', .field = FLAG(help),
     .commands = (EVERY_COMMAND & ~GIM_COMMAND_LAUNCH) | GIM_COMMAND_LSP | GIM_COMMAND_DAP,
     .help = "Show this help"},
};
/* clang-format on */

GArray *gim_cli_options(const gim_command *command) {
    GArray *options = GIM_ARRAY(gim_cli_option);
    for (int i = 0; i < GIM_COUNT(OPTIONS); i++)
        if (OPTIONS[i].commands & command->flag)
            g_array_append_vals(options, &OPTIONS[i], 1);
    if (!(command->flag & PLAYING))
        return options;
    for (size_t i = 0; gim_option_at(i); i++) {
        const gim_option *playback = gim_option_at(i);
        gim_cli_option option = {.name = playback->name,
                                 .form = playback->form,
                                 .help = playback->help,
                                 .field.type = GIM_ARGUMENT_PLAYBACK,
                                 .commands = PLAYING};
        g_array_append_val(options, option);
    }
    return options;
}

/* "  -o, --output=PATH" */
static char *spell(const gim_cli_option *option) {
    GString *text = g_string_new("      ");
    if (option->letter)
        g_string_printf(text, "  -%c, ", option->letter);
    g_string_append_printf(text, "--%s", option->name);
    if (option->form)
        g_string_append_printf(text, "=%s", option->form);
    return g_string_free(text, false);
}

/* The cursor is at column `indent`, where each further line starts too. */
static void print_wrapped(const char *text, int indent) {
    enum { LINE_WIDTH = 78 };
    g_auto(GStrv) words = g_strsplit(text, " ", -1);
    int column = indent + printf("%s", words[0]);
    for (char **word = words + 1; *word; word++) {
        if (column + 1 + (int)strlen(*word) <= LINE_WIDTH) {
            column += printf(" %s", *word);
        } else {
            putchar('\n');
            column = printf("%*s%s", indent, "", *word);
        }
    }
    putchar('\n');
}

void gim_print_help(const gim_command *command) {
    enum { GAP = 5 };
    g_autoptr(GArray) options = gim_cli_options(command);
    int indent = 0;
    GIM_EACH (gim_cli_option, option, options) {
        g_autofree char *spelling = spell(option);
        indent = MAX(indent, (int)strlen(spelling) + GAP);
    }
    printf("Usage: gimbal %s %s [OPTIONS]\n%s.\n\n", command->name, command->operands,
           command->summary);
    GIM_EACH (gim_cli_option, option, options) {
        g_autofree char *spelling = spell(option);
        g_autoptr(GString) help = g_string_new(option->help);
        if (option->default_value)
            g_string_append_printf(help, " (%s)", option->default_value);
        printf("%-*s", indent, spelling);
        print_wrapped(help->str, indent);
    }
}
