// The built-in look of a bullet: its shape in its colour, with a white core.
shader_type canvas_item;

uniform int shape; // 0 is a capsule, 1 a box, 2 an ellipse, and the rest a curve's capsules

void fragment() {
	// The square is stretched over the bullet. Its slopes on the screen tell by how much.
	vec2 at = UV * 2.0 - 1.0;
	vec2 slope = vec2(length(vec2(dFdx(at.x), dFdy(at.x))), length(vec2(dFdx(at.y), dFdy(at.y))));
	float stretch = slope.y / slope.x;
	vec2 from_spine = vec2(max(abs(at.x) * stretch - (stretch - 1.0), 0.0), abs(at.y));
	// 0 in the middle, and 1 at the edge.
	float out_by = length(shape == 2 ? at : from_spine);
	if (shape == 1) {
		out_by = max(from_spine.x, from_spine.y);
	}
	// A curve has no core, which would show where its capsules overlap.
	if (shape <= 2) {
		COLOR.rgb = mix(vec3(1.0), COLOR.rgb, smoothstep(0.25, 0.65, out_by));
	}
	COLOR.a *= 1.0 - smoothstep(1.0 - 1.5 * slope.y, 1.0, out_by);
}
