// Runs a test that compile/spirv/interpret.c has turned into moves; compile/moves.h has their layout.
uniform usamplerBuffer gim_moves;
uniform int gim_first_move;

const int gim_most_moves = 30000, gim_most_turns = 128;
const uint gim_from_constant = 0u, gim_from_memory = 1u;
const uint gim_then_next = 0u, gim_then_jump = 1u, gim_then_operate = 2u, gim_then_stop = 3u;

// llvmpipe is slow to compile each access to an array that is indexed at run time. So operations
// never touch the memory: they read the words moved last, and leave results for the next moves.
uint gim_memory[128];
uvec4 gim_operands[16], gim_results[8];

void gim_operate(const uint shape);

void gim_shift(const uint word) {
    for (int i = 15; i > 0; i--) gim_operands[i] = uvec4(gim_operands[i - 1].w, gim_operands[i].xyz);
    gim_operands[0] = uvec4(word, gim_operands[0].xyz);
    for (int i = 0; i < 7; i++) gim_results[i] = uvec4(gim_results[i].yzw, gim_results[i + 1].x);
    gim_results[7] = gim_results[7].yzww;
}

// Counts no assertions unless the test ran to its end. It is abandoned if it takes too many moves or
// turns of its loops, or if the next pixels go another way, which would spoil derivatives.
//
// Both loops are tested at the top: Mesa 22.3 corrupts what a pixel takes out of the bottom of a loop
// that other pixels go on with.
void gim_interpret() {
    int next = gim_first_move, moves = 0, turns = 0;
    uint then = gim_then_next, argument;
    bool abandoned;
    while (then != gim_then_stop) {
        // Apart from the operations, because some drivers run all of those whichever is chosen.
        for (then = gim_then_next; then < gim_then_operate;) {
            uvec2 move = texelFetch(gim_moves, next).xy;
            uint from = move.x & 3u, stored = gim_memory[move.y & 127u];
            uint word = from == gim_from_constant ? move.y : from == gim_from_memory ? stored : gim_results[0].x;
            gim_memory[move.x >> 4 & 127u] = word;
            gim_shift(word);
            abandoned = fwidth(float(next)) != 0.0 || ++moves > gim_most_moves || turns > gim_most_turns;
            then = abandoned ? gim_then_stop : move.x >> 2 & 3u;
            argument = move.x >> 12;
            bool jumps = then == gim_then_jump && word != 0u;
            turns += int(jumps && int(argument) <= next);
            next = jumps ? int(argument) : next + 1;
        }
        gim_operate(then == gim_then_operate ? argument : 0u);
    }
    if (abandoned) gim_assertions = 0u;
}
