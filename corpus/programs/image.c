/* Encodes generated pictures in five formats, decodes them again, and resizes them. */
#define STBI_NO_STDIO
#define STBI_NO_GIF /* There is no encoder for these three, so they would never run. */
#define STBI_NO_PSD
#define STBI_NO_PIC
#define STB_IMAGE_IMPLEMENTATION
#define STB_IMAGE_WRITE_IMPLEMENTATION
#define STB_IMAGE_RESIZE_IMPLEMENTATION
#include <stb/stb_image.h>
#include <stb/stb_image_resize.h>
#include <stb/stb_image_write.h>

#include "driver.h"

enum { WIDTH = 61, HEIGHT = 43 };

static unsigned char pixels[WIDTH * HEIGHT * 4];
static unsigned char file[1 << 17];
static int file_size;

static void append(void *context, void *data, int size)
{
    (void)context;
    CHECK(file_size + size <= (int)sizeof file);
    memcpy(file + file_size, data, (size_t)size);
    file_size += size;
}

/* Flat areas, gradients and noise, so that runs, matches and literals all occur. */
static void paint(int channels)
{
    for (int i = 0; i < WIDTH * HEIGHT * channels; i++) {
        int c = i % channels, x = i / channels % WIDTH, y = i / channels / WIDTH;
        int value = x < 20   ? y / 8 * 40 + c * 9
                    : x < 45 ? x * 3 + y * (c + 1)
                             : (int)(random32() & 255);
        pixels[i] = (unsigned char)value;
    }
}

/* Decodes the pending file to every channel count and depth, then discards it. */
static void decode(const char *label, int lossless_channels)
{
    uint64_t sum = checksum(1, file, (size_t)file_size);
    int w, h, n;
    CHECK(stbi_info_from_memory(file, file_size, &w, &h, &n));
    for (int want = 1; want <= 4; want++) {
        size_t count = (size_t)(w * h * want);
        stbi_set_flip_vertically_on_load(want == 2 && lossless_channels != 2);
        unsigned char *narrow = stbi_load_from_memory(file, file_size, &w, &h, &n, want);
        unsigned short *wide = stbi_load_16_from_memory(file, file_size, &w, &h, &n, want);
        CHECK(narrow && wide);
        CHECK(want != lossless_channels || memcmp(narrow, pixels, count) == 0);
        sum = checksum(checksum(sum, narrow, count), wide, 2 * count);
        stbi_image_free(narrow);
        stbi_image_free(wide);
    }
    report(label, sum);
    file_size = 0;
}

static void decode_hdr(int channels)
{
    static float light[WIDTH * HEIGHT * 4];
    int w, h, n;
    for (int i = 0; i < WIDTH * HEIGHT * channels; i++)
        light[i] = pixels[i] / 64.0f;
    CHECK(stbi_write_hdr_to_func(append, NULL, WIDTH, HEIGHT, channels, light));
    float *back = stbi_loadf_from_memory(file, file_size, &w, &h, &n, 3);
    CHECK(back);
    report("hdr", checksum(1, back, (size_t)(w * h * 3) * sizeof *back));
    stbi_image_free(back);
    file_size = 0;
}

static void decode_pnm(int channels)
{
    file_size =
        sprintf((char *)file, "P%d\n# test\n%d %d\n255\n", channels == 1 ? 5 : 6, WIDTH, HEIGHT);
    append(NULL, pixels, WIDTH * HEIGHT * channels);
    decode("pnm", channels);
}

static void resize(int channels)
{
    static unsigned char out[96 * 64 * 4];
    uint64_t sum = 1;
    for (int filter = STBIR_FILTER_BOX; filter <= STBIR_FILTER_MITCHELL; filter++) {
        int w = filter & 1 ? 96 : 23, h = filter & 2 ? 64 : 17;
        CHECK(stbir_resize_uint8_generic(pixels, WIDTH, HEIGHT, 0, out, w, h, 0, channels,
                                         channels == 4 ? 3 : STBIR_ALPHA_CHANNEL_NONE, 0,
                                         (stbir_edge)(1 + filter % 4), (stbir_filter)filter,
                                         (stbir_colorspace)(filter & 1), NULL));
        sum = checksum(sum, out, (size_t)(w * h * channels));
    }
    report("resize", sum);
}

int main(void)
{
    for (int channels = 1; channels <= 4; channels++) {
        paint(channels);
        for (int filter = -1; filter <= 4; filter++) {
            stbi_write_force_png_filter = filter;
            CHECK(stbi_write_png_to_func(append, NULL, WIDTH, HEIGHT, channels, pixels, 0));
            decode("png", channels);
        }
        CHECK(stbi_write_bmp_to_func(append, NULL, WIDTH, HEIGHT, channels, pixels));
        decode("bmp", channels == 3 ? 3 : 0);
        stbi_write_tga_with_rle = channels != 2;
        CHECK(stbi_write_tga_to_func(append, NULL, WIDTH, HEIGHT, channels, pixels));
        decode("tga", channels);
        CHECK(stbi_write_jpg_to_func(append, NULL, WIDTH, HEIGHT, channels, pixels, 24 * channels));
        decode("jpeg", 0);
        decode_hdr(channels);
        if (channels & 1)
            decode_pnm(channels);
        resize(channels);
    }
    return 0;
}
