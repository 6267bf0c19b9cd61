#include "base/os.h"
#include "cli/commands.h"
#include "cli/driver_settings.h"
#include "cli/options.h"
#include "cli/watchdog.h"
#include "error_list.h"

/* clang-format off */
static const gim_command COMMANDS[] = {
    {.name = "run", .flag = GIM_COMMAND_RUN, .run = gim_command_run,
     .operands = "[FILE]", .min_operands = 0, .max_operands = 1, .takes_media = true,
     .summary = "Show a shader in a window, and reload it on each save"},
    {.name = "new", .flag = GIM_COMMAND_NEW, .run = gim_command_new,
     .operands = "PATH", .min_operands = 0, .max_operands = 1,
     .summary = "Write a starter shader, or starter tests"},
    {.name = "render", .flag = GIM_COMMAND_RENDER, .run = gim_command_render,
     .operands = "[FILE] -o OUT", .min_operands = 0, .max_operands = 1, .takes_media = true,
     .summary = "Draw pictures, video or sound, with no display"},
    {.name = "check", .flag = GIM_COMMAND_CHECK, .run = gim_command_check,
     .operands = "FILE...", .min_operands = 1, .max_operands = G_MAXINT,
     .summary = "Compile, with no GL"},
    {.name = "test", .flag = GIM_COMMAND_TEST, .run = gim_command_test,
     .operands = "[PATH...]", .min_operands = 0, .max_operands = G_MAXINT,
     .summary = "Run the *.test.glsl files found there"},
    {.name = "eval", .flag = GIM_COMMAND_EVAL, .run = gim_command_eval,
     .operands = "EXPR [FILE]", .min_operands = 1, .max_operands = 2,
     .summary = "Compute a GLSL expression on the GPU"},
    {.name = "probe", .flag = GIM_COMMAND_PROBE, .run = gim_command_probe,
     .operands = "FILE", .min_operands = 1, .max_operands = 1, .takes_media = true,
     .summary = "Show a pixel's floats and prints, or where a NaN came from"},
    {.name = "trace", .flag = GIM_COMMAND_TRACE, .run = gim_command_trace,
     .operands = "FILE", .min_operands = 1, .max_operands = 1, .takes_media = true,
     .summary = "List what a pixel or a test ran, with the values written"},
    {.name = "uniforms", .flag = GIM_COMMAND_UNIFORMS, .run = gim_command_uniforms,
     .operands = "FILE", .min_operands = 1, .max_operands = 1, .takes_media = true,
     .summary = "Show the values that a shader receives"},
    {.name = "bench", .flag = GIM_COMMAND_BENCH, .run = gim_command_bench,
     .operands = "FILE", .min_operands = 1, .max_operands = 1, .takes_media = true,
     .summary = "Time the compile and each pass"},
    {.name = "import", .flag = GIM_COMMAND_IMPORT, .run = gim_command_import,
     .operands = "FILE.json -o DIR", .min_operands = 1, .max_operands = 1,
     .summary = "Turn Shadertoy JSON into editable files"},
    {.name = "bundle", .flag = GIM_COMMAND_BUNDLE, .run = gim_command_bundle,
     .operands = "FILE -o OUT", .min_operands = 1, .max_operands = 1,
     .summary = "Make a web page, or flatten a shader for shadertoy.com"},
    {.name = "info", .flag = GIM_COMMAND_INFO, .run = gim_command_info,
     .operands = "", .min_operands = 0, .max_operands = 0,
     .summary = "Show the devices, limits and optional parts"},
    {.name = "lsp", .flag = GIM_COMMAND_LSP, .run = gim_command_lsp,
     .operands = "", .min_operands = 0, .max_operands = 0,
     .summary = "Serve an editor, as a language server"},
    {.name = "dap", .flag = GIM_COMMAND_DAP, .run = gim_command_dap,
     .operands = "", .min_operands = 0, .max_operands = 0,
     .summary = "Serve an editor, as a debug adapter"},
};
/* clang-format on */

static void print_usage(void) {
    puts("gimbal hosts Shadertoy-style GLSL shaders, live in a window or headless.\n\n"
         "Usage: gimbal COMMAND [OPTIONS]\n"
         "       gimbal FILE              the same as `gimbal run FILE`\n");
    for (int i = 0; i < GIM_COUNT(COMMANDS); i++)
        printf("  %-9s%-18s%s\n", COMMANDS[i].name, COMMANDS[i].operands, COMMANDS[i].summary);
    puts("\n`gimbal COMMAND --help` lists a command's options.");
}

static const gim_command *find_command(const char *name) {
    for (int i = 0; i < GIM_COUNT(COMMANDS); i++)
        if (gim_equal(COMMANDS[i].name, name))
            return &COMMANDS[i];
    return NULL;
}

/* With no command's name, the words are those of `run`. */
static bool parse(gim_arguments *arguments, const char *const *words, gim_error *err) {
    const char *first = words[0];
    const gim_command *command = first ? find_command(first) : NULL;
    if (command)
        return gim_arguments_parse(arguments, command, words + 1, err);
    if (first && !strpbrk(first, "./-" G_DIR_SEPARATOR_S) &&
        !g_file_test(first, G_FILE_TEST_EXISTS))
        return gim_fail(err, GIM_CODE_ARGUMENT,
                        "'%s' is neither a command nor a file; see `gimbal --help`", first);
    return gim_arguments_parse(arguments, find_command("run"), words, err);
}

static bool run_command(const gim_arguments *arguments, gim_exit_status *status, gim_error *err) {
    if (arguments->help) {
        gim_print_help(arguments->command);
        return true;
    }
    gim_driver_set_environment();
    if (!gim_watchdog_start(arguments->json, err))
        return false;
    gim_watchdog_arm(arguments->timeout.value, NULL, NULL);
    bool finished = arguments->command->run(arguments, status, err);
    gim_watchdog_arm(0, NULL, NULL);
    return finished;
}

/* A reader that has seen enough and closed its pipe, as `head` does, is no failure. */
static bool flush_output(gim_error *err) {
    bool failed = fflush(stdout) != 0 || ferror(stdout);
    if (failed && !gim_os_reader_has_gone())
        return gim_fail(err, GIM_CODE_CANNOT_WRITE, "cannot write to standard output");
    return true;
}

static gim_exit_status report_failure(const gim_arguments *arguments, const gim_error *error) {
    g_autoptr(gim_diagnostics) errors = gim_errors_of_failure(error, arguments->shader_errors);
    gim_print_errors(errors, arguments->json);
    return gim_exit_status_of(error->code);
}

int main(int argc, char **argv) {
    gim_os_prepare_process();
    const char *only_word = argc == 2 ? argv[1] : "";
    if (gim_one_of(only_word, "--help -h help")) {
        print_usage();
        return GIM_EXIT_SUCCESS;
    }
    if (gim_one_of(only_word, "--version -V")) {
        printf("gimbal %s\n", gim_version());
        return GIM_EXIT_SUCCESS;
    }

    g_auto(gim_arguments) arguments = {0};
    gim_error error = {0};
    if (!parse(&arguments, (const char *const *)argv + MIN(argc, 1), &error)) {
        if (arguments.junit)
            gim_test_report_usage_error(&arguments, &error);
        return report_failure(&arguments, &error);
    }
    gim_exit_status status = GIM_EXIT_SUCCESS;
    if (!run_command(&arguments, &status, &error) || !flush_output(&error))
        return report_failure(&arguments, &error);
    return status;
}
