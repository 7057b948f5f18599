import type { MaterialOptions } from "../../scene/material.ts";
import type { Image, LoadContext } from "../format.ts";
import type { Entry } from "./entry.ts";
import type { Textures } from "./textures.ts";

type GivenTransforms = NonNullable<MaterialOptions["uvTransforms"]>;
type MapName = keyof GivenTransforms;
type UvTransforms = { -readonly [Name in MapName]?: GivenTransforms[Name] };

export type Rgb = [red: number, green: number, blue: number];

const TEXTURE_TRANSFORM = "KHR_texture_transform";
const COLOR_MAPS: readonly MapName[] = ["map", "emissiveMap", "specularColorMap", "sheenColorMap"];

export function toColor([red, green, blue]: number[]): Rgb {
  return [Math.max(red, 0), Math.max(green, 0), Math.max(blue, 0)];
}

function uvSetOf(use: Entry): number {
  const own = use.count("texCoord", 0);
  return use.extension(TEXTURE_TRANSFORM)?.count("texCoord", own) ?? own;
}

/** Collects the options of one material from its properties and extensions. */
export class MaterialBuilder {
  readonly material: Entry;
  readonly textures: Textures;
  readonly options: MaterialOptions & { color: Rgb; opacity: number; metalness: number; roughness: number } = {
    color: [1, 1, 1],
    opacity: 1,
    metalness: 0,
    roughness: 1,
  };
  readonly #uses = new Map<MapName, Entry>();

  constructor(material: Entry, textures: Textures) {
    this.material = material;
    this.textures = textures;
  }

  setBaseColor(rgba: number[]): void {
    this.options.color = toColor(rgba);
    this.options.opacity = Math.min(Math.max(rgba[3], 0), 1);
  }

  /** The image of one of the owner's textures, if it has that texture and the image could be read. */
  imageOf(owner: Entry, key: string): Image | undefined {
    return owner.has(key) ? this.textures.imageFor(owner.child(key)) : undefined;
  }

  /** Says whether there is such a map. `image` takes the place of the file's. */
  setMap(name: MapName, owner: Entry, key: string, image = this.imageOf(owner, key)): boolean {
    if (!image) return false;
    const colorSpace = COLOR_MAPS.includes(name) ? "srgb" : "linear";
    this.options[name] = this.textures.textureFor(owner.child(key), colorSpace, image);
    this.#uses.set(name, owner.child(key));
    return true;
  }

  /** A geometry has two sets of UVs. They are the file's first two, unless the maps read others. */
  placeMaps(context: LoadContext): { uvSets: number[]; uvTransforms: UvTransforms } {
    const wanted = [...new Set([...this.#uses.values()].map(uvSetOf))];
    if (wanted.length > 2) context.warn(`${this.material.location}: only two sets of UVs are read`);
    const uvSets = wanted.some((set) => set > 1) ? wanted : [0, 1];
    const uvTransforms: UvTransforms = {};
    for (const [name, use] of this.#uses) {
      const transform = use.extension(TEXTURE_TRANSFORM);
      const uvSet = uvSets.indexOf(uvSetOf(use)) === 1 ? 1 : 0;
      if (!transform && uvSet === 0) continue;
      uvTransforms[name] = {
        uvSet,
        offset: transform?.numbers("offset", [0, 0]),
        rotation: transform?.number("rotation", 0),
        scale: transform?.numbers("scale", [1, 1]),
      };
    }
    return { uvSets, uvTransforms };
  }
}
