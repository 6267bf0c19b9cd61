#include "compile/instrument/step_table.h"

gim_step_table *gim_step_table_new(void) {
    gim_step_table *table = g_new(gim_step_table, 1);
    *table = (gim_step_table){.arena = gim_arena_new(),
                              .slots = GIM_ARRAY(gim_slot),
                              .actions = GIM_ARRAY(gim_action),
                              .sites = GIM_ARRAY(int)};
    const gim_action failure[] = {{.kind = GIM_ACTION_FAIL}, {.kind = GIM_ACTION_END}};
    g_array_append_vals(table->actions, failure, GIM_COUNT(failure));
    g_array_set_size(table->sites, GIM_SITE_FAILED_ASSERTION + 1);
    return table;
}

void gim_step_table_free(gim_step_table *table) {
    if (!table)
        return;
    gim_arena_free(table->arena);
    g_array_unref(table->slots);
    g_array_unref(table->actions);
    g_array_unref(table->sites);
    g_free(table);
}
