#include <uv.h>

#include "cli/commands.h"
#include "compile/portable.h"
#include "inspect/test_program.h"

typedef struct checker checker;

typedef struct {
    uv_work_t request;
    checker *checker;
    const char *path;
    GArray *findings; /* gim_error */
    GPtrArray *notes; /* strings */
    bool done;
} job;

struct checker {
    const gim_arguments *arguments;
    job *jobs;
    guint count, reported;
    json_t *files;
    int status, failed;
};

static bool check_pass(const gim_project *project, const gim_pass *pass, gim_error *err) {
    bool has_tests = pass->kind == GIM_PASS_IMAGE && gim_is_test_file(project->path);
    g_autoptr(gim_test_plan) plan = has_tests ? gim_test_plan_new(project, err) : NULL;
    if (has_tests && !plan)
        return false;
    g_autoptr(gim_test_program) tests =
        plan ? gim_test_program_new(plan, NULL, &GIM_INSTRUMENT_VERDICT) : NULL;
    gim_variant variant = tests ? tests->variant : (gim_variant){0};
    variant.target = gim_target_strictest();
    g_autoptr(gim_assembly) assembly = gim_assemble(pass, &variant, err);
    g_autoptr(gim_translation) translation = assembly ? gim_translate_cached(assembly, err) : NULL;
    return translation;
}

/* Returns how many shaders the file holds. */
static int check_shader(job *j, const gim_shader_desc *shader) {
    g_autoptr(gim_session) session = gim_session_new();
    gim_error error = {0};
    if (!gim_session_load(session, shader, NULL, &error)) {
        g_array_append_val(j->findings, error);
        return session->project->shader_count;
    }
    gim_notes_append(j->notes, session->project->notes);
    GIM_EACH_POINTER (gim_pass, pass, session->project->passes) {
        if (!check_pass(session->project, pass, &error))
            g_array_append_val(j->findings, error);
        else if (gim_argument(j->checker->arguments, "portable"))
            gim_check_portable(pass, j->findings);
    }
    return session->project->shader_count;
}

static void check_file(uv_work_t *request) {
    job *j = request->data;
    gim_shader_desc shader = gim_cli_shader(j->checker->arguments, j->path);
    bool picked = shader.pick;
    int count = check_shader(j, &shader);
    for (int number = 2; !picked && number <= count; number++) {
        g_autofree char *pick = g_strdup_printf("%d", number);
        shader.pick = pick;
        check_shader(j, &shader);
    }
}

static void report(checker *c, job *j) {
    json_t *diagnostics = json_array();
    GIM_EACH_POINTER (char, note, j->notes)
        gim_print_line(stderr, "gimbal: note: %s", note);
    /* Code that passes share would otherwise be reported once for each. */
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    GIM_EACH (gim_error, finding, j->findings) {
        if (!g_hash_table_add(
                seen, g_strdup_printf("%s:%d:%s", finding->path, finding->line, finding->message)))
            continue;
        json_t *diagnostic = gim_error_json(finding, "error");
        if (!finding->line)
            json_object_set_new(diagnostic, "file", gim_json_text(j->path));
        gim_print_diagnostic(diagnostic);
        json_array_append_new(diagnostics, diagnostic);
        c->status = MAX(c->status, gim_exit_status(finding->status));
    }
    c->failed += j->findings->len > 0;
    json_array_append_new(c->files, json_pack("{sosbso}", "file", gim_json_text(j->path), "ok",
                                              !j->findings->len, "diagnostics", diagnostics));
    g_array_unref(j->findings);
    g_ptr_array_unref(j->notes);
}

/* Reports come in the order of the arguments, whichever file finishes first. */
static void file_checked(uv_work_t *request, int status) {
    job *j = request->data;
    checker *c = j->checker;
    j->done = true;
    while (c->reported < c->count && c->jobs[c->reported].done)
        report(c, &c->jobs[c->reported++]);
}

int gim_command_check(const gim_arguments *arguments, gim_error *err) {
    guint count = arguments->operands->len;
    g_autofree job *jobs = g_new0(job, count);
    g_autoptr(json_t) files = json_array();
    g_autofree char *threads = g_strdup_printf("%u", MIN(uv_available_parallelism(), count));
    g_setenv("UV_THREADPOOL_SIZE", threads, false);
    checker c = {arguments, jobs, count, .files = files};
    uv_loop_t loop;
    uv_loop_init(&loop);
    for (guint i = 0; i < count; i++) {
        jobs[i] = (job){.request.data = &jobs[i],
                        .checker = &c,
                        .path = gim_operand(arguments, i),
                        .findings = GIM_ARRAY(gim_error),
                        .notes = g_ptr_array_new_with_free_func(g_free)};
        uv_queue_work(&loop, &jobs[i].request, check_file, file_checked);
    }
    uv_run(&loop, UV_RUN_DEFAULT);
    uv_loop_close(&loop);

    g_autoptr(json_t) document =
        json_pack("{sisisO}", "passed", (int)count - c.failed, "failed", c.failed, "files", files);
    if (gim_argument(arguments, "json"))
        gim_print_document(document);
    return c.status;
}
