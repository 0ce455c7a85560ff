// Spreads a quad over the part of the picture that a capsule covers, or over all of it if the radius is 0.
layout(location = 0) in vec3 one;
layout(location = 2) in vec3 other;
layout(location = 3) in vec4 capsule;  // the first is its radius
layout(location = 4) in vec3 corner;  // and the pose's number
out vec2 uv;

void main() {
    vec4 pose = poses[int(corner.z)];
    mat3 turn = turn_of(pose);
    vec4 a = camera * vec4(turn * one + pose.xyz, 1.0), b = camera * vec4(turn * other + pose.xyz, 1.0);
    mat3 rows = transpose(mat3(camera));
    vec2 reach = capsule.x * vec2(length(rows[0]), length(rows[1]));
    vec2 low = min((a.xy - reach) / a.w, (b.xy - reach) / b.w), high = max((a.xy + reach) / a.w, (b.xy + reach) / b.w);
    vec2 spot = min(a.w, b.w) > capsule.x ? clamp(mix(low, high, corner.xy), -1.0, 1.0) : vec2(0.0);
    uv = capsule.x > 0.0 ? spot * 0.5 + 0.5 : corner.xy;
    gl_Position = vec4(uv * 2.0 - 1.0, 0.0, 1.0);
}
