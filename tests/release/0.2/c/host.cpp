// Builds a scene by set and push, renders it, and prints the colour of its middle pixel.
//
//   c++ -std=c++17 host.cpp $(pkg-config --cflags --libs raymason) -o host
#include <raymason.h>

#include <cstdio>
#include <stdexcept>
#include <vector>

namespace {

void check(RmStatus status) {
    if (status != RM_OK)
        throw std::runtime_error(rm_error_text());
}

class Scene {
  public:
    Scene() {
        RmRegistry registry;
        check(rm_registry_new(&registry));
        const RmStatus status = rm_scene_new(registry, &handle);
        rm_registry_free(registry);
        check(status);
    }
    Scene(const Scene &) = delete;
    Scene &operator=(const Scene &) = delete;
    ~Scene() { rm_scene_free(handle); }

    RmBlock add(const char *type, const char *name = "") {
        RmBlock block;
        check(rm_block_create(handle, type, name, &block));
        return block;
    }

    std::vector<float> render(int side) {
        RmBlock settings;
        check(rm_block_find(handle, "settings", &settings));
        for (const char *size : {"width", "height"})
            check(rm_set_int(settings, size, side));
        check(rm_set_int(settings, "samples", 4));
        std::vector<float> rgba(4 * side * side);
        check(rm_render(handle, nullptr, rgba.data(), rgba.size()));
        return rgba;
    }

  private:
    RmScene handle = 0;
};

} // namespace

int main() try {
    Scene scene;
    const RmBlock eye = scene.add("node", "eye");
    check(rm_set_block(eye, "object", scene.add("perspective_camera")));
    check(rm_set_float(eye, "object.fov", 10));
    check(rm_set_vector(eye, "transform.translate", 0, 0, 5));

    const RmBlock key = scene.add("point_light", "key");
    check(rm_set_point(key, "from", 0, 0, 10));
    check(rm_set_float(key, "power", 4000));

    const RmBlock mix = scene.add("mixer", "mix");
    for (const char *color : {"#ff0000", "#00ff00", "#0000ff"})
        check(rm_push_string(mix, "input", color));
    for (const double weight : {0.5, 0.3, 0.2})
        check(rm_push_float(mix, "inputweight", weight));

    const RmBlock wall = scene.add("node", "wall");
    check(rm_set_block(wall, "object", scene.add("rectangle")));
    check(rm_set_block(wall, "material.surface", scene.add("diffuse")));
    check(rm_set_block(wall, "material.surface.color", mix));

    const std::vector<float> rgba = scene.render(15);
    const float *middle = &rgba[4 * (15 * 15 / 2)];
    std::printf("%.2f %.2f %.2f\n", middle[0], middle[1], middle[2]);
} catch (const std::exception &error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 1;
}
