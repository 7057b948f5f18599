export interface Sample {
  name: string;
  /** A data URL. The model is downloaded when it is first asked for. */
  url(): Promise<string>;
}

export const CREDIT = { text: "Sample models from @pmndrs/assets, CC0", href: "https://github.com/pmndrs/assets" };

export const SAMPLES: readonly Sample[] = [
  { name: "Suzi", url: async () => (await import("@pmndrs/assets/models/suzi.glb.js")).default },
  { name: "Bunny", url: async () => (await import("@pmndrs/assets/models/bunny.glb.js")).default },
  { name: "Logo", url: async () => (await import("@pmndrs/assets/models/pmndrs.glb.js")).default },
];
