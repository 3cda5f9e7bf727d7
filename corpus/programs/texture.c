/* Builds noise textures, block-compresses them, packs an atlas, and finds connected regions. */
#include "driver.h"

#define STB_PERLIN_IMPLEMENTATION
#define STB_DXT_IMPLEMENTATION
#define STB_RECT_PACK_IMPLEMENTATION
#define STB_DIVIDE_IMPLEMENTATION
#define STB_CONNECTED_COMPONENTS_IMPLEMENTATION
#define STBCC_GRID_COUNT_X_LOG2 6
#define STBCC_GRID_COUNT_Y_LOG2 6
#include <stb/stb_connected_components.h>
#include <stb/stb_divide.h>
#include <stb/stb_dxt.h>
#include <stb/stb_perlin.h>
#include <stb/stb_rect_pack.h>

enum { SIDE = 64 };

static unsigned char texture[SIDE][SIDE][4];

static unsigned char to_byte(float noise)
{
    float level = 128 + 110 * noise;
    return (unsigned char)(level < 0 ? 0 : level > 255 ? 255 : level);
}

static void paint(void)
{
    for (int y = 0; y < SIDE; y++)
        for (int x = 0; x < SIDE; x++) {
            float u = (x < 8 ? 8 : x) / 9.0f - 3, v = (y < 8 ? 8 : y) / 7.0f - 3;
            texture[y][x][0] = to_byte(stb_perlin_fbm_noise3(u, v, 0.3f, 2, 0.5f, 4));
            texture[y][x][1] = to_byte(stb_perlin_ridge_noise3(u, v, 1.7f, 2, 0.5f, 1, 3));
            texture[y][x][2] = to_byte(stb_perlin_turbulence_noise3(u, v, 2.1f, 2, 0.5f, 3));
            texture[y][x][3] = to_byte(stb_perlin_noise3_wrap_nonpow2(u, v, 0.5f, 5, 7, 3, 9));
        }
    report("perlin", checksum(1, texture, sizeof texture));
}

static void compress(void)
{
    uint64_t sum = 1;
    for (int y = 0; y < SIDE; y += 4)
        for (int x = 0; x < SIDE; x += 4) {
            unsigned char block[64], out[16];
            for (int row = 0; row < 4; row++)
                memcpy(block + 16 * row, (unsigned char *)texture + 4 * ((y + row) * SIDE + x), 16);
            stb_compress_dxt_block(out, block, 0, STB_DXT_NORMAL);
            sum = checksum(sum, out, 8);
            stb_compress_dxt_block(out, block, 1, STB_DXT_HIGHQUAL);
            sum = checksum(sum, out, 16);
            stb_compress_bc4_block(out, block);
            sum = checksum(sum, out, 8);
            stb_compress_bc5_block(out, block);
            sum = checksum(sum, out, 16);
        }
    report("dxt", sum);
}

static void pack(int heuristic)
{
    stbrp_context context;
    stbrp_node nodes[256];
    stbrp_rect rect = {0};
    uint64_t sum = 1;
    stbrp_init_target(&context, 256, 256, nodes, 256);
    stbrp_setup_heuristic(&context, heuristic);
    /* One at a time: the order qsort gives to rectangles of equal size is unspecified. */
    for (int i = 0; i < 300; i++) {
        rect.w = (int)(1 + random32() % 30);
        rect.h = (int)(1 + random32() % 30);
        if (stbrp_pack_rects(&context, &rect, 1))
            sum = mix(sum, (uint64_t)(rect.x * 256 + rect.y));
    }
    report("atlas", sum);
}

static void regions(void)
{
    static unsigned char solid[SIDE * SIDE];
    stbcc_grid *grid = calloc(1, stbcc_grid_sizeof());
    uint64_t sum = 1;
    CHECK(grid);
    for (int i = 0; i < SIDE * SIDE; i++)
        solid[i] = texture[i / SIDE][i % SIDE][0] > 135;
    stbcc_init_grid(grid, solid, SIDE, SIDE);
    for (int i = 0; i < 2000; i++) {
        uint32_t r = random32();
        if (i % 10 == 0)
            stbcc_update_grid(grid, r & 63, r >> 6 & 63, r >> 30 & 1);
        sum = mix(sum, (uint64_t)stbcc_query_grid_node_connection(grid, r & 63, r >> 6 & 63,
                                                                  r >> 12 & 63, r >> 18 & 63));
    }
    report("regions", sum);
    free(grid);
}

static void divide(void)
{
    uint64_t sum = 1;
    for (int a = -300; a <= 300; a += 7)
        for (int b = -41; b <= 41; b += 2) {
            CHECK(stb_div_trunc(a, b) * b + stb_mod_trunc(a, b) == a);
            sum = mix(mix(sum, (uint64_t)stb_div_floor(a, b)), (uint64_t)stb_mod_floor(a, b));
            sum = mix(mix(sum, (uint64_t)stb_div_eucl(a, b)), (uint64_t)stb_mod_eucl(a, b));
        }
    report("divide", sum);
}

int main(void)
{
    paint();
    compress();
    pack(STBRP_HEURISTIC_Skyline_BL_sortHeight);
    pack(STBRP_HEURISTIC_Skyline_BF_sortHeight);
    regions();
    divide();
    return 0;
}
