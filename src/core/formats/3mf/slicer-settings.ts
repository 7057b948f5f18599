// What PrusaSlicer, Bambu Studio and their relatives keep beside the model: names, which filament prints what, and which
// meshes are not printed at all.
import { RastileError } from "../../errors.ts";
import { decodeText, type LoadContext, unavailable } from "../format.ts";
import type { Package } from "./package.ts";
import { parseColor } from "./parse-part.ts";
import type { Rgba } from "./part.ts";
import type { XmlScanner } from "./xml-scanner.ts";

const OBJECT_FILES = ["Metadata/model_settings.config", "Metadata/Slic3r_PE_model.config"];
const BAMBU_PROJECT = "Metadata/project_settings.config";
const PRUSA_PROJECT = "Metadata/Slic3r_PE.config";
const PRUSA_3_PROJECT = "Metadata/PrusaSlicer3_project.json";
const PRUSA_3_PAINT = "Metadata/Slic3r_facets_annotation.json";
const SOLID_TYPES = ["normal_part", "ModelPart"];
const NEGATIVE_TYPES = ["negative_part", "NegativeVolume"];
const MAX_FILAMENTS = 256;
/** Real ones have tens of kilobytes. */
const MAX_PROJECT_BYTES = 1 << 22;

export interface Settings {
  name?: string;
  /** Counted from 1. With 0, it is that of the object around it. */
  filament: number;
  /** False for modifiers, negative volumes, and what blocks or enforces supports. */
  isSolid: boolean;
}

/** PrusaSlicer joins an object's volumes into one mesh, and gives each a range of its triangles. */
export interface Volume extends Settings {
  first: number;
  last: number;
}

export interface ObjectSettings extends Settings {
  volumes: Volume[];
  /** Bambu Studio makes each a component. They are listed by their objects' ids, in order where they share one. */
  parts: Map<number, Settings[]>;
}

export interface SlicerSettings {
  /** By the ids of the root part's objects. */
  objects: Map<number, ObjectSettings>;
  filaments: (Rgba | undefined)[];
  /** The plate, from 0, that each build item is on, by `instanceKey`. */
  plates: Map<string, number>;
}

/** `instance` counts the build items of one object. */
export const instanceKey = (objectId: number | string, instance: number | string): string => `${objectId} ${instance}`;

/** The model can do without them, so damage is only a warning. */
export async function readSlicerSettings(parts: Package, context: LoadContext): Promise<SlicerSettings> {
  const objects = new Map<number, ObjectSettings>();
  const plates = new Map<string, number>();
  const warn = (error: unknown): [] => {
    context.warn(`The slicer's settings are left out. ${unavailable(error).message}`);
    return [];
  };
  for (const path of OBJECT_FILES.filter((each) => parts.has(each))) {
    const begin = (xml: XmlScanner) => {
      const [readObject, readPlate] = [objectReader(xml, objects, context), plateReader(xml, plates, context)];
      return () => (xml.name === "plate" || xml.parent === "model_instance" ? readPlate() : readObject());
    };
    await parts.scan(path, begin).catch(warn);
  }
  const filaments = await readFilaments(parts).catch(warn);
  // Programs that write for all slicers say the same in each one's file.
  if (objects.size > 0 || !parts.has(PRUSA_3_PROJECT)) return { objects, plates, filaments };
  const colors = await readPrusa3Project(parts, objects, context).catch(warn);
  return { objects, plates, filaments: colors.length > 0 ? colors : filaments };
}

/** PrusaSlicer 3 also writes its paint on the triangles, unless it has over 16 filaments. */
export async function hasSeparatePaint(parts: Package): Promise<boolean> {
  const file = parts.has(PRUSA_3_PAINT) && (await parts.read(PRUSA_3_PAINT).catch(unavailable));
  if (!file || file instanceof RastileError) return false;
  return /"mmSegmentationFacets"\s*:\s*\[\s*\{/.test(decodeText(file.bytes.subarray(0, MAX_PROJECT_BYTES)));
}

function setType(settings: Settings, type: string, context: LoadContext): void {
  settings.isSolid = SOLID_TYPES.includes(type);
  if (NEGATIVE_TYPES.includes(type)) context.warn("The slicer's negative volumes are not cut out of the model");
}

/** An extruder's own colour wins over its filament's. */
function colorsOf(own: (Rgba | undefined)[], filaments: (Rgba | undefined)[]): (Rgba | undefined)[] {
  return Array.from({ length: Math.max(own.length, filaments.length) }, (_, index) => own[index] ?? filaments[index]);
}

/** What lies at a path in JSON of any shape. */
const valueAt = (json: unknown, ...keys: string[]): unknown => keys.reduce((value, key) => Object(value)[key], json);
const listAt = (json: unknown, ...keys: string[]): unknown[] => [valueAt(json, ...keys) ?? []].flat();

/** Its volumes are components, as Bambu Studio's parts are. Gives the filaments. */
async function readPrusa3Project(
  parts: Package,
  objects: Map<number, ObjectSettings>,
  context: LoadContext,
): Promise<(Rgba | undefined)[]> {
  const { name, bytes } = await parts.read(PRUSA_3_PROJECT);
  let project: unknown;
  try {
    project = JSON.parse(decodeText(bytes.subarray(0, MAX_PROJECT_BYTES)));
  } catch (cause) {
    throw new RastileError("invalid-file", `${name} is not valid JSON, or is too long`, { cause });
  }
  const settingsOf = (json: unknown, key: string): Settings => {
    context.budget.objects.spend(1, name);
    const filament = valueAt(json, key, "extruder");
    return { filament: Number.isInteger(filament) ? (filament as number) : 0, isSolid: true };
  };
  for (const json of listAt(project, "objects")) {
    const object: ObjectSettings = { ...settingsOf(json, "object_settings"), volumes: [], parts: new Map() };
    objects.set(valueAt(json, "id") as number, object);
    for (const volume of listAt(json, "volumes")) {
      const [settings, type] = [settingsOf(volume, "volume_settings"), valueAt(volume, "type")];
      if (typeof type === "string") setType(settings, type, context);
      object.parts.set(valueAt(volume, "id") as number, [settings]);
    }
  }
  const colorsAt = (...keys: string[]) =>
    listAt(project, "config_containers", "0", "configuration", ...keys)
      .slice(0, MAX_FILAMENTS)
      .map((color) => (typeof color === "string" ? parseColor(color) : undefined));
  return colorsOf(colorsAt("project_settings", "extruder_colour"), colorsAt("filament_settings", "filament_colour"));
}

function objectReader(xml: XmlScanner, objects: Map<number, ObjectSettings>, context: LoadContext): () => void {
  let object: ObjectSettings | undefined;
  let current: Settings | undefined;
  return () => {
    const initial = { filament: 0, isSolid: true };
    if (xml.name === "object") {
      object = { ...initial, volumes: [], parts: new Map() };
      current = object;
      objects.set(xml.index("id"), object);
    } else if (xml.name === "volume" && object) {
      object.volumes.push({ ...initial, first: xml.index("firstid"), last: xml.index("lastid") });
      current = object.volumes.at(-1);
    } else if (xml.name === "part" && object) {
      current = initial;
      if (!object.parts.get(xml.index("id"))?.push(current)) object.parts.set(xml.index("id"), [current]);
      setType(current, xml.string("subtype") ?? SOLID_TYPES[0], context);
    } else {
      if (xml.name !== "metadata" || !current || !["object", "volume", "part"].includes(xml.parent)) return;
      const [key, value = ""] = [xml.string("key"), xml.string("value")];
      if (key === "name") current.name = value;
      else if (key === "extruder") current.filament = Number.parseInt(value, 10) || 0;
      else if (key === "volume_type") setType(current, value, context);
      else if (key === "modifier" && value === "1") current.isSolid = false;
      return;
    }
    context.budget.objects.spend(1, xml.fileName);
  };
}

function plateReader(xml: XmlScanner, plates: Map<string, number>, context: LoadContext): () => void {
  let plate = -1;
  let objectId = "";
  return () => {
    const [key, value = ""] = [xml.string("key"), xml.string("value")];
    if (xml.name === "plate") plate++;
    else if (key === "object_id") objectId = value;
    else if (key === "instance_id") {
      context.budget.objects.spend(1, xml.fileName);
      plates.set(instanceKey(objectId, value), plate);
    }
  };
}

async function readFilaments(parts: Package): Promise<(Rgba | undefined)[]> {
  const path = [BAMBU_PROJECT, PRUSA_PROJECT].find((each) => parts.has(each));
  if (!path) return [];
  const text = decodeText((await parts.read(path)).bytes.subarray(0, MAX_PROJECT_BYTES));
  const colorsIn = (pattern: RegExp) =>
    (pattern.exec(text)?.[1].split(/[,;]/, MAX_FILAMENTS) ?? []).map((color) => parseColor(color.replaceAll('"', "")));
  if (path === BAMBU_PROJECT) return colorsIn(/"filament_colour"\s*:\s*\[([^[\]]*)/);
  return colorsOf(colorsIn(/^; extruder_colour = (.*)/m), colorsIn(/^; filament_colour = (.*)/m));
}
