/* Builds a scene by set and push, renders it, and prints the colour of its middle pixel.
 *
 *   cc host.c $(pkg-config --cflags --libs raymason) -o host
 */
#include <raymason.h>
#include <stdio.h>
#include <stdlib.h>

enum { SIDE = 15 };

static void check(RmStatus status) {
    if (status != RM_OK) {
        fprintf(stderr, "%s\n", rm_error_text());
        exit(1);
    }
}

static RmBlock add(RmScene scene, const char *type, const char *name) {
    RmBlock block;
    check(rm_block_create(scene, type, name, &block));
    return block;
}

static bool show_progress(float fraction, void *stream) {
    fprintf(stream, "\r%3.0f%%", 100 * fraction);
    return true;
}

int main(void) {
    RmRegistry registry;
    RmScene scene;
    RmBlock settings;
    check(rm_registry_new(&registry));
    check(rm_scene_new(registry, &scene));
    check(rm_block_find(scene, "settings", &settings));
    check(rm_set_int(settings, "width", SIDE));
    check(rm_set_int(settings, "height", SIDE));
    check(rm_set_int(settings, "samples", 4));

    RmBlock eye = add(scene, "node", "eye"), lens = add(scene, "perspective_camera", "");
    check(rm_set_float(lens, "fov", 10));
    check(rm_set_block(eye, "object", lens));
    check(rm_set_vector(eye, "transform.translate", 0, 0, 5));

    RmBlock key = add(scene, "point_light", "key");
    check(rm_set_point(key, "position", 0, 0, 10));
    check(rm_set_color(key, "color", 1, 1, 1));
    check(rm_set_float(key, "power", 4000));
    check(rm_set_bool(key, "shadow", true));

    RmBlock green = add(scene, "rgb", "green"), mix = add(scene, "mixer", "mix");
    check(rm_set_float(green, "green", 1));
    check(rm_push_color(mix, "input", 1, 0, 0));
    check(rm_push_string(mix, "input", "green"));
    check(rm_push_color(mix, "input", 0, 0, 1));
    check(rm_push_float(mix, "inputweight", 0.5));
    check(rm_push_float(mix, "inputweight", 0.3));
    check(rm_push_float(mix, "inputweight", 0.2));

    const float corners[] = {-2, -2, 0, 2, -2, 0, 0, 2, 0};
    RmBlock mesh = add(scene, "tri_mesh", ""), paint = add(scene, "diffuse", "");
    RmBlock sail = add(scene, "node", "sail");
    check(rm_set_array(mesh, "positions", RM_ARRAY_POINT, corners, 3));
    check(rm_set_block(paint, "color", mix));
    check(rm_set_block(sail, "object", mesh));
    check(rm_set_block(sail, "material.surface", paint));

    static float rgba[SIDE][SIDE][4];
    RmRenderOptions options = {.size = sizeof options, .progress = show_progress, .user = stderr};
    check(rm_render(scene, &options, &rgba[0][0][0], SIDE * SIDE * 4));
    fprintf(stderr, "\n");
    const float *middle = rgba[SIDE / 2][SIDE / 2];
    printf("%.2f %.2f %.2f\n", middle[0], middle[1], middle[2]);

    check(rm_scene_free(scene));
    check(rm_registry_free(registry));
    return 0;
}
