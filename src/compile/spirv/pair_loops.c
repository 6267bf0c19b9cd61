/* The loops of a paired program. */
#include "compile/spirv/pairer.h"

enum { ONE_BITS = 0x3f800000 };

/* A value that passes from turn to turn: a phi of the header, or a result of the loop, which keeps
 * what it was on the pixel's last turn. */
typedef struct {
    const gim_instruction *original;
    bool is_result;
    pair value;
    gim_instruction *phis[2];
} carried;

static void carry(GArray *list, const gim_instruction *original, bool is_result, pair value) {
    carried added = {original, is_result, value, {NULL}};
    g_array_append_val(list, added);
}

static GArray *find_carried(const pairer *p, const gim_block *loop) {
    GArray *list = GIM_ARRAY(carried);
    GIM_EACH_POINTER (gim_instruction, phi, loop->code)
        if (phi->op == SpvOpPhi)
            carry(list, phi, false, p->values[phi->id]);

    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    for (const gim_block *block = p->flow->blocks; block < p->flow->blocks + p->flow->count;
         block++) {
        if (gim_loop_holds(loop, block))
            continue;
        GIM_EACH_POINTER (gim_instruction, user, block->code) {
            bool is_exit_phi = block == loop->merge && user->op == SpvOpPhi;
            if (is_exit_phi)
                carry(list, user, true, (pair){{0}});
            for (int i = 0; i < user->count && !is_exit_phi; i++) {
                gim_instruction *used =
                    user->is_id[i] ? gim_module_get(p->module, user->operands[i]) : NULL;
                if (used && used->type && gim_loop_holds(loop, gim_flow_home(p->flow, used->id)) &&
                    g_hash_table_add(seen, used))
                    carry(list, used, true, (pair){{0}});
            }
        }
    }
    return list;
}

/* Writes one turn for the pixels that are `running`, and returns which of them go on. */
static pair write_turn(pairer *p, const gim_block *loop, GArray *list, pair running, bool is_last) {
    GIM_EACH (carried, each, list)
        if (!each->is_result)
            p->values[each->original->id] = each->value;
    gim_pair_write_block(p, loop, p->yes, is_last ? loop->test : NULL);
    gim_pair_write_range(p, loop + 1, loop->merge, is_last ? loop->test : NULL);

    GIM_EACH (carried, each, list) {
        const gim_instruction *original = each->original;
        if (!each->is_result) {
            pair next = resolve_phi(p, loop, original);
            each->value = next.of[0] ? next : each->value;
            continue;
        }
        pair value = gim_flow_home(p->flow, original->id) == loop->merge
                         ? resolve_phi(p, loop->merge, original)
                         : value_of(p, original->id);
        if (value.of[0])
            each->value = choose(p, original->type, running, value, each->value);
    }
    pair again = logical_and(p, running, any_edge(p, loop));
    g_array_set_size(edges_into(p, loop), 0);
    g_array_set_size(edges_into(p, loop->merge), 0);
    return again;
}

/* The phis' second values are filled in by close_phis. */
static void open_phis(pairer *p, carried *c, uint32_t type, bool shared, uint32_t before,
                      uint32_t latch) {
    for (int pixel = 0; pixel < 2; pixel++) {
        uint32_t initial =
            c->value.of[pixel] ? c->value.of[pixel] : gim_module_null(p->module, type);
        c->phis[pixel] = pixel && shared ? c->phis[0]
                                         : gim_emit(p->module, p->code, SpvOpPhi, type,
                                                    GIM_WORDS(initial, before, 0, latch));
        c->value.of[pixel] = c->phis[pixel]->id;
    }
}

static void close_phis(const carried *c) {
    for (int pixel = 0; pixel < 2; pixel++)
        c->phis[pixel]->operands[2] = c->value.of[pixel];
}

/* Given a constant start, Mesa moves the first work of each turn to the end of the turn before, and
 * then has far more values to carry. The result equals `start`, but the driver cannot know. */
static pair disguise(pairer *p, uint32_t type_id, pair start) {
    gim_type type;
    if (!gim_module_type(p->module, type_id, &type) || type.scalar != GIM_FLOAT || type.length ||
        type.columns > 1)
        return start;
    uint32_t scalar = gim_module_global(p->module, SpvOpTypeFloat, 0, GIM_WORDS(32));
    uint32_t one = gim_module_global(p->module, SpvOpConstant, scalar, GIM_WORDS(ONE_BITS));
    if (type.rows > 1)
        one = gim_module_global(p->module, SpvOpConstantComposite, type_id,
                                (uint32_t[]){one, one, one, one}, type.rows);
    return choose(p, type_id, p->secretly_true, start,
                  emit(p, SpvOpFAdd, type_id, (pair[]){start, both(one)}, 2));
}

static void branch_while_either(pairer *p, pair running, uint32_t stay, uint32_t leave) {
    pair either = logical_or(p, both(running.of[0]), both(running.of[1]));
    gim_emit(p->module, p->code, SpvOpBranchConditional, 0, GIM_WORDS(either.of[0], stay, leave));
}

/* Runs the opening test of the next turn now, and returns the pixels that pass it. */
static pair test_ahead(pairer *p, const gim_block *loop, GArray *list, pair running) {
    write_turn(p, loop, list, running, true);
    return logical_and(p, running, value_of(p, gim_block_last(loop->test)->operands[0]));
}

static void write_rolled(pairer *p, const gim_block *loop, GArray *list, pair entered,
                         gim_loop_form form) {
    gim_module *module = p->module;
    uint32_t header = gim_module_new_id(module), body = gim_module_new_id(module);
    uint32_t latch = gim_module_new_id(module), merge = gim_module_new_id(module),
             before = p->label;
    GIM_EACH (carried, each, list)
        if (!each->is_result)
            each->value = disguise(p, each->original->type, each->value);
    gim_emit(module, p->code, SpvOpBranch, 0, GIM_WORDS(header));
    start_block(p, header);
    carried running = {.value = entered};
    open_phis(p, &running, p->bool_type, false, before, latch);
    GIM_EACH (carried, each, list) {
        bool shared = !each->is_result && each->value.of[0] == each->value.of[1] &&
                      gim_loop_counts_with(p->flow, loop, each->original);
        open_phis(p, each, each->original->type, shared, before, latch);
    }
    gim_emit(module, p->code, SpvOpLoopMerge, 0, GIM_WORDS(merge, latch, SpvLoopControlMaskNone));
    gim_emit(module, p->code, SpvOpBranch, 0, GIM_WORDS(body));
    start_block(p, body);
    if (form == GIM_LOOP_TIGHT) {
        uint32_t rest = gim_module_new_id(module);
        branch_while_either(p, running.value, rest, merge);
        start_block(p, rest);
    }

    bool outer_interleaves = p->interleaves;
    p->interleaves = form != GIM_LOOP_TIGHT;
    p->gate = running.value;
    running.value = write_turn(p, loop, list, running.value, false);
    if (form == GIM_LOOP_SHORT)
        running.value = test_ahead(p, loop, list, running.value);
    p->interleaves = outer_interleaves;
    close_phis(&running);
    GIM_EACH (carried, each, list) {
        close_phis(each);
        if (form == GIM_LOOP_TIGHT)
            each->value = (pair){{each->phis[0]->id, each->phis[1]->id}};
    }
    if (form == GIM_LOOP_TIGHT)
        gim_emit(module, p->code, SpvOpBranch, 0, GIM_WORDS(latch));
    else
        branch_while_either(p, running.value, latch, merge);
    start_block(p, latch);
    gim_emit(module, p->code, SpvOpBranch, 0, GIM_WORDS(header));
    start_block(p, merge);
}

void gim_pair_write_loop(pairer *p, const gim_block *loop, pair entered) {
    g_autoptr(GArray) list = find_carried(p, loop);
    pair outer_gate = p->gate, counts = logical_and(p, outer_gate, entered), running = p->yes;
    gim_loop_form form = gim_loop_form_of(p->flow, loop);
    int trips = form == GIM_LOOP_UNROLLED ? (int)gim_loop_trips(p->flow, loop) : -1;
    if (form != GIM_LOOP_UNROLLED)
        write_rolled(p, loop, list, counts, form);
    for (int turn = 0; turn <= trips; turn++) {
        p->gate = logical_and(p, counts, running);
        running = write_turn(p, loop, list, running, turn == trips);
    }
    p->gate = outer_gate;
    GIM_EACH (carried, each, list)
        if (each->is_result)
            p->values[each->original->id] =
                each->value.of[0] ? each->value
                                  : both(gim_module_null(p->module, each->original->type));
    edge exit = {0, entered};
    g_array_append_val(edges_into(p, loop->merge), exit);
}
