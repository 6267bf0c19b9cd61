#include "formats/directives.h"

#include "playback/event_text.h"

enum { MAX_NOTES = 100 };

bool gim_directive_blame(const gim_directive *directive, gim_error *err) {
    if (!err || err->line)
        return false;
    /* A bad value in a source file is the shader's fault, and not the command line's. */
    if (err->status == GIM_ERR_USAGE) {
        err->code = GIM_CODE_DIRECTIVE;
        err->status = gim_code_status(err->code);
    }
    gim_directive_locate(err, directive);
    return false;
}

bool gim_directive_recover(gim_project *project, const gim_directive *directive, gim_error *err) {
    gim_directive_blame(directive, err);
    return gim_store_recover(project->store, err);
}

void gim_directive_note(gim_project *project, const gim_directive *directive, const char *format,
                        ...) {
    if (gim_diagnostics_at(project->notes, MAX_NOTES - 1))
        return;
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *reason = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    gim_error note;
    gim_error_set(&note, GIM_CODE_NO_EFFECT, "%s", reason);
    gim_directive_locate(&note, directive);
    gim_diagnostics_add_error(project->notes, &note, GIM_SEVERITY_NOTE);
}

static bool has_line(const gim_unit *unit, const gim_directive *wanted) {
    GIM_EACH (gim_directive, directive, unit->directives)
        if (gim_equal(directive->name, wanted->name) &&
            gim_equal(directive->argument, wanted->argument))
            return true;
    return false;
}

void gim_note_connections(gim_project *project, const gim_unit *unit, const gim_unit *honored,
                          const char *place) {
    GIM_EACH (gim_directive, directive, unit->directives) {
        if (honored && has_line(honored, directive))
            continue;
        switch (directive->kind) {
        case GIM_DIRECTIVE_CHANNEL:
        case GIM_DIRECTIVE_KEYBOARD:
        case GIM_DIRECTIVE_VERTEX:
            gim_directive_note(project, directive, "#%s has no effect in %s", directive->name,
                               place);
            break;
        case GIM_PRAGMA_SOUND:
        case GIM_PRAGMA_BUFFER:
        case GIM_PRAGMA_CUBEMAP:
        case GIM_PRAGMA_MESH:
            gim_directive_note(project, directive, "#pragma gimbal %s has no effect in %s",
                               directive->pragma.topic, place);
            break;
        case GIM_PRAGMA_MALFORMED:
            gim_directive_note(project, directive, "this line has no effect: %s",
                               directive->pragma.problem);
            break;
        default: break;
        }
    }
}

/* The unit's first directive of that kind which `other`, if there is one, lacks. */
static const gim_directive *find(const gim_unit *unit, gim_directive_kind kind,
                                 const gim_unit *other) {
    GIM_EACH (gim_directive, directive, unit->directives)
        if (directive->kind == kind && !(other && has_line(other, directive)))
            return directive;
    return NULL;
}

const gim_directive *gim_directive_find(const gim_unit *unit, gim_directive_kind kind) {
    return find(unit, kind, NULL);
}

/* A unit with the directives of that kind which all that have any agree on, or NULL. */
static const gim_unit *find_agreed(gim_project *project, const GPtrArray *units,
                                   gim_directive_kind kind) {
    const gim_unit *chosen = NULL;
    GIM_EACH_POINTER (gim_unit, unit, units) {
        if (!find(unit, kind, NULL))
            continue;
        if (!chosen)
            chosen = unit;
        const gim_directive *differing = find(unit, kind, chosen);
        if (!differing)
            differing = find(chosen, kind, unit);
        if (differing) {
            gim_directive_note(project, differing,
                               "another pass states another camera, so neither has any effect; "
                               "state the one for all passes in the Image pass");
            return NULL;
        }
    }
    return chosen;
}

static bool read_camera_pragma(gim_settings *camera, const gim_directive *directive,
                               gim_error *err) {
    for (char *const *words = directive->pragma.words; *words;) {
        g_autofree char *name = NULL;
        const char *value;
        if (!gim_option_split(&words, &name, &value, err))
            return false;
        const gim_event_spec *option = gim_option_find(name);
        if (!option || option->scope != GIM_SCOPE_CAMERA)
            return gim_fail(err, GIM_CODE_DIRECTIVE, "--%s is not a camera option", name);
        if (!gim_settings_parse(camera, name, value, err))
            return false;
    }
    return true;
}

static bool read_camera_directive(gim_project *project, const gim_directive *directive,
                                  gim_error *err) {
    gim_settings *camera = project->camera;
    if (directive->kind == GIM_DIRECTIVE_FIRST_PERSON)
        return gim_settings_add(camera, &(gim_event){.kind = GIM_EVENT_CAMERA, .flies = true}, err);
    if (directive->kind == GIM_PRAGMA_CAMERA && !read_camera_pragma(camera, directive, err))
        return gim_directive_recover(project, directive, err);
    return true;
}

static bool read_camera(gim_project *project, const GPtrArray *units, gim_error *err) {
    static const gim_directive_kind KINDS[] = {GIM_PRAGMA_CAMERA, GIM_DIRECTIVE_FIRST_PERSON};
    const gim_unit *image = gim_project_pass_of_kind(project, GIM_PASS_IMAGE)->fragment;
    GIM_EACH (gim_directive, directive, image->directives)
        if (!read_camera_directive(project, directive, err))
            return false;
    for (int i = 0; i < GIM_COUNT(KINDS); i++) {
        const gim_unit *agreed =
            find(image, KINDS[i], NULL) ? NULL : find_agreed(project, units, KINDS[i]);
        if (!agreed)
            continue;
        GIM_EACH (gim_directive, directive, agreed->directives)
            if (directive->kind == KINDS[i] && !read_camera_directive(project, directive, err))
                return false;
    }
    return true;
}

static bool parse_loop(gim_project *project, const gim_directive *directive, double *seconds,
                       gim_error *err) {
    if (directive->pragma.count != 1)
        return gim_fail(err, GIM_CODE_DIRECTIVE, "expected: #pragma gimbal loop SECONDS");
    gim_event loop;
    if (!gim_option_parse(GIM_EVENT_LOOP, directive->pragma.words[0], &loop, project->store->arena,
                          err))
        return false;
    *seconds = loop.amount;
    return true;
}

/* `is_stated` says whether an earlier line has given the loop. */
static bool read_loop_pragmas(gim_project *project, const gim_unit *unit, bool *is_stated,
                              gim_error *err) {
    GIM_EACH (gim_directive, directive, unit->directives) {
        if (directive->kind != GIM_PRAGMA_LOOP)
            continue;
        double seconds = 0;
        if (!parse_loop(project, directive, &seconds, err)) {
            if (!gim_directive_recover(project, directive, err))
                return false;
        } else if (!*is_stated) {
            project->loop = seconds;
            *is_stated = true;
        } else if (seconds != project->loop) {
            gim_directive_note(project, directive,
                               "another line states a loop of %g seconds, so this has no effect",
                               project->loop);
        }
    }
    return true;
}

/* The first line counts, and the Image pass is read first. */
static bool read_loop(gim_project *project, const GPtrArray *units, gim_error *err) {
    const gim_unit *image = gim_project_pass_of_kind(project, GIM_PASS_IMAGE)->fragment;
    bool is_stated = false;
    if (!read_loop_pragmas(project, image, &is_stated, err))
        return false;
    GIM_EACH_POINTER (gim_unit, unit, units)
        if (unit != image && !read_loop_pragmas(project, unit, &is_stated, err))
            return false;
    return true;
}

static void read_unit(gim_project *project, const gim_unit *unit) {
    GIM_EACH (gim_directive, directive, unit->directives) {
        bool takes_value = directive->kind != GIM_DIRECTIVE_FIRST_PERSON &&
                           directive->kind != GIM_DIRECTIVE_KEYBOARD;
        if (!takes_value && *directive->argument && !gim_equal(directive->argument, ";"))
            gim_directive_note(project, directive, "#%s takes no value, so '%s' has no effect",
                               directive->name, directive->argument);
        if (directive->kind == GIM_DIRECTIVE_UNIFORM &&
            !g_hash_table_contains(project->hints, directive->uniform.name))
            g_hash_table_insert(project->hints, (char *)directive->uniform.name,
                                &directive->uniform.hints);
    }
}

bool gim_read_common_directives(gim_project *project, gim_error *err) {
    g_autoptr(GPtrArray) units = g_ptr_array_new();
    GIM_EACH_POINTER (gim_pass, pass, project->passes) {
        g_ptr_array_add(units, pass->fragment);
        if (pass->vertex)
            g_ptr_array_add(units, pass->vertex);
    }
    GIM_EACH_POINTER (gim_unit, unit, units)
        read_unit(project, unit);
    return read_camera(project, units, err) && read_loop(project, units, err);
}
