/* Moves, culls and ray-tests objects with cglm: scalar and SSE floating point.
 * Totals are rounded, because the IR may fuse a multiply with an add or leave them apart. */
#include <cglm/cglm.h>

#include "driver.h"

static float random_unit(void)
{
    return (float)(random32() >> 16) / 32768.0f - 1.0f;
}

static void random_vector(vec3 out, float scale)
{
    for (int i = 0; i < 3; i++)
        out[i] = random_unit() * scale;
}

static double total(mat4 m)
{
    double sum = 0;
    for (int i = 0; i < 16; i++)
        sum += m[i / 4][i % 4] * (1 + i % 3);
    return sum;
}

double transforms(void)
{
    vec3 axis, offset, scale = {1.5f, 0.75f, 1.25f};
    vec4 translation;
    mat4 model, inverse, product, rotation;
    random_vector(axis, 1);
    random_vector(offset, 4);
    glm_translate_make(model, offset);
    glm_rotate(model, 3 * random_unit(), axis);
    glm_scale(model, scale);
    glm_mat4_inv(model, inverse);
    glm_mat4_mul(model, inverse, product);
    CHECK(fabsf(glm_mat4_trace(product) - 4) < 1e-3f);
    glm_decompose(model, translation, rotation, scale);
    glm_mat4_transpose(inverse);
    return total(inverse) + total(rotation) + glm_mat4_det(model);
}

double rotations(void)
{
    vec3 angles, point;
    versor from, to, between;
    mat4 m;
    random_vector(angles, 1.4f);
    random_vector(point, 1);
    glm_euler_xyz(angles, m);
    glm_mat4_quat(m, from);
    glm_quatv(to, random_unit(), point);
    glm_quat_slerp(from, to, glm_ease_cubic_inout(fabsf(random_unit())), between);
    glm_quat_mul(between, from, to);
    glm_quat_rotatev(to, angles, point);
    glm_quat_mat4(to, m);
    return total(m) + glm_vec3_norm(point) + glm_ease_bounce_out(fabsf(random_unit()));
}

int visible(void)
{
    vec3 eye, center = {0, 0, 0}, up = {0, 1, 0}, box[2];
    vec4 planes[6];
    mat4 view, projection, both;
    random_vector(eye, 10);
    random_vector(box[0], 12);
    glm_vec3_adds(box[0], 1.5f, box[1]);
    glm_lookat(eye, center, up, view);
    glm_perspective(glm_rad(60), 1.5f, 0.5f, 30, projection);
    glm_mat4_mul(projection, view, both);
    glm_frustum_planes(both, planes);
    return glm_aabb_frustum(box, planes);
}

int hits(void)
{
    vec3 origin = {0, 0, -3}, direction = {0, 0, 1}, corner[3];
    float distance;
    for (int i = 0; i < 3; i++)
        random_vector(corner[i], 2);
    return glm_ray_triangle(origin, direction, corner[0], corner[1], corner[2], &distance);
}

int main(void)
{
    for (int round = 0; round < 8; round++) {
        double moved = 0, turned = 0;
        int seen = 0, hit = 0;
        for (int i = 0; i < 100; i++) {
            moved += transforms();
            turned += rotations();
            seen += visible();
            hit += hits();
        }
        printf("%.1f %.1f %d %d\n", moved, turned, seen, hit);
    }
    return 0;
}
