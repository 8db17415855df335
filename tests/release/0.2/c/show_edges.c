/* Draws the edges of each triangle: the shader of shaders/show-edges, as a plugin in C.
 *
 *   cc -shared -fPIC -O2 -I renderer/c-api/include examples/c/show_edges.c -o libedges.so -lm
 */
#include <float.h>
#include <math.h>
#include <raymason_plugin.h>

typedef struct ShowEdges {
    RmFloatInput thickness;
    RmColorInput edgecolor;
    RmColorInput incolor;
} ShowEdges;

static const RmParam params[] = {
    {RM_PARAM(ShowEdges, thickness, "Half the width of a line."), .initial = {0.02},
     .flags = RM_HAS_MIN, .min = 0, .unit = "m"},
    {RM_PARAM(ShowEdges, edgecolor, "Colour of the lines."), .initial = {1, 1, 1}},
    {RM_PARAM(ShowEdges, incolor, "Colour between the lines.")},
};

static RmVector between(RmPoint from, RmPoint to) {
    RmVector offset = {to.x - from.x, to.y - from.y, to.z - from.z};
    return offset;
}

static float dot(RmVector a, RmVector b) { return a.x * b.x + a.y * b.y + a.z * b.z; }

static float distance_to_edge(RmPoint point, RmPoint start, RmPoint end) {
    RmVector edge = between(start, end), offset = between(start, point);
    /* An edge with no length is its own start. */
    float along = fminf(fmaxf(dot(offset, edge) / fmaxf(dot(edge, edge), FLT_MIN), 0), 1);
    RmPoint nearest = {start.x + edge.x * along, start.y + edge.y * along,
                       start.z + edge.z * along};
    RmVector gap = between(nearest, point);
    return sqrtf(dot(gap, gap));
}

static bool show_edges(RmColor *result, const RmState *state, const void *self) {
    const ShowEdges *edges = (const ShowEdges *)self;
    RmPoint corners[3];
    float thickness;
    if (rm_triangle(corners, state)) {
        if (!rm_eval_float(&thickness, state, &edges->thickness))
            return false;
        for (int i = 0; i < 3; i++)
            if (distance_to_edge(state->head.point, corners[i], corners[(i + 1) % 3]) < thickness)
                return rm_eval_color(result, state, &edges->edgecolor);
    }
    return rm_eval_color(result, state, &edges->incolor);
}

static uint32_t version(void) { return 1; }

static const RmShader shaders[] = {{
    .name = "show_edges_c",
    .doc = "Draws the edges of each triangle.",
    .params = params,
    .param_count = RM_COUNT(params),
    .struct_size = sizeof(ShowEdges),
    .main_color = show_edges,
    .version = version,
}};

RM_PLUGIN("edges", shaders)
