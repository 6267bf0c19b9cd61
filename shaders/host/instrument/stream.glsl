// A stream of records from one pixel.
//
// GL 4.1 gives an invocation one output. So every block of the target shades the same block of the
// frame, and keeps a different record of the stream.

// The index of the record that the target's first block keeps. At -1 it writes their count instead.
uniform int gim_first_record;

ivec2 gim_block = ivec2(gl_FragCoord.xy) >> gim_block_shift;
int gim_wanted_record = gim_first_record + gim_block.x + gim_block.y * GIM_RECORDS_PER_ROW;
int gim_record_count;
uvec4 gim_record;

#ifdef GIM_VISITS
// Only what follows this call of gim_visit, counting from 0, is recorded, up to the next call.
uniform int gim_wanted_visit;
int gim_visit_count;
void gim_visit() { gim_visit_count++; }
#endif

void gim_emit(const uvec4 record) {
#ifdef GIM_VISITS
    if (gim_visit_count != gim_wanted_visit + 1) return;
#endif
    if (gim_record_count == gim_wanted_record) gim_record = record;
    gim_record_count++;
}

// The 1 tells a pixel that ran from one that no mesh covers.
uvec4 gim_stream_output() {
    return gim_wanted_record < 0 ? uvec4(gim_record_count, 1, 0, 0) : gim_record;
}
