import { type Color, Group, Material, Mesh, planeGeometry } from "rastile";
import { ShaderMaterial } from "rastile/shaders";
import { paint } from "../../content/textures.ts";
import { smoothstep } from "../numbers.ts";
import { HAZE, SEALIGHT, ZENITH } from "../scenery/daylight.ts";
import { airframeGeometry, canopyGeometry } from "./airframe.ts";
import canopy from "./canopy.glsl?raw";
import paintwork from "./livery.glsl?raw";
import varnish from "./varnish.glsl?raw";

export type Livery = Record<"paint" | "trim" | "badge", Color>;

/** Three blurred blades with yellow tips. */
function propeller(): Mesh {
  const map = paint(64, (u, v) => {
    const [radius, angle] = [2 * Math.hypot(u - 0.5, v - 0.5), Math.atan2(v - 0.5, u - 0.5)];
    const alpha = (30 + 110 * (0.5 + 0.5 * Math.sin(3 * angle)) ** 3) * smoothstep(1, 0.94, radius);
    return radius > 0.86 ? [255, 214, 90, alpha] : [30, 30, 34, alpha];
  });
  const material = new Material({ map, shading: "unlit", blending: "alpha", side: "double" });
  const disc = new Mesh(planeGeometry({ width: 3.5, depth: 3.5 }), material);
  disc.name = "propeller";
  disc.position.z = -3.8;
  disc.rotation.x = Math.PI / 2;
  disc.castsShadows = false;
  return disc;
}

function varnished(surface: string, roughness: number, colors: Partial<Livery>): ShaderMaterial {
  const uniforms = { ...colors, haze: HAZE, zenith: ZENITH, sealight: SEALIGHT };
  return new ShaderMaterial({ shading: "pbr", roughness, surface: varnish + surface, uniforms });
}

/** Its parts are named "airframe" and "propeller". Clone it for each aircraft. */
export function createFighter(livery: Livery): Group {
  const [skin, glass] = [varnished(paintwork, 0.36, livery), varnished(canopy, 0.18, { paint: livery.paint })];
  const airframe = Object.assign(new Mesh(airframeGeometry(), skin), { name: "airframe" });
  return new Group().add(airframe, new Mesh(canopyGeometry(), glass), propeller());
}
