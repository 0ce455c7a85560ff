// Metalness and roughness under one lamp and a room's light. Colours are stored with a gamma of 2.
const vec3 LAMP_LIGHT = vec3(0.74, 0.70, 0.63);
const vec3 SKY_LIGHT = vec3(0.50, 0.53, 0.58);
const vec3 FIELD_BOUNCE = vec3(0.13, 0.24, 0.15), ROOM_BOUNCE = vec3(0.17, 0.14, 0.12);
const float FILL_LIGHT = 0.24;  // from the viewer's side

// The shares of the lamp and of the ceiling that a point sees through the opening between the walls.
vec2 visibility(vec4 to_walls, float height) {
    float depth = max(cabinet.z - height, 1e-3);
    vec4 sines = to_walls * inversesqrt(to_walls * to_walls + depth * depth);
    vec4 clearance = to_walls + vec4(LAMP.xy, -LAMP.xy) * (depth / LAMP.z);
    vec4 lit = smoothstep(-1.0, 1.0, clearance * (0.6 / (LAMP_SIZE * depth)));
    return vec2(lit.x * lit.y * lit.z * lit.w, 0.25 * (sines.x + sines.z) * (sines.y + sines.w));
}

// What a mirror would show: the floor, dim walls, the ceiling and two long lights on it, blurred by roughness.
vec3 surroundings(vec3 ray, float roughness, vec3 bounce, float boost) {
    float blur = 0.05 + roughness * roughness * 2.5;
    float up = clamp(0.5 + ray.z / (0.25 + blur), 0.0, 1.0);
    vec2 lights = clamp(0.5 + (vec2(0.13, 0.09) - abs(ray.x - vec2(-0.46, 0.62))) / blur, 0.0, 1.0);
    vec3 above = SKY_LIGHT * (0.07 + 0.42 * ray.z * ray.z) + boost * dot(lights, vec2(0.27, 0.15)) / (0.1 + blur);
    return mix(bounce * 0.7, above, up);
}

// The GGX highlight (Walter and others, 2007), with Kelemen's visibility term.
float highlight(vec3 normal, vec3 toward, float roughness) {
    vec3 halfway = normalize(LAMP + toward);
    float width = roughness * roughness + 0.4 * LAMP_SIZE;
    float aligned = dot(normal, halfway), grazing = dot(LAMP, halfway);
    float spread = aligned * aligned * (width * width - 1.0) + 1.0;
    return width * width / (4.0 * spread * spread * max(grazing * grazing, 0.1));
}

// Linear up to a knee. Above it the brightest channel is compressed, so hues hold, and the brightest light whitens.
vec3 tone_mapped(vec3 light) {
    const float KNEE = 0.7, ROOM = 1.0 - KNEE;
    float peak = max(max(light.r, light.g), max(light.b, KNEE));
    float mapped = 1.0 - ROOM * ROOM / (peak + ROOM - KNEE);
    return sqrt(mix(vec3(mapped), light * (mapped / peak), 1.0 / (0.2 * (peak - mapped) + 1.0)));
}

// `material` is roughness, metalness and glow, and `arriving` is the share of the light that gets here.
vec3 lit_colour(vec3 world, vec3 normal, vec3 colour, vec3 material, float arriving) {
    vec3 toward = normalize(eye.xyz - world), albedo = colour * colour;
    float roughness = material.x, metalness = material.y;
    vec4 to_walls = vec4(world.xy, cabinet.xy - world.xy);
    bool inside = min(min(to_walls.x, to_walls.y), min(to_walls.z, to_walls.w)) > -0.002 && world.z > -0.01;
    vec2 seen = inside ? visibility(to_walls, world.z) : vec2(1.0);
    vec3 bounce = inside ? FIELD_BOUNCE : ROOM_BOUNCE;

    float head_on = clamp(dot(normal, toward), 0.0, 1.0), edge = (1.0 - head_on) * (1.0 - head_on);
    vec3 lamp = LAMP_LIGHT * (seen.x * max(dot(normal, LAMP), 0.0));
    vec3 ambient = mix(bounce, SKY_LIGHT * seen.y, 0.55 + 0.45 * normal.z);
    ambient += FILL_LIGHT * head_on * (1.0 - 0.8 * normal.z);
    vec3 base = mix(vec3(0.04), albedo, metalness);
    vec3 fresnel = base + (1.0 - base) * (edge * edge * (1.0 - roughness) * (1.0 - roughness));  // after Schlick
    float boost = 1.0 + 0.8 * metalness * (1.0 - roughness);  // without which chrome looks grey from afar
    vec3 mirrored = surroundings(reflect(-toward, normal), roughness, bounce, boost) * (0.4 + 0.6 * seen.y);
    vec3 light = albedo * (1.0 - 0.9 * metalness) * (lamp + ambient)
        + base * lamp * highlight(normal, toward, roughness)
        + fresnel * mirrored * mix(1.0 - roughness, 1.0, metalness);
    return tone_mapped(max(light * arriving + albedo * material.z, 0.0));
}
