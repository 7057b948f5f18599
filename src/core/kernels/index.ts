import { Frame } from "./records";
export function f(a: Frame): void {
  a.ambient = f32x4.mul(f32x4.splat(a.fogNear), f32x4.splat(2));
}
