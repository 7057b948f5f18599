// What `rastile` exports on every platform. Each name here is kept for good.

export * from "../core/animation/index.ts";
export * from "../core/cells/index.ts";
export { type ErrorCode, RastileError } from "../core/errors.ts";
export type { MorphTarget } from "../core/geometry/deformation.ts";
export { Geometry, type GeometryOptions, type VertexArrays } from "../core/geometry/geometry.ts";
export {
  type BoxOptions,
  boxGeometry,
  type ConeOptions,
  type CylinderOptions,
  coneGeometry,
  cylinderGeometry,
  type PlaneOptions,
  planeGeometry,
  type SphereOptions,
  sphereGeometry,
} from "../core/geometry/shapes.ts";
export * from "../core/helpers/index.ts";
export { Box3 } from "../core/math/box3.ts";
export type { Color } from "../core/math/color.ts";
export { Mat4, type Mat4Like } from "../core/math/mat4.ts";
export { Quat, type QuatLike, type RotationOrder } from "../core/math/quat.ts";
export { Vec3, type Vec3Like } from "../core/math/vec3.ts";
export type { Picked } from "../core/pipeline/id-map.ts";
export type { FrameStats, StageName, ThreadStats, TimelineEntry } from "../core/pipeline/statistics.ts";
export * from "../core/queries/index.ts";
export { ArrayCamera } from "../core/scene/array-camera.ts";
export {
  type Camera,
  type CameraViewport,
  OrthographicCamera,
  type OrthographicCameraOptions,
  PerspectiveCamera,
  type PerspectiveCameraOptions,
} from "../core/scene/cameras.ts";
export type { ClippingPlane } from "../core/scene/clipping.ts";
export { Lines, type LinesOptions, Mesh, Points } from "../core/scene/drawables.ts";
export { InstancedMesh } from "../core/scene/instanced-mesh.ts";
export { InstancedSprite } from "../core/scene/instanced-sprite.ts";
export { Layers } from "../core/scene/layers.ts";
export {
  AmbientLight,
  DirectionalLight,
  type DirectionalLightOptions,
  EnvironmentLight,
  type EnvironmentLightOptions,
  HemisphereLight,
  type HemisphereLightOptions,
  type LightOptions,
  PointLight,
  type PointLightOptions,
  SpotLight,
  type SpotLightOptions,
} from "../core/scene/lights.ts";
export { Material, type MaterialOptions } from "../core/scene/material.ts";
export { Group, type SceneNode } from "../core/scene/node.ts";
export type { SamplerOptions } from "../core/scene/sampler.ts";
export { Scene, type SceneFog, type ToneMapping } from "../core/scene/scene.ts";
export { Skin, type SkinOptions } from "../core/scene/skin.ts";
export { Sprite } from "../core/scene/sprite.ts";
export { type TexelRect, Texture, type TextureOptions } from "../core/scene/texture.ts";
export type { UvTransform, UvTransforms } from "../core/scene/uv-transform.ts";
export * from "../core/voxels/index.ts";
export { CanvasTexture } from "./canvas-texture.ts";
export * from "./controls/index.ts";
export type { Pixels } from "./pixels.ts";
export type { CaptureOptions, RasterMode, RendererOptions, RenderOptions } from "./renderer/options.ts";
export type { Renderer } from "./renderer/renderer.ts";
