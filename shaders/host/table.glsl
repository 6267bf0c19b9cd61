// A test as rows of data; see inspect/test_table.h. A row's first word is 256 times its shape's
// number, plus its own length in uvec4. The rest are the bits of its numbers. Zeros end the table.
const int gim_table_size = 128, gim_row_size = 16;
uniform uvec4 gim_table[gim_table_size];

uvec4 gim_row[gim_row_size];
int gim_rows_read;

// Returns the next row's shape, or 0. The driver drops the reads that no shape needs.
uint gim_next_row() {
    bool is_past_end = gim_rows_read >= gim_table_size;
    for (int i = 0; i < gim_row_size; i++)
        gim_row[i] = gim_table[min(gim_rows_read + i, gim_table_size - 1)];
    gim_rows_read += int(gim_row[0].x & 255u);
    return is_past_end ? 0u : gim_row[0].x >> 8;
}
