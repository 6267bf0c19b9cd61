#include "studio/learning.h"

static void set_part(gim_parameter_part *part, const char *name, size_t first, size_t count) {
    g_free(part->name);
    *part = (gim_parameter_part){.name = g_strdup(name), .first = first, .count = count};
}

/* False if a reload has taken those components away. */
static bool find_part(const gim_shader *shader, const gim_parameter_part *part,
                      gim_remote_target *target) {
    if (!part->name || !gim_remote_target_find(shader, part->name, target, NULL))
        return false;
    target->first = part->first;
    target->count = part->count;
    size_t row_length = target->parameter->type.rows;
    return part->first < target->parameter->count &&
           part->first % row_length + part->count <= row_length;
}

void gim_learning_clear(gim_learning *learning) {
    g_clear_pointer(&learning->pointed_at.name, g_free);
    g_clear_pointer(&learning->touched.name, g_free);
    g_clear_pointer(&learning->waiting.name, g_free);
    g_clear_pointer(&learning->just_learned, g_ptr_array_unref);
}

void gim_learning_point_at(gim_learning *learning, const gim_shader *shader, const char *name,
                           size_t row) {
    gim_remote_target whole;
    if (name && gim_remote_target_find(shader, name, &whole, NULL)) {
        size_t row_length = whole.parameter->type.rows;
        set_part(&learning->pointed_at, name, row * row_length, row_length);
    } else {
        set_part(&learning->pointed_at, NULL, 0, 0);
    }
}

void gim_learning_note_edit(gim_learning *learning, const gim_shader *shader,
                            const gim_event *event) {
    gim_remote_target whole;
    if (!gim_remote_target_find(shader, event->parameter.name, &whole, NULL) ||
        whole.count != event->parameter.count)
        return;
    g_autofree double *before = g_new(double, whole.count);
    gim_shader_parameter_value(shader, whole.parameter, before);
    size_t row_length = whole.parameter->type.rows;
    for (size_t i = 0; i < whole.count; i++) {
        if (event->parameter.values[i] != before[i]) {
            set_part(&learning->touched, whole.parameter->name, i - i % row_length, row_length);
            return;
        }
    }
}

static void tell(gim_learning *learning, const char *text) {
    gim_messages_tell(learning->messages, GIM_REPORT_NOTE, text);
}

static void end_waiting(gim_learning *learning) {
    set_part(&learning->waiting, NULL, 0, 0);
    g_clear_pointer(&learning->just_learned, g_ptr_array_unref);
    gim_messages_hold(learning->messages, false);
}

void gim_learning_stop(gim_learning *learning) {
    end_waiting(learning);
    tell(learning, "stopped learning");
}

/* Asks for a control for the first of these components. */
static void wait_for(gim_learning *learning, gim_remote_target target) {
    set_part(&learning->waiting, target.parameter->name, target.first, target.count);
    target.count = 1;
    g_autofree char *name = gim_remote_target_name(&target);
    g_autofree char *text = g_strdup_printf("move a knob for %s; L skips, Escape stops", name);
    tell(learning, text);
    gim_messages_hold(learning->messages, true);
}

static gim_remote_target after(gim_remote_target target, size_t count) {
    target.first += count;
    target.count -= count;
    return target;
}

static void start(gim_learning *learning, const gim_shader *shader) {
    gim_remote_target target;
    if (find_part(shader, &learning->pointed_at, &target) ||
        find_part(shader, &learning->touched, &target)) {
        learning->just_learned = g_ptr_array_new_with_free_func(g_free);
        wait_for(learning, target);
    } else {
        tell(learning, "to learn a knob, point at a parameter in the controls and press L");
    }
}

void gim_learning_advance(gim_learning *learning, const gim_shader *shader) {
    gim_remote_target target;
    if (!gim_learning_is_waiting(learning))
        start(learning, shader);
    else if (find_part(shader, &learning->waiting, &target) && target.count > 1)
        wait_for(learning, after(target, 1));
    else
        gim_learning_stop(learning);
}

static void bind_control(gim_learning *learning, const gim_shader *shader, const char *control,
                         const gim_remote_target *target) {
    gim_bindings_replace(learning->bindings, shader, control, target);
    learning->has_changed_bindings = true;
    g_ptr_array_add(learning->just_learned, g_strdup(control));
    g_autofree char *name = gim_remote_target_name(target);
    g_autofree char *text = g_strdup_printf("%s sets %s from %g to %g", control, name,
                                            gim_remote_knob_value(target->parameter, 0),
                                            gim_remote_knob_value(target->parameter, 1));
    tell(learning, text);
}

void gim_learning_offer(gim_learning *learning, const gim_shader *shader,
                        const gim_remote_message *message) {
    if (!gim_learning_is_waiting(learning) ||
        g_ptr_array_find_with_equal_func(learning->just_learned, message->control, g_str_equal,
                                         NULL))
        return;
    gim_remote_target waiting;
    if (!find_part(shader, &learning->waiting, &waiting)) {
        gim_learning_stop(learning);
        return;
    }
    /* A control with several values, such as an XY pad, takes a whole vector. */
    bool takes_row =
        message->count == waiting.count && waiting.count == (size_t)waiting.parameter->type.rows;
    if (message->count > 1 && !takes_row)
        return;

    gim_remote_target taken = waiting;
    taken.count = message->count;
    bind_control(learning, shader, message->control, &taken);
    if (taken.count < waiting.count)
        wait_for(learning, after(waiting, taken.count));
    else
        end_waiting(learning);
}
