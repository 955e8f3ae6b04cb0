// Unpacks the build's vertices. `mesh/packed/vertex.rs` describes the formats.
#define_import_path blockyard::packed

// All that is known of a point on a surface.
struct Point {
    world: vec3<f32>,
    normal: vec3<f32>,
    // sRGB.
    colour: vec3<f32>,
    // How much ambient light the blocks around let through.
    openness: f32,
    // The lamps' colour is in `rgb`, and the share of the sky in `a`.
    light: vec4<f32>,
    uv: vec2<f32>,
    // A seam is drawn wherever either of these is a whole number.
    seam: vec2<f32>,
    layer: u32,
    // 1 for a surface that shines at night, and otherwise 0.
    lamp: f32,
}

// Without a GPU, signed integers become floats much sooner than unsigned ones do.
fn fields(bits: vec3<u32>, mask: u32) -> vec3<f32> {
    return vec3<f32>(vec3<i32>(bits & vec3(mask)));
}

#ifdef GRID_VERTEX
struct PackedVertex {
    @location(0) corner: u32,
    @location(1) surface: u32,
    @location(2) light: vec4<f32>,
}

fn unpack(in: PackedVertex) -> Point {
    var point: Point;
    const BASE = 2176u;
    let z_and_y = in.corner / BASE;
    let y = z_and_y / BASE;
    point.world = (fields(vec3(in.corner - BASE * z_and_y, y, z_and_y - BASE * y), 4095u) - 64.0) * 0.5;
    let sense = select(-1.0, 1.0, (in.surface & (1u << 26u)) != 0u);
    point.normal = select(vec3(0.0), vec3(sense), vec3((in.surface >> 24u) & 3u) == vec3(0u, 1u, 2u));
    point.colour = fields(vec3(in.surface, in.surface >> 8u, in.surface >> 16u), 255u) * (1.0 / 255.0);
    point.openness = f32(i32(in.surface >> 27u)) * (1.0 / 30.0);
    point.light = in.light;
    return point;
}
#else
struct PackedVertex {
    @location(0) position: vec3<f32>,
    @location(1) surface: u32,
    @location(2) colour: vec4<f32>,
    @location(3) light: vec4<f32>,
    @location(4) uv: u32,
    @location(5) seam: u32,
    @location(6) instance_offset: vec3<f32>,
    @location(7) instance_colour: vec4<f32>,
    @location(8) instance_light: vec4<f32>,
}

fn repeats(steps: u32) -> vec2<f32> {
    return fields(vec3(steps, steps >> 16u, 0u), 65535u).xy * (1.0 / 1024.0);
}

fn unpack(in: PackedVertex) -> Point {
    var point: Point;
    point.world = in.position + in.instance_offset;
    point.normal = (fields(vec3(in.surface, in.surface >> 6u, in.surface >> 12u), 63u) - 31.0) * (1.0 / 31.0);
    point.colour = select(in.colour.rgb, in.instance_colour.rgb, (in.surface >> 31u) != 0u);
    point.openness = in.colour.a;
    point.light = in.light + in.instance_light;
    point.uv = repeats(in.uv);
    point.seam = repeats(in.seam);
    point.layer = (in.surface >> 18u) & 4095u;
    point.lamp = f32(i32((in.surface >> 30u) & 1u));
    return point;
}
#endif
