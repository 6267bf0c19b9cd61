/* A replay's memory as the API's variables. */
#include "base/value.h"
#include "compile/instrument/instrument.h"
#include "inspect/replay.h"

/* A step that writes to a larger variable gives only the parts that it wrote. */
enum { MAX_WHOLE_SIZE = 64 };

static gim_variable read_variable(const char *name, const gim_layout *layout, const uint32_t *words,
                                  gim_arena *arena) {
    gim_variable variable = {.name = gim_arena_text(arena, name),
                             .type = gim_arena_text(arena, layout->type),
                             .is_array = layout->element != NULL,
                             .part_count = layout->part_count};
    if (!layout->part_count) {
        gim_type type = layout->leaf;
        variable.value =
            (gim_value){.scalar = type.scalar, .rows = type.rows, .columns = type.columns};
        for (int i = 0; i < layout->size; i++)
            variable.value.data[i] = gim_scalar_from_bits(type.scalar, words[i]);
        return variable;
    }
    gim_variable *parts = gim_arena_take(arena, g_new(gim_variable, layout->part_count));
    for (int i = 0; i < layout->part_count; i++) {
        gim_member part = gim_layout_part(layout, i);
        g_autofree char *index = part.name ? NULL : g_strdup_printf("[%d]", i);
        parts[i] =
            read_variable(index ? index : part.name, part.layout, words + part.offset, arena);
    }
    variable.parts = parts;
    return variable;
}

/* The index of the part that holds the word at `offset`. */
static int find_part(const gim_layout *layout, int offset) {
    if (layout->element)
        return offset / layout->element->size;
    int index = layout->part_count - 1;
    while (layout->members[index].offset > offset)
        index--;
    return index;
}

static gim_scalar scalar_at(const gim_layout *layout, int offset) {
    while (layout->part_count) {
        gim_member part = gim_layout_part(layout, find_part(layout, offset));
        layout = part.layout;
        offset -= part.offset;
    }
    return layout->leaf.scalar;
}

bool gim_replay_has_nan(const gim_replay *replay, gim_written written) {
    const gim_layout *layout = gim_replay_slot(replay, written.slot)->layout;
    for (int at = written.offset; at < written.offset + written.size; at++) {
        uint32_t magnitude = replay->memory[written.slot][at] & GIM_MAGNITUDE_BITS;
        if (magnitude > GIM_INFINITY_BITS && scalar_at(layout, at) == GIM_FLOAT)
            return true;
    }
    return false;
}

/* The largest part of the slot that is small enough, or else the smallest that holds the write.
 * Appends its name to `name`. */
static gim_member find_written_part(const gim_slot *slot, gim_written written, GString *name) {
    gim_member found = {.layout = slot->layout};
    g_string_append(name, slot->name);
    while (found.layout->size > MAX(MAX_WHOLE_SIZE, written.size)) {
        int index = find_part(found.layout, written.offset - found.offset);
        gim_member part = gim_layout_part(found.layout, index);
        if (part.name)
            g_string_append_printf(name, ".%s", part.name);
        else
            g_string_append_printf(name, "[%d]", index);
        found.layout = part.layout;
        found.offset += part.offset;
    }
    return found;
}

static int find_by_name(const GArray *variables, const char *name) {
    for (int i = 0; i < (int)variables->len; i++)
        if (gim_equal(g_array_index(variables, gim_variable, i).name, name))
            return i;
    return -1;
}

const gim_variable *gim_replay_written(const gim_replay *replay, const gim_replay_call *call,
                                       size_t *count, gim_arena *arena) {
    GArray *variables = GIM_ARRAY(gim_variable);
    GIM_EACH (gim_written, written, call->written) {
        g_autoptr(GString) name = g_string_new(NULL);
        gim_member part = find_written_part(gim_replay_slot(replay, written->slot), *written, name);
        if (find_by_name(variables, name->str) >= 0)
            continue;
        const uint32_t *words = replay->memory[written->slot] + part.offset;
        gim_variable variable = read_variable(name->str, part.layout, words, arena);
        g_array_append_val(variables, variable);
    }
    return gim_arena_take_array(arena, variables, count);
}

enum { NOWHERE = -1 };

static bool is_listed(const gim_slot *slot, gim_slot_kind kind, int position) {
    if (slot->kind != kind)
        return false;
    return kind == GIM_SLOT_GLOBAL || (position >= slot->scope_start && position < slot->scope_end);
}

/* The globals, or the locals that can be named at a position among the assembled tokens. */
static const gim_variable *list_variables(const gim_replay *replay, gim_slot_kind kind,
                                          int position, size_t *count, gim_arena *arena) {
    GArray *variables = GIM_ARRAY(gim_variable);
    for (int i = 0; i < (int)replay->desc.table->slots->len; i++) {
        const gim_slot *slot = gim_replay_slot(replay, i);
        if (!is_listed(slot, kind, position))
            continue;
        /* Slots are in the order of the code, so a later one shadows an earlier one. */
        int shadowed = find_by_name(variables, slot->name);
        if (shadowed >= 0)
            g_array_remove_index(variables, shadowed);
        gim_variable variable = read_variable(slot->name, slot->layout, replay->memory[i], arena);
        g_array_append_val(variables, variable);
    }
    return gim_arena_take_array(arena, variables, count);
}

static void add_frame(const gim_replay *replay, int statement, int position, GArray *frames,
                      gim_arena *arena) {
    gim_stack_frame frame = {.statement = statement};
    frame.variables =
        list_variables(replay, GIM_SLOT_LOCAL, position, &frame.variable_count, arena);
    g_array_append_val(frames, frame);
}

/* The last token in the body of the function that holds a position. */
static int end_of_function(const gim_outline *outline, int position) {
    GIM_EACH (gim_declaration, d, outline->declarations)
        if (d->kind == GIM_FUNCTION && d->body && d->body < position && position <= d->end)
            return d->end - 1;
    return NOWHERE;
}

gim_trace_state *gim_replay_state(const gim_replay *replay) {
    gim_trace_state *state = gim_result_new(sizeof *state);
    gim_arena *arena = gim_result_arena(state);
    GArray *frames = GIM_ARRAY(gim_stack_frame);
    for (int i = replay->call_count - 1; i >= 0; i--) {
        int statement = replay->calls[i].statement;
        if (statement < 0)
            continue;
        const gim_marked_statement *marked = gim_replay_statement(replay, statement);
        /* An entry has yet to write its parameters. */
        bool is_entry = marked->statement.kind == GIM_STATEMENT_ENTRY;
        add_frame(replay, statement, is_entry ? NOWHERE : marked->position, frames, arena);
    }
    if (!frames->len && replay->last_statement >= 0) {
        int position = gim_replay_statement(replay, replay->last_statement)->position;
        add_frame(replay, replay->last_statement, end_of_function(replay->desc.outline, position),
                  frames, arena);
    }
    state->frames = gim_arena_take_array(arena, frames, &state->frame_count);
    state->globals = list_variables(replay, GIM_SLOT_GLOBAL, NOWHERE, &state->global_count, arena);
    return state;
}

static void append_variable(GString *text, const gim_variable *variable) {
    if (!variable->parts) {
        const gim_value *value = &variable->value;
        g_autofree char *leaf = gim_value_text(gim_value_type(value), value->data);
        g_string_append(text, leaf);
        return;
    }
    if (!variable->is_array)
        g_string_append(text, variable->type);
    g_string_append_c(text, variable->is_array ? '[' : '(');
    for (size_t i = 0; i < variable->part_count; i++) {
        if (i)
            g_string_append(text, ", ");
        if (!variable->is_array)
            g_string_append_printf(text, "%s = ", variable->parts[i].name);
        append_variable(text, &variable->parts[i]);
    }
    g_string_append_c(text, variable->is_array ? ']' : ')');
}

char *gim_variable_text(const gim_variable *variable) {
    GString *text = g_string_new(NULL);
    append_variable(text, variable);
    return g_string_free(text, false);
}
