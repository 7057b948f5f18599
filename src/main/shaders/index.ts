export { ShaderEffect, type ShaderEffectOptions } from "../../core/user-shaders/shader-effect.ts";
export { ShaderMaterial, type ShaderMaterialOptions } from "../../core/user-shaders/shader-material.ts";
export type { Uniform, UniformValue } from "../../core/user-shaders/uniforms.ts";
