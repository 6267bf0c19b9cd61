/* The blocks and branches of a paired program. */
#include "compile/llvmpipe/instructions.h"
#include "compile/llvmpipe/pairer.h"

static void add_edge(pairer *p, const gim_block *from, uint32_t to, pair taken) {
    if (same(taken, p->no))
        return;
    edge added = {.from = from->label, .taken = taken};
    g_array_append_val(edges_into(p, gim_flow_home(p->flow, to)), added);
}

static void write_switch(pairer *p, const gim_block *block, pair here) {
    const gim_instruction *branch = gim_block_last(block);
    pair selector = value_of(p, branch->operands[0]);
    uint32_t type = gim_type_id(p->module, branch->operands[0]);
    pair matched = p->no;
    for (int i = 2; i < branch->count; i += 2) {
        pair value = both(gim_module_constant(p->module, type, branch->operands[i]));
        pair equal = emit(p, SpvOpIEqual, p->bool_type, (pair[]){selector, value}, 2);
        add_edge(p, block, branch->operands[i + 1], logical_and(p, here, equal));
        matched = logical_or(p, matched, equal);
    }
    pair unmatched = logical_not(p, matched);
    add_edge(p, block, branch->operands[1], logical_and(p, here, unmatched));
}

/* Turns the block's last instruction into edges. */
static void write_branch(pairer *p, const gim_block *block, pair here, bool fails) {
    const gim_instruction *branch = gim_block_last(block);
    if (branch->op == SpvOpBranch) {
        add_edge(p, block, branch->operands[0], here);
    } else if (branch->op == SpvOpBranchConditional) {
        pair condition = fails ? p->no : value_of(p, branch->operands[0]);
        add_edge(p, block, branch->operands[1], logical_and(p, here, condition));
        pair opposite = logical_not(p, condition);
        add_edge(p, block, branch->operands[2], logical_and(p, here, opposite));
    } else if (branch->op == SpvOpSwitch) {
        write_switch(p, block, here);
    }
}

static pair write_instruction(pairer *p, const gim_instruction *instruction) {
    if (instruction->op == SpvOpUndef)
        return both(gim_module_null(p->module, instruction->type));
    g_autofree pair *operands = g_new(pair, instruction->count + 1);
    for (int i = 0; i < instruction->count; i++) {
        uint32_t word = instruction->operands[i];
        operands[i] = instruction->is_id[i] ? value_of(p, word) : both(word);
    }
    return emit(p, instruction->op, instruction->type, operands, instruction->count);
}

void gim_pair_write_block(pairer *p, const gim_block *block, pair here,
                          const gim_block *failing_test) {
    p->reached[gim_block_index(p->flow, block)] = here;
    if (!p->interleaves)
        p->deferred = g_ptr_array_new();
    GIM_EACH_POINTER (gim_instruction, instruction, block->code) {
        if (instruction->op == SpvOpStore)
            write_instruction(p, instruction);
        else if (gim_is_pure(p->module, instruction))
            p->values[instruction->id] = write_instruction(p, instruction);
    }
    if (p->deferred)
        g_ptr_array_extend_and_steal(p->code, g_steal_pointer(&p->deferred));
    write_branch(p, block, here, block == failing_test);
}

/* Whether everything that enters the selection at `header` comes out at its merge block. */
static bool reconverges(const pairer *p, const gim_block *header) {
    for (const gim_block *block = header; block < header->merge; block++) {
        const gim_instruction *branch = gim_block_last(block);
        for (int i = 0; gim_successor(branch, i); i++) {
            const gim_block *next = gim_flow_home(p->flow, gim_successor(branch, i));
            if (next <= header || next > header->merge)
                return false;
        }
    }
    return true;
}

/* Uses up the edges into the block to give its phis their values, and returns which pixels get
 * there. `header` is that of a selection that reconverges at this block, or NULL. */
static pair enter_block(pairer *p, const gim_block *block, const gim_block *header) {
    pair here = header ? p->reached[gim_block_index(p->flow, header)] : any_edge(p, block);
    GArray *edges = edges_into(p, block);
    /* A loop has already settled the phis of its merge block. */
    bool follows_loop = g_array_index(edges, edge, 0).from == 0;
    GIM_EACH_POINTER (gim_instruction, phi, block->code)
        if (phi->op == SpvOpPhi && !follows_loop)
            p->values[phi->id] = resolve_phi(p, block, phi);
    g_array_set_size(edges, 0);
    return here;
}

void gim_pair_write_range(pairer *p, const gim_block *first, const gim_block *end,
                          const gim_block *failing_test) {
    /* From a merge block to its header, for the selections that reconverge. */
    g_autoptr(GHashTable) headers = g_hash_table_new(NULL, NULL);
    for (const gim_block *block = first; block < end; block = gim_block_skip(block)) {
        if (edges_into(p, block)->len == 0)
            continue;
        pair here = enter_block(p, block, g_hash_table_lookup(headers, block));
        if (gim_block_is_loop(block)) {
            gim_pair_write_loop(p, block, here);
            continue;
        }
        gim_pair_write_block(p, block, here, failing_test);
        if (block->merge && reconverges(p, block))
            g_hash_table_insert(headers, block->merge, (void *)block);
    }
}
