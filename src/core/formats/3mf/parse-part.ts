import { RastileError } from "../../errors.ts";
import type { LoadContext } from "../format.ts";
import { NumberList } from "../number-list.ts";
import {
  type Finish,
  MeshData,
  type ModelObject,
  NONE,
  type Part,
  type Placement,
  type PropertyGroup,
  type Rgba,
} from "./part.ts";
import type { XmlScanner } from "./xml-scanner.ts";

const MILLIMETRES = new Map(
  Object.entries({ micron: 0.001, millimeter: 1, centimeter: 10, inch: 25.4, foot: 304.8, meter: 1000 }),
);
/** Those that are read, and those that only add to a mesh what does not show. */
const KNOWN_EXTENSIONS = /\/(core|material|production|slice|trianglesets)\/\d{4}\/\d\d$/;
/** What extensions put in an object besides triangles, by the element's name. */
const OTHER_SHAPES = new Map(
  Object.entries({
    beamlattice: "beam lattices",
    booleanshape: "boolean shapes",
    displacementmesh: "displaced meshes",
    levelset: "level sets",
  }),
);
/** Older versions list them as settings, with no prefix. */
const CURA_MODIFIERS = /^(cura:)?(anti_overhang|cutting|infill)_mesh$/;
const MAX_LAYERS = 8;
const MAX_IOR = 2.333;

export function parseColor(text: string): Rgba | undefined {
  const [, rgb, alpha = "ff"] = /^#?([\da-f]{6})([\da-f]{2})?$/i.exec(text.trim()) ?? [];
  return rgb ? Number.parseInt(rgb + alpha, 16) : undefined;
}

/** Fills a `Part` from the elements that it is shown. Those of other extensions are passed over. */
export class PartParser {
  readonly part: Part;
  readonly #xml: XmlScanner;
  readonly #context: LoadContext;
  #unit = 1;
  /** The resource that the cursor is in. */
  #object: ModelObject | undefined;
  #mesh: MeshData | undefined;
  #group: PropertyGroup | undefined;
  #finishes: Finish[] | undefined;
  #displayId = NONE;

  constructor(xml: XmlScanner, context: LoadContext) {
    this.#xml = xml;
    this.#context = context;
    const [objects, groups, textures, finishes] = [new Map(), new Map(), new Map(), new Map()];
    this.part = { name: xml.fileName, objects, groups, textures, finishes, items: [], leftOut: new Set() };
  }

  visit(): void {
    const { name, parent } = this.#xml;
    if (this.#mesh && name === "triangle") this.#readTriangle(this.#mesh);
    else if (this.#mesh && name === "vertex") this.#readVertex(this.#mesh);
    else if (parent === "") this.#readModel();
    else if (parent === "resources" || parent === "model") this.#readResource();
    else if (parent === "build" && name === "item") this.part.items.push(this.#readPlacement());
    else if (this.#object) this.#readInObject(this.#object);
    else if (this.#group) this.#readProperty(this.#group);
    else this.#finishes?.push(this.#readFinish());
  }

  #readModel(): void {
    const xml: XmlScanner = this.#xml;
    if (xml.name !== "model") xml.fail(`it holds <${xml.name}>, and not a 3MF <model>`);
    const unit = xml.string("unit") || "millimeter";
    this.#unit =
      MILLIMETRES.get(unit) ?? xml.fail(`its unit "${unit}" is none of ${[...MILLIMETRES.keys()].join(", ")}`);
    for (const prefix of xml.string("requiredextensions")?.match(/\S+/g) ?? []) {
      const extension = xml.string(`xmlns:${prefix}`) ?? prefix;
      if (KNOWN_EXTENSIONS.test(extension)) continue;
      const what = /beamlattice/.test(extension) ? "has beam lattices, and so " : "";
      throw new RastileError(
        "unsupported",
        `${xml.fileName} ${what}requires an extension that is not supported: ${extension}`,
      );
    }
  }

  #readResource(): void {
    const { part } = this;
    const xml = this.#xml;
    this.#object = this.#mesh = this.#finishes = undefined;
    this.#group = this.#startGroup();
    if (this.#group) part.groups.set(xml.index("id"), this.#group);
    else if (xml.name === "object") {
      this.#object = {
        id: xml.index("id"),
        name: xml.string("name") ?? "",
        isModifier: false,
        isOther: xml.string("type") === "other",
        groupId: xml.string("pid") ? xml.index("pid") : NONE,
        propertyIndex: xml.string("pindex") ? xml.index("pindex") : 0,
        components: [],
      };
      part.objects.set(this.#object.id, this.#object);
    } else if (xml.name === "texture2d") {
      const tileStyles = ["tilestyleu", "tilestylev"].map((name) => xml.string(name) ?? "wrap");
      part.textures.set(xml.index("id"), {
        path: xml.required("path"),
        tileStyles,
        filter: xml.string("filter") ?? "",
      });
    } else if (/^(pbmetallic|pbspecular|translucent)displayproperties$/.test(xml.name)) {
      this.#finishes = [];
      part.finishes.set(xml.index("id"), this.#finishes);
    } else return;
    this.#countObject();
  }

  #startGroup(): PropertyGroup | undefined {
    const xml = this.#xml;
    switch (xml.name) {
      case "basematerials":
        this.#displayId = xml.index("displaypropertiesid", NONE);
        return { kind: "base", materials: [] };
      case "colorgroup":
        return { kind: "colors", colors: new NumberList(Int32Array) };
      case "texture2dgroup":
        return { kind: "uvs", textureId: xml.index("texid"), uvs: new NumberList(Float32Array) };
      case "compositematerials":
        return { kind: "composite", baseId: xml.index("matid"), indices: xml.numbers("matindices"), weights: [] };
      case "multiproperties": {
        const [groupIds, methods] = [xml.numbers("pids"), xml.string("blendmethods")?.trim().split(/\s+/) ?? []];
        if (groupIds.length > MAX_LAYERS) xml.fail(`a multiproperties group has over ${MAX_LAYERS} layers`);
        return { kind: "multi", groupIds, methods, indices: new NumberList(Int32Array) };
      }
      default:
        return undefined;
    }
  }

  #readProperty(group: PropertyGroup): void {
    const xml = this.#xml;
    if (group.kind === "colors" && xml.name === "color") group.colors.push(this.#readColor("color"));
    else if (group.kind === "uvs" && xml.name === "tex2coord") {
      for (const axis of "uv") group.uvs.push(xml.number(axis));
    } else if (group.kind === "multi" && xml.name === "multi") {
      const indices = xml.numbers("pindices");
      for (const layer of group.groupIds.keys()) group.indices.push(indices[layer] ?? 0);
    } else if (group.kind === "base" && xml.name === "base") {
      this.#countObject();
      const [name, color] = [xml.string("name") ?? "", this.#readColor("displaycolor")];
      group.materials.push({ name, color, displayId: xml.index("displaypropertiesid", this.#displayId) });
    } else if (group.kind === "composite" && xml.name === "composite") {
      this.#countObject();
      group.weights.push(xml.numbers("values"));
    }
  }

  #readColor(name: string): Rgba {
    const text = this.#xml.required(name);
    return parseColor(text) ?? this.#xml.fail(`${name} must be such as #RRGGBB, not "${text.slice(0, 40)}"`);
  }

  #readFinish(): Finish {
    this.#countObject();
    const fraction = (name: string, fallback: number) =>
      Math.min(Math.max(this.#xml.number(name, fallback), 0), 1) || 0;
    if (this.#xml.name === "translucent") {
      // It has an index for each of red, green and blue.
      const [, ior = 1] = this.#xml.string("refractiveindex") ? this.#xml.numbers("refractiveindex") : [];
      return { transmission: 1, ior: Math.min(Math.max(ior, 1), MAX_IOR), roughness: fraction("roughness", 0) };
    }
    return { metalness: fraction("metallicness", 0), roughness: fraction("roughness", 1 - fraction("glossiness", 0)) };
  }

  #readInObject(object: ModelObject): void {
    const xml = this.#xml;
    if (xml.name === "mesh") this.#mesh = object.mesh = new MeshData();
    else if (xml.name === "component") object.components.push(this.#readPlacement());
    else if (OTHER_SHAPES.has(xml.name)) this.#leaveOut(OTHER_SHAPES.get(xml.name) as string);
    else if (CURA_MODIFIERS.test(xml.string(xml.name === "setting" ? "key" : "name") ?? "")) {
      object.isModifier ||= xml.text().toLowerCase() === "true";
    }
  }

  #leaveOut(shapes: string): void {
    this.part.leftOut.add(shapes);
    this.#context.warn(`${this.part.name} has ${shapes}, which are not supported, and are left out`);
  }

  /** The file lists a row for where each axis goes, and one for the origin. */
  #readPlacement(): Placement {
    const xml = this.#xml;
    this.#countObject();
    const rows = xml.string("transform")?.trim() ? xml.numbers("transform") : undefined;
    if (rows && rows.length !== 12) xml.fail(`a transform must have 12 numbers, not ${rows.length}`);
    if (rows?.some((value) => Math.abs(value) > 1e15)) xml.fail("a transform has a number that is too large");
    const axes = rows && [0, 3, 6].flatMap((start) => [...rows.slice(start, start + 3), 0]);
    const matrix = rows && axes?.concat([...rows.slice(9).map((length) => length * this.#unit), 1]);
    return { objectId: xml.index("objectid"), path: xml.string(":path"), matrix };
  }

  #readVertex({ positions }: MeshData): void {
    const xml = this.#xml;
    this.#context.budget.vertices.spend(1, xml.fileName);
    positions.push3(xml.number("x") * this.#unit, xml.number("y") * this.#unit, xml.number("z") * this.#unit);
  }

  #readTriangle(mesh: MeshData): void {
    const xml = this.#xml;
    const { positions, indices, properties, paint } = mesh;
    const triangle = indices.length / 3;
    this.#context.budget.triangles.spend(1, xml.fileName);
    const first = xml.index("v1");
    const second = xml.index("v2");
    const third = xml.index("v3");
    const highest = Math.max(first, second, third);
    if (3 * highest >= positions.length) {
      xml.fail(`a triangle uses vertex ${highest}, but its mesh has ${positions.length / 3}, counted from 0`);
    }
    indices.push3(first, second, third);
    if (xml.attributeCount === 3) return;

    const [ownGroup, property] = [xml.index("pid", NONE), xml.index("p1", NONE)];
    if (property !== NONE || ownGroup !== NONE) {
      const { groupId, propertyIndex } = this.#object as ModelObject;
      const index = property !== NONE ? property : ownGroup === groupId ? propertyIndex : 0;
      while (properties.length < 4 * triangle) properties.push(NONE);
      properties.push(ownGroup === NONE ? groupId : ownGroup);
      properties.push3(index, xml.index("p2", index), xml.index("p3", index));
    }
    const code = xml.string("paint_color") ?? xml.string(":mmu_segmentation");
    if (!code) return;
    while (paint.length < triangle) paint.push("");
    paint.push(code);
  }

  #countObject(): void {
    this.#context.budget.objects.spend(1, this.#xml.fileName);
  }
}
