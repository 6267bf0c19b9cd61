/* The loops of a paired program. Each runs until both pixels have left it. A pixel that has left
 * goes on computing, but the loop's results keep the values that they had when it left. */
#include "compile/llvmpipe/estimate.h"
#include "compile/llvmpipe/pairer.h"
#include "compile/spirv/trips.h"

enum { ONE_BITS = 0x3f800000 };

/* A value that passes from one iteration to the next. */
typedef struct {
    const gim_instruction *original;
    bool is_result; /* it is used after the loop; otherwise it is a phi of the header */
    pair value;     /* as of the code written so far */
    gim_instruction *phis[PIXELS]; /* in the new loop's header */
} carried;

/* One loop being written. */
typedef struct {
    const gim_block *header; /* of the original */
    gim_loop_form form;
    GArray *carried;
} paired_loop;

/* The blocks of a new loop. */
typedef struct {
    uint32_t before, header, body, latch, merge;
} loop_labels;

static void carry_result(GArray *list, const gim_instruction *original) {
    carried result = {.original = original, .is_result = true};
    g_array_append_val(list, result);
}

/* Adds the operands of `user` that the loop makes, unless they are `known` already. */
static void carry_operands(const pairer *p, const gim_block *loop, const gim_instruction *user,
                           GHashTable *known, GArray *list) {
    for (int i = 0; i < user->count; i++) {
        uint32_t id = user->operands[i];
        if (!user->is_id[i] || !gim_loop_holds(loop, gim_flow_home(p->flow, id)))
            continue;
        const gim_instruction *value = gim_module_get(p->module, id);
        if (value->type && !gim_ids_have(known, id)) {
            gim_ids_add(known, id);
            carry_result(list, value);
        }
    }
}

static GArray *find_carried(const pairer *p, const gim_block *loop) {
    GArray *list = GIM_ARRAY(carried);
    GIM_EACH_POINTER (gim_instruction, phi, loop->code) {
        if (phi->op == SpvOpPhi) {
            carried variable = {.original = phi, .value = p->values[phi->id]};
            g_array_append_val(list, variable);
        }
    }
    g_autoptr(GHashTable) known = gim_ids_new();
    GIM_EACH_BLOCK (block, p->flow) {
        if (gim_loop_holds(loop, block))
            continue;
        GIM_EACH_POINTER (gim_instruction, user, block->code) {
            if (block == loop->merge && user->op == SpvOpPhi)
                carry_result(list, user);
            else
                carry_operands(p, loop, user, known, list);
        }
    }
    return list;
}

/* Gives a carried value what it has at the end of the iteration that was just written. */
static void advance(pairer *p, const gim_block *header, carried *c, pair running) {
    const gim_instruction *original = c->original;
    if (!c->is_result) {
        pair next = resolve_phi(p, header, original);
        if (exists(next))
            c->value = next;
        return;
    }
    bool is_exit_phi = gim_flow_home(p->flow, original->id) == header->merge;
    pair latest = is_exit_phi ? resolve_phi(p, header->merge, original) : value_of(p, original->id);
    if (exists(latest))
        c->value = choose(p, original->type, running, latest, c->value);
}

/* Writes one iteration for the pixels that are `running`, and returns which of them go on. With
 * `only_test`, it ends at the loop's opening test, as if that had failed. */
static pair write_iteration(pairer *p, const paired_loop *loop, pair running, bool only_test) {
    const gim_block *header = loop->header;
    GIM_EACH (carried, each, loop->carried)
        if (!each->is_result)
            p->values[each->original->id] = each->value;
    const gim_block *failing_test = only_test ? header->test : NULL;
    gim_pair_write_block(p, header, p->yes, failing_test);
    gim_pair_write_range(p, header + 1, header->merge, failing_test);

    GIM_EACH (carried, each, loop->carried)
        advance(p, header, each, running);
    pair repeats = any_edge(p, header);
    g_array_set_size(edges_into(p, header), 0);
    g_array_set_size(edges_into(p, header->merge), 0);
    return logical_and(p, running, repeats);
}

/* Writes the phis that carry a value, with what it holds on entry; close_phis adds what it holds
 * after an iteration. One phi serves both pixels if the value is `shared`. */
static void open_phis(pairer *p, carried *c, uint32_t type, bool shared,
                      const loop_labels *labels) {
    pair initial = exists(c->value) ? c->value : both(gim_module_null(p->module, type));
    for (int pixel = 0; pixel < PIXELS; pixel++) {
        if (pixel > 0 && shared)
            c->phis[pixel] = c->phis[0];
        else
            c->phis[pixel] =
                gim_emit(p->module, p->code, SpvOpPhi, type,
                         GIM_WORDS(initial.of[pixel], labels->before, 0, labels->latch));
        c->value.of[pixel] = c->phis[pixel]->id;
    }
}

static void close_phis(const carried *c) {
    for (int pixel = 0; pixel < PIXELS; pixel++)
        c->phis[pixel]->operands[2] = c->value.of[pixel];
}

/* Given a constant start, Mesa moves the first work of each iteration to the end of the one before,
 * and then has far more values to carry. The result equals `start`, but the driver cannot know. */
static pair make_opaque(pairer *p, uint32_t type_id, pair start) {
    gim_module *module = p->module;
    gim_type type;
    if (!gim_module_type(module, type_id, &type))
        return start;
    if (type.scalar != GIM_FLOAT || type.length || type.columns > 1)
        return start;
    uint32_t one = gim_module_constant(module, gim_module_float_type(module), ONE_BITS);
    pair ones = both(gim_module_splat(module, type_id, type.rows, one));
    pair never_chosen = emit(p, SpvOpFAdd, type_id, (pair[]){start, ones}, 2);
    return choose(p, type_id, p->opaque_yes, start, never_chosen);
}

static void branch_to(pairer *p, uint32_t label) {
    GIM_EMIT(p->module, p->code, SpvOpBranch, 0, label);
}

static void branch_while_either(pairer *p, pair running, uint32_t stay, uint32_t leave) {
    pair either = logical_or(p, both(running.of[0]), both(running.of[1]));
    GIM_EMIT(p->module, p->code, SpvOpBranchConditional, 0, either.of[0], stay, leave);
}

/* Writes the new loop's header, and starts its body. */
static loop_labels open_loop(pairer *p, const paired_loop *loop, carried *running) {
    loop_labels labels = {.before = p->label};
    labels.header = gim_module_new_id(p->module);
    labels.body = gim_module_new_id(p->module);
    labels.latch = gim_module_new_id(p->module);
    labels.merge = gim_module_new_id(p->module);
    GIM_EACH (carried, each, loop->carried)
        if (!each->is_result)
            each->value = make_opaque(p, each->original->type, each->value);
    branch_to(p, labels.header);

    start_block(p, labels.header);
    open_phis(p, running, p->bool_type, false, &labels);
    GIM_EACH (carried, each, loop->carried) {
        bool shared = !each->is_result && is_shared(each->value) &&
                      gim_is_loop_counter(p->flow, loop->header, each->original);
        open_phis(p, each, each->original->type, shared, &labels);
    }
    GIM_EMIT(p->module, p->code, SpvOpLoopMerge, 0, labels.merge, labels.latch,
             SpvLoopControlMaskNone);
    branch_to(p, labels.body);
    start_block(p, labels.body);
    return labels;
}

/* Writes the body of a loop that stays one, and returns which pixels go on. */
static pair write_body(pairer *p, const paired_loop *loop, pair running) {
    bool outer_interleaves = p->interleaves;
    p->interleaves = loop->form != GIM_LOOP_TIGHT;
    p->active = running;
    pair goes_on = write_iteration(p, loop, running, false);
    if (loop->form == GIM_LOOP_SHORT) {
        /* The next iteration's opening test runs now, so that no iteration starts in vain. */
        write_iteration(p, loop, goes_on, true);
        uint32_t condition = gim_block_last(loop->header->test)->operands[0];
        goes_on = logical_and(p, goes_on, value_of(p, condition));
    }
    p->interleaves = outer_interleaves;
    return goes_on;
}

static void write_rolled(pairer *p, const paired_loop *loop, pair entered) {
    bool leaves_at_top = loop->form == GIM_LOOP_TIGHT;
    carried running = {.value = entered};
    loop_labels labels = open_loop(p, loop, &running);
    if (leaves_at_top) {
        uint32_t rest = gim_module_new_id(p->module);
        branch_while_either(p, running.value, rest, labels.merge);
        start_block(p, rest);
    }
    running.value = write_body(p, loop, running.value);
    close_phis(&running);
    GIM_EACH (carried, each, loop->carried)
        close_phis(each);

    if (leaves_at_top) {
        /* The code after the loop then sees the values as the header has them. */
        GIM_EACH (carried, each, loop->carried)
            each->value = (pair){.of = {each->phis[0]->id, each->phis[1]->id}};
        branch_to(p, labels.latch);
    } else {
        branch_while_either(p, running.value, labels.latch, labels.merge);
    }
    start_block(p, labels.latch);
    branch_to(p, labels.header);
    start_block(p, labels.merge);
}

/* After the last trip comes the opening test that ends the loop. */
static void write_unrolled(pairer *p, const paired_loop *loop, pair entered) {
    int trips = (int)gim_loop_trips(p->flow, loop->header);
    pair running = p->yes;
    for (int i = 0; i <= trips; i++) {
        p->active = logical_and(p, entered, running);
        running = write_iteration(p, loop, running, i == trips);
    }
}

void gim_pair_write_loop(pairer *p, const gim_block *header, pair entered) {
    g_autoptr(GArray) list = find_carried(p, header);
    paired_loop loop = {
        .header = header, .form = gim_loop_form_of(p->flow, header), .carried = list};
    /* A pixel that has left an outer loop must not keep this one running. */
    pair outer_active = p->active;
    pair takes_part = logical_and(p, outer_active, entered);
    if (loop.form == GIM_LOOP_UNROLLED)
        write_unrolled(p, &loop, takes_part);
    else
        write_rolled(p, &loop, takes_part);
    p->active = outer_active;

    GIM_EACH (carried, each, list) {
        if (!each->is_result)
            continue;
        if (!exists(each->value))
            each->value = both(gim_module_null(p->module, each->original->type));
        p->values[each->original->id] = each->value;
    }
    edge way_out = {.from = 0, .taken = entered};
    g_array_append_val(edges_into(p, header->merge), way_out);
}
