/* Shades two pixels in each invocation.
 *
 * A ray march is one long chain of dependent instructions, so a CPU spends most of it waiting.
 * Two independent chains, interleaved, fill those waits. To share one stream of control, branches
 * become selections, and each loop runs until both pixels have left it. Every pixel still goes
 * through the same arithmetic in the same order. */
#include "compile/spirv/pair.h"

#include "compile/spirv/passes.h"

/* The ids that one value has for the two pixels; equal when it is the same for both. */
typedef struct {
    uint32_t of[2];
} pair;

/* An edge into a block, and when it is taken. */
typedef struct {
    uint32_t from;
    pair taken;
} edge;

typedef struct {
    gim_module *module;
    const gim_flow *flow;
    GPtrArray *code;
    uint32_t label; /* of the block being written */
    pair *values;   /* by original id; zero for one that is unchanged */
    GArray **edges; /* by block: those written so far that lead to it */
    pair *reached;  /* by block: when it runs, relative to the start of this turn of its loop */
    pair gate;      /* when this turn itself counts */
    uint32_t bool_type;
    pair yes, no;
} pairer;

static pair both(uint32_t id) {
    return (pair){{id, id}};
}

static bool same(pair a, pair b) {
    return a.of[0] == b.of[0] && a.of[1] == b.of[1];
}

static pair value_of(const pairer *p, uint32_t id) {
    return p->values[id].of[0] ? p->values[id] : both(id);
}

/* Writes the instruction for each pixel, or once if their operands are the same. */
static pair emit(pairer *p, SpvOp op, uint32_t type, const pair *operands, int count) {
    g_autofree uint32_t *words = g_new(uint32_t, count + 1);
    bool shared = true;
    pair result;
    for (int pixel = 0; pixel < 2; pixel++) {
        for (int i = 0; i < count; i++) {
            words[i] = operands[i].of[pixel];
            shared &= operands[i].of[0] == operands[i].of[1];
        }
        result.of[pixel] = gim_emit(p->module, p->code, op, type, words, count)->id;
        if (shared)
            return both(result.of[0]);
    }
    return result;
}

static pair logical_and(pairer *p, pair a, pair b) {
    if (same(a, p->yes) || same(b, p->no))
        return b;
    if (same(b, p->yes) || same(a, p->no))
        return a;
    return emit(p, SpvOpLogicalAnd, p->bool_type, (pair[]){a, b}, 2);
}

static pair logical_or(pairer *p, pair a, pair b) {
    return same(a, p->no) ? b : emit(p, SpvOpLogicalOr, p->bool_type, (pair[]){a, b}, 2);
}

static pair logical_not(pairer *p, pair a) {
    return same(a, p->no) ? p->yes : emit(p, SpvOpLogicalNot, p->bool_type, &a, 1);
}

/* A zero `otherwise` means that there is nothing to choose against yet. */
static pair choose(pairer *p, uint32_t type, pair condition, pair then, pair otherwise) {
    if (!otherwise.of[0] || same(condition, p->yes) || same(then, otherwise))
        return then;
    return emit(p, SpvOpSelect, type, (pair[]){condition, then, otherwise}, 3);
}

static GArray *edges_into(const pairer *p, const gim_block *block) {
    return p->edges[block - p->flow->blocks];
}

static void add_edge(pairer *p, const gim_block *from, uint32_t to, pair taken) {
    edge added = {from->label, taken};
    if (!same(taken, p->no))
        g_array_append_val(edges_into(p, gim_flow_home(p->flow, to)), added);
}

static pair any_edge(pairer *p, const gim_block *block) {
    pair taken = p->no;
    GIM_EACH (edge, each, edges_into(p, block))
        taken = logical_or(p, taken, each->taken);
    return taken;
}

/* Zero if no edge leads to the phi's block. */
static pair resolve_phi(pairer *p, const gim_block *block, const gim_instruction *phi) {
    pair value = {{0}};
    GIM_EACH (edge, each, edges_into(p, block))
        for (int i = 0; i < phi->count; i += 2)
            if (phi->operands[i + 1] == each->from)
                value = choose(p, phi->type, each->taken, value_of(p, phi->operands[i]), value);
    return value;
}

static void write_switch(pairer *p, const gim_block *block, const gim_instruction *branch,
                         pair here) {
    pair selector = value_of(p, branch->operands[0]), matched = p->no;
    uint32_t type = gim_module_get(p->module, branch->operands[0])->type;
    for (int i = 2; i < branch->count; i += 2) {
        pair label =
            both(gim_module_global(p->module, SpvOpConstant, type, &branch->operands[i], 1));
        pair equal = emit(p, SpvOpIEqual, p->bool_type, (pair[]){selector, label}, 2);
        add_edge(p, block, branch->operands[i + 1], logical_and(p, here, equal));
        matched = logical_or(p, matched, equal);
    }
    add_edge(p, block, branch->operands[1], logical_and(p, here, logical_not(p, matched)));
}

/* The opening test of `last_test`, if that is this block, is known to fail. */
static void write_block(pairer *p, const gim_block *block, pair here, const gim_block *last_test) {
    p->reached[block - p->flow->blocks] = here;
    GIM_EACH_POINTER (gim_instruction, instruction, block->code) {
        if (instruction->op != SpvOpStore && !gim_is_pure(p->module, instruction))
            continue;
        g_autofree pair *operands = g_new(pair, instruction->count + 1);
        for (int i = 0; i < instruction->count; i++)
            operands[i] = instruction->is_id[i] ? value_of(p, instruction->operands[i])
                                                : both(instruction->operands[i]);
        pair result =
            instruction->op == SpvOpUndef
                ? both(gim_module_null(p->module, instruction->type))
                : emit(p, instruction->op, instruction->type, operands, instruction->count);
        p->values[instruction->id] = result;
    }

    const gim_instruction *branch = gim_block_last(block);
    if (branch->op == SpvOpBranch) {
        add_edge(p, block, branch->operands[0], here);
    } else if (branch->op == SpvOpBranchConditional) {
        pair condition = block == last_test ? p->no : value_of(p, branch->operands[0]);
        add_edge(p, block, branch->operands[1], logical_and(p, here, condition));
        add_edge(p, block, branch->operands[2], logical_and(p, here, logical_not(p, condition)));
    } else if (branch->op == SpvOpSwitch) {
        write_switch(p, block, branch, here);
    }
}

/* Whether everything that enters the selection at `header` comes out at its merge block. */
static bool reconverges(const pairer *p, const gim_block *header) {
    for (const gim_block *block = header; block < header->merge; block++)
        for (int i = 0; gim_successor(gim_block_last(block), i); i++) {
            const gim_block *next = gim_flow_home(p->flow, gim_successor(gim_block_last(block), i));
            if (next <= header || next > header->merge)
                return false;
        }
    return true;
}

static void write_loop(pairer *p, const gim_block *loop, pair entered);

static void write_range(pairer *p, const gim_block *first, const gim_block *end,
                        const gim_block *last_test) {
    g_autoptr(GHashTable) headers = g_hash_table_new(NULL, NULL); /* by reconverging merge block */
    for (const gim_block *block = first; block < end; block++) {
        GArray *edges = edges_into(p, block);
        if (!edges->len)
            continue;
        const gim_block *header = g_hash_table_lookup(headers, block);
        pair here = header ? p->reached[header - p->flow->blocks] : any_edge(p, block);
        /* A loop has already settled the phis of its merge block. */
        GIM_EACH_POINTER (gim_instruction, phi, block->code)
            if (phi->op == SpvOpPhi && g_array_index(edges, edge, 0).from)
                p->values[phi->id] = resolve_phi(p, block, phi);
        g_array_set_size(edges, 0);

        if (gim_block_is_loop(block)) {
            write_loop(p, block, here);
            block = block->merge - 1;
            continue;
        }
        write_block(p, block, here, last_test);
        if (block->merge && reconverges(p, block))
            g_hash_table_insert(headers, block->merge, (void *)block);
    }
}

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
    write_block(p, loop, p->yes, is_last ? loop->test : NULL);
    write_range(p, loop + 1, loop->merge, is_last ? loop->test : NULL);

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

static void start_block(pairer *p, uint32_t label) {
    gim_emit_label(p->module, p->code, p->label = label);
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

static void write_rolled(pairer *p, const gim_block *loop, GArray *list, pair entered) {
    gim_module *module = p->module;
    uint32_t before = p->label, header = gim_module_new_id(module),
             body = gim_module_new_id(module);
    uint32_t latch = gim_module_new_id(module), merge = gim_module_new_id(module);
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
    p->gate = running.value;
    running.value = write_turn(p, loop, list, running.value, false);
    close_phis(&running);
    GIM_EACH (carried, each, list)
        close_phis(each);
    pair either = logical_or(p, both(running.value.of[0]), both(running.value.of[1]));
    gim_emit(module, p->code, SpvOpBranchConditional, 0, GIM_WORDS(either.of[0], latch, merge));
    start_block(p, latch);
    gim_emit(module, p->code, SpvOpBranch, 0, GIM_WORDS(header));
    start_block(p, merge);
}

static void write_loop(pairer *p, const gim_block *loop, pair entered) {
    g_autoptr(GArray) list = find_carried(p, loop);
    pair outer_gate = p->gate, counts = logical_and(p, outer_gate, entered), running = p->yes;
    int trips = gim_unrolled_trips(p->flow, loop);
    if (trips < 0)
        write_rolled(p, loop, list, counts);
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

/* Gives the second pixel a global of its own in place of `name`. */
static void split_global(pairer *p, const char *name, const char *second_name) {
    const gim_instruction *first = gim_module_get(p->module, gim_module_find(p->module, name));
    if (!first)
        return;
    uint32_t second =
        gim_emit(p->module, p->module->globals, SpvOpVariable, first->type, first->operands, 1)->id;
    g_hash_table_insert(p->module->names, GUINT_TO_POINTER(second), g_strdup(second_name));
    p->values[first->id] = (pair){{first->id, second}};
}

bool gim_pair_pixels(gim_module *module) {
    g_autoptr(gim_flow) flow = gim_flow_new(module, 0);
    if (!gim_pairing_pays(flow))
        return false;

    uint32_t bool_type = gim_module_global(module, SpvOpTypeBool, 0, NULL, 0);
    pair yes = both(gim_module_global(module, SpvOpConstantTrue, bool_type, NULL, 0));
    pair no = both(gim_module_global(module, SpvOpConstantFalse, bool_type, NULL, 0));
    g_autofree pair *values = g_new0(pair, module->by_id->len);
    g_autofree pair *reached = g_new0(pair, flow->count);
    g_autoptr(GPtrArray) edges = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
    for (int i = 0; i < flow->count; i++)
        g_ptr_array_add(edges, GIM_ARRAY(edge));
    pairer p = {module,  flow, g_ptr_array_new(), 0,   values, (GArray **)edges->pdata,
                reached, yes,  bool_type,         yes, no};
    split_global(&p, GIM_PLACEMENT, GIM_SECOND_PLACEMENT);
    split_global(&p, GIM_OUTPUT, GIM_SECOND_OUTPUT);

    g_ptr_array_add(p.code, module->code->pdata[0]);
    start_block(&p, gim_module_new_id(module));
    edge start = {0, yes};
    g_array_append_val(p.edges[0], start);
    write_range(&p, flow->blocks, flow->blocks + flow->count, NULL);
    gim_emit(module, p.code, SpvOpReturn, 0, NULL, 0);
    gim_emit(module, p.code, SpvOpFunctionEnd, 0, NULL, 0);
    gim_module_set_code(module, p.code);
    return true;
}
