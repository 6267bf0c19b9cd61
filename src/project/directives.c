#include "project/directives.h"

#include "base/value.h"

enum { MAX_NOTES = 100 };

bool gim_directive_blame(const gim_directive *directive, gim_error *err) {
    if (err && !err->line) {
        if (err->status == GIM_ERR_USAGE) {
            err->status = GIM_ERR_SHADER;
            err->code = GIM_CODE_DIRECTIVE;
        }
        gim_error_locate(err, &directive->at);
    }
    return false;
}

char **gim_pragma_read(const gim_directive *directive, int *topic, gim_error *err) {
    g_auto(GStrv) words = NULL;
    if (!g_shell_parse_argv(directive->argument, NULL, &words, NULL))
        return gim_fail_null(err, GIM_CODE_DIRECTIVE,
                             "#pragma gimbal is empty or has an unclosed quote");
    if (!gim_choice_read(words[0], "sound buffer cubemap mesh camera test golden", topic, err))
        return NULL;
    return g_steal_pointer(&words);
}

static bool has_line(const gim_unit *unit, const gim_directive *wanted) {
    GIM_EACH (gim_directive, directive, unit->directives)
        if (gim_equal(directive->name, wanted->name) &&
            gim_equal(directive->argument, wanted->argument))
            return true;
    return false;
}

void gim_directive_note(gim_project *project, const gim_directive *directive, const char *format,
                        ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *reason = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    const char *note = gim_store_printf(project->store, "%s:%d: %s", directive->at.source->path,
                                        gim_token_line(&directive->at), reason);
    if (project->notes->len < MAX_NOTES && !g_ptr_array_find(project->notes, note, NULL))
        g_ptr_array_add(project->notes, (char *)note);
}

void gim_note_connections(gim_project *project, const gim_unit *unit, const gim_unit *honoured,
                          const char *place) {
    GIM_EACH (gim_directive, directive, unit->directives) {
        const char *name = directive->name;
        if (honoured && has_line(honoured, directive))
            continue;
        if (g_str_has_prefix(name, "iChannel") || gim_one_of(name, "iKeyboard iVertex"))
            gim_directive_note(project, directive, "#%s has no effect in %s", name, place);
        if (!gim_equal(name, "pragma"))
            continue;
        int topic;
        gim_error problem;
        g_auto(GStrv) words = gim_pragma_read(directive, &topic, &problem);
        if (!words)
            gim_directive_note(project, directive, "this line has no effect: %s", problem.message);
        else if (topic <= GIM_TOPIC_MESH)
            gim_directive_note(project, directive, "#pragma gimbal %s has no effect in %s",
                               words[0], place);
    }
}

typedef bool directive_test(const gim_directive *directive);

static bool is_camera_pragma(const gim_directive *directive) {
    g_auto(GStrv) words = gim_pragma_words(directive, "camera");
    return words;
}

static bool is_first_person(const gim_directive *directive) {
    return gim_equal(directive->name, "iFirstPersonControls");
}

/* The first of a unit's directives that is wanted and that `other`, if there is one, lacks. */
static const gim_directive *find(const gim_unit *unit, directive_test *is_wanted,
                                 const gim_unit *other) {
    GIM_EACH (gim_directive, directive, unit->directives)
        if (is_wanted(directive) && !(other && has_line(other, directive)))
            return directive;
    return NULL;
}

static void gather(gim_project *project, const GPtrArray *units, gim_unit *image,
                   directive_test *is_wanted) {
    if (find(image, is_wanted, NULL))
        return;
    const gim_unit *chosen = NULL;
    GIM_EACH_POINTER (gim_unit, unit, units) {
        if (!find(unit, is_wanted, NULL))
            continue;
        if (!chosen)
            chosen = unit;
        const gim_directive *differing = find(unit, is_wanted, chosen);
        if (!differing)
            differing = find(chosen, is_wanted, unit);
        if (differing) {
            gim_directive_note(project, differing,
                               "another pass states another camera, so neither has any effect; "
                               "state the one for all passes in the Image pass");
            return;
        }
    }
    if (!chosen)
        return;
    GIM_EACH (gim_directive, directive, chosen->directives)
        if (is_wanted(directive))
            g_array_append_val(image->directives, *directive);
}

static void note_values(gim_project *project, const gim_unit *unit) {
    GIM_EACH (gim_directive, directive, unit->directives) {
        bool has_value = *directive->argument && !gim_equal(directive->argument, ";");
        if (has_value && gim_one_of(directive->name, "iFirstPersonControls iKeyboard"))
            gim_directive_note(project, directive, "#%s takes no value, so '%s' has no effect",
                               directive->name, directive->argument);
    }
}

void gim_settle_directives(gim_project *project) {
    const gim_pass *image = gim_project_pass_of_kind(project, GIM_PASS_IMAGE);
    g_autoptr(GPtrArray) units = g_ptr_array_new();
    GIM_EACH_POINTER (gim_pass, pass, project->passes) {
        g_ptr_array_add(units, pass->fragment);
        if (pass->vertex)
            g_ptr_array_add(units, pass->vertex);
    }
    GIM_EACH_POINTER (gim_unit, unit, units)
        note_values(project, unit);
    gather(project, units, image->fragment, is_camera_pragma);
    gather(project, units, image->fragment, is_first_person);
}
