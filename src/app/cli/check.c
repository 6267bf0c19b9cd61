#include <uv.h>

#include "cli/commands.h"
#include "cli/documents.h"

/* The work on one file. Only one thread touches it until it is done. */
typedef struct {
    gim_checked_file *file;
    /* Its errors and notes. A line gets each message once, however many passes or shaders share it.
     */
    gim_diagnostics *found;
    bool is_done;
} job;

typedef struct {
    const gim_arguments *arguments;
    job *jobs;
    int count;

    uv_mutex_t lock; /* for what follows, and each job's `is_done` */
    int started, reported;
} checker;

static void add_diagnostic(job *j, gim_diagnostic diagnostic) {
    if (diagnostic.severity == GIM_SEVERITY_ERROR && !diagnostic.range.line)
        diagnostic.range.path = j->file->path;
    gim_diagnostics_add(j->found, &diagnostic);
}

/* Returns how many shaders the file holds. */
static int check_shader(job *j, const gim_shader_desc *desc, bool for_portability) {
    gim_shader *shader = gim_shader_open(NULL, desc, NULL);
    gim_shader_check(shader, NULL);
    if (for_portability)
        gim_shader_check_portability(shader);
    for (size_t i = 0; gim_shader_diagnostic(shader, i); i++)
        add_diagnostic(j, *gim_shader_diagnostic(shader, i));
    int count = gim_shader_files(shader)->shader_count;
    gim_shader_destroy(&shader);
    return count;
}

/* Without --pick, every shader of a JSON file is checked. */
static void check_file(job *j, const gim_arguments *arguments) {
    gim_shader_desc desc = gim_cli_shader(arguments, j->file->path);
    int count = check_shader(j, &desc, arguments->portable);
    if (arguments->pick)
        return;
    for (int number = 2; number <= count; number++) {
        g_autofree char *pick = g_strdup_printf("%d", number);
        desc.pick = pick;
        check_shader(j, &desc, arguments->portable);
    }
}

/* Reports come in the order of the arguments, whichever file finishes first. */
static void report_finished(checker *c) {
    for (; c->reported < c->count && c->jobs[c->reported].is_done; c->reported++) {
        const job *j = &c->jobs[c->reported];
        for (size_t i = 0; gim_diagnostics_at(j->found, i); i++) {
            const gim_diagnostic *diagnostic = gim_diagnostics_at(j->found, i);
            if (diagnostic->severity == GIM_SEVERITY_ERROR)
                g_array_append_vals(j->file->errors, diagnostic, 1);
            else
                gim_print_diagnostic(diagnostic);
        }
        GIM_EACH (gim_diagnostic, error, j->file->errors)
            gim_print_diagnostic(error);
    }
}

/* Takes one file after another, until none is left. */
static void work(void *self) {
    checker *c = self;
    uv_mutex_lock(&c->lock);
    while (c->started < c->count) {
        job *j = &c->jobs[c->started];
        c->started++;
        uv_mutex_unlock(&c->lock);
        check_file(j, c->arguments);
        uv_mutex_lock(&c->lock);
        j->is_done = true;
        report_finished(c);
    }
    uv_mutex_unlock(&c->lock);
}

/* This thread works too, so the files are checked even if no other can be started. */
static void work_on_every_core(checker *c) {
    int wanted = MIN((int)uv_available_parallelism(), c->count) - 1;
    g_autofree uv_thread_t *threads = g_new(uv_thread_t, wanted);
    uv_mutex_init(&c->lock);
    int started = 0;
    while (started < wanted && uv_thread_create(&threads[started], work, c) == 0)
        started++;
    work(c);
    for (int i = 0; i < started; i++)
        uv_thread_join(&threads[i]);
    uv_mutex_destroy(&c->lock);
}

bool gim_command_check(const gim_arguments *arguments, gim_exit_status *status, gim_error *err) {
    int count = (int)arguments->operands->len;
    g_autofree gim_checked_file *files = g_new(gim_checked_file, count);
    g_autofree job *jobs = g_new(job, count);
    for (int i = 0; i < count; i++) {
        files[i] = (gim_checked_file){.path = gim_operand(arguments, i),
                                      .errors = GIM_ARRAY(gim_diagnostic)};
        jobs[i] = (job){.file = &files[i], .found = gim_diagnostics_new()};
    }
    work_on_every_core(&(checker){.arguments = arguments, .jobs = jobs, .count = count});
    if (arguments->json)
        gim_document_check(files, count);

    for (int i = 0; i < count; i++) {
        GIM_EACH (gim_diagnostic, error, files[i].errors)
            gim_cli_raise_status(status, error->code);
        g_array_unref(files[i].errors);
        gim_diagnostics_free(jobs[i].found);
    }
    return true;
}
