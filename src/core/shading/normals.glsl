// The directions at a pixel: toward the camera, and the normal as a normal map or a bump map bends it.
#include "inputs.glsl"
#include "math.glsl"

vec3 viewVector() {
  float isPerspective = float(camera.isPerspective);
  return unit(position() * -isPerspective + vec3(0, 0, 1.0 - isPerspective));
}

/** How far the normal turns from one pixel to the next. */
float curvature() {
  return pixelFloat(batch.details, SURFACE_DETAILS_BYTES, SURFACE_DETAILS_CURVATURE);
}

/** As glTF defines it: the bitangent is the cross product of the normal and the tangent, times the tangent's w. */
mat3 storedTangentFrame(vec3 normal) {
  vec4 tangent = pixelVec4(batch.details, SURFACE_DETAILS_BYTES, SURFACE_DETAILS_TANGENT_X);
  vec3 bitangent = cross(normal, tangent.xyz);
  return mat3(unit(tangent.xyz), bitangent * (inverseLength(bitangent) * tangent.w), normal);
}

/**
 * A triangle's lines of equal u and of equal v, crossed with the pixel's normal, give the directions in which u and v
 * grow. So the tangents follow a smooth surface with no attribute of their own. To save divisions, the normal is scaled
 * up where they would be scaled down.
 */
mat3 uvTangentFrame(vec3 normal) {
  vec3 tangent = cross(pixelVec3(batch.details, SURFACE_DETAILS_BYTES, SURFACE_DETAILS_TANGENT_X), normal);
  vec3 bitangent = cross(pixelVec3(batch.details, SURFACE_DETAILS_BYTES, SURFACE_DETAILS_BITANGENT_X), normal);
  vec2 squares = vec2(dot(tangent, tangent), dot(bitangent, bitangent));
  if (material.hasUnitTangents) {
    vec2 lengths = sqrt(squares + 1e-14);
    return mat3(tangent * lengths.y, bitangent * lengths.x, normal * (lengths.x * lengths.y));
  }
  return mat3(tangent, bitangent, normal * sqrt(max(squares.x, squares.y) + 1e-14));
}

/** Around a unit normal. Its three axes may share any scale. */
mat3 tangentFrame(vec3 normal) {
  return batch.hasStoredTangents ? storedTangentFrame(normal) : uvTangentFrame(normal);
}

vec3 mappedNormal(mat3 frame, vec3 mapped, vec2 scale) {
  vec3 size = vec3(scale, 1);
  return unit(frame * (mapped * (2.0 * size) - size));
}

/** Tilts the normal by how the height changes from one pixel to the next (Mikkelsen), as three.js measures it. */
vec3 bumpedNormal(vec3 normal, vec3 view) {
  // A step across or up the screen, slid along the line of sight into the tangent plane.
  float nDotV = dot(normal, view);
  vec3 across = unit(vec3(nDotV, 0, 0) - normal.x * view);
  vec3 up = unit(vec3(0, nDotV, 0) - normal.y * view);
  vec2 rise = (vec2(texel(BUMP_RIGHT).r, texel(BUMP_ABOVE).r) - texel(MAP_SLOT_BUMP).r) * material.bumpScale;
  float area = abs(dot(across, cross(up, normal)));
  return unit(normal * area - cross(rise.x * up - rise.y * across, normal));
}

vec3 shadingNormal(vec3 view) {
  vec3 normal = unit(vertexNormal());
  if (hasMap(MAP_SLOT_NORMAL)) {
    vec2 scale = vec2(material.normalScaleX, material.normalScaleY);
    normal = mappedNormal(tangentFrame(normal), texel(MAP_SLOT_NORMAL).xyz, scale);
  } else if (hasMap(MAP_SLOT_BUMP)) {
    normal = bumpedNormal(normal, view);
  }
  return normal;
}
