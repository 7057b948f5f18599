// The studio's options as attributes, which are named as the command's flags are.
import { checkStudioOptions, STUDIO_OPTION_NAMES, type StudioOptions } from "../studio/options.ts";

type OptionName = keyof StudioOptions;

const NUMBERS: readonly OptionName[] = [
  "azimuth",
  "elevation",
  "fov",
  "margin",
  "exposure",
  "environmentRotation",
  "backgroundBlurriness",
  "time",
];
/** The value that each of these takes if its attribute is there. */
const SWITCHES: StudioOptions = { orthographic: true, wireframe: true, shadow: false, smooth: false };

function attributeFor(name: OptionName): string {
  return (SWITCHES[name] === false ? "no-" : "") + name.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`);
}

export const STUDIO_ATTRIBUTES = STUDIO_OPTION_NAMES.map(attributeFor);

export function toAttributes(options: StudioOptions): Record<string, string> {
  const given = STUDIO_OPTION_NAMES.filter(
    (name) => options[name] !== undefined && options[name] === (SWITCHES[name] ?? options[name]),
  );
  return Object.fromEntries(given.map((name) => [attributeFor(name), name in SWITCHES ? "" : String(options[name])]));
}

/** An attribute with a bad value is reported, and its option keeps the default. */
export function fromAttributes(element: Element, report: (error: unknown) => void): StudioOptions {
  const options: StudioOptions = {};
  for (const name of STUDIO_OPTION_NAMES) {
    // Its attribute is a URL, and its option is the picture from there.
    if (name === "environment") continue;
    const text = element.getAttribute(attributeFor(name));
    if (text === null || (text === "" && !(name in SWITCHES))) continue;
    const isNumber = NUMBERS.includes(name) && !Number.isNaN(Number(text));
    try {
      Object.assign(options, checkStudioOptions({ [name]: SWITCHES[name] ?? (isNumber ? Number(text) : text) }));
    } catch (error) {
      report(error);
    }
  }
  return options;
}
