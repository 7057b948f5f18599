// The engine lights and shadows the water's own colour. What the surface mirrors is added as emissive light.
uniform sampler2D groundMap, ripples;
uniform vec3 toSun, sunlight, haze, lowSky, zenith;
uniform float time, landSize;

// Two layers of ripples drift across each other, so that neither is seen to repeat.
vec3 waves(vec2 place) {
  vec3 swell = texture(ripples, place / 310.0 + time * vec2(0.011, 0.004)).rgb;
  vec3 chop = texture(ripples, mat2(0.8, 0.6, -0.6, 0.8) * place / 53.0 - time * vec2(0.01, 0.035)).rgb;
  return swell + chop - 1.0;
}

void surface(inout Surface s) {
  vec3 wave = waves(s.position.xz);
  vec3 normal = normalize(vec3(0.3 * wave.x, 1.0, 0.3 * wave.y));
  vec3 water = texture(groundMap, s.position.xz / landSize + 0.5).rgb;

  vec3 mirrored = reflect(-s.viewDirection, normal);
  float height = abs(mirrored.y);
  vec3 sky = mix(mix(haze, lowSky, min(6.0 * height, 1.0)), zenith, height);
  float grazing = 1.0 - max(dot(normal, s.viewDirection), 0.0);
  float fresnel = 0.03 + 0.75 * grazing * grazing * grazing * grazing * grazing;

  float sunward = dot(mirrored, toSun);
  float sheen = smoothstep(0.88, 1.0, sunward);
  float spark = smoothstep(0.985, 1.0, sunward);
  vec3 glitter = 0.2 * sheen * sheen * sheen * haze + 0.6 * spark * spark * sunlight;

  // Breakers roll up the shallows in bands. Only there does the sand redden the water.
  float shore = sqrt(min(2.1 * water.r / water.g, 1.0));
  float band = fract(3.0 * shore - 0.22 * time + 0.5 * wave.z);
  float foam = smoothstep(0.8, 1.1, shore * (0.75 + 0.3 * band) + 0.25 * wave.z * shore + 0.1);
  // Far away the map blurs the land into the water, where it would foam too.
  foam *= smoothstep(0.05, 0.3, s.viewDirection.y);

  s.color = mix(water * (1.0 - fresnel) * (1.0 + 0.3 * wave.z), vec3(0.95), foam);
  s.emissive = (fresnel * sky + glitter) * (1.0 - foam);
}
