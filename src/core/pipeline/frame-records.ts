// The records that a frame's kernels start from.
import {
  Arena,
  Display,
  Frame,
  Framebuffer,
  LightingRecord,
  NodeColumns,
  RenderPass,
  Target,
  ViewRecord,
} from "../generated/records.ts";
import type { Heap } from "../memory/heap.ts";
import type { RecordKind } from "../memory/record-view.ts";

const KINDS = [Frame, RenderPass, Target, Arena, ViewRecord, Framebuffer, LightingRecord, Display, NodeColumns];

export const FRAME_RECORDS_BYTES: number = KINDS.reduce((sum, { BYTES }) => sum + BYTES, 0);

export interface FrameRecords {
  frame: Frame;
  /** The camera's pass. The next four are its parts. */
  pass: RenderPass;
  target: Target;
  arena: Arena;
  view: ViewRecord;
  framebuffer: Framebuffer;
  lighting: LightingRecord;
  display: Display;
  nodes: NodeColumns;
}

/** Lays the records out from `address` on, and links them. All their other fields are 0. */
export function createFrameRecords(heap: Heap, address: number): FrameRecords {
  heap.clear(address, FRAME_RECORDS_BYTES);
  const next = <View>(Kind: RecordKind<View>): View => {
    address += Kind.BYTES;
    return new Kind(heap, address - Kind.BYTES);
  };
  const [frame, pass, target, arena] = [next(Frame), next(RenderPass), next(Target), next(Arena)];
  const [view, framebuffer, lighting] = [next(ViewRecord), next(Framebuffer), next(LightingRecord)];
  const [display, nodes] = [next(Display), next(NodeColumns)];
  target.arena = arena.address;
  pass.target = target.address;
  pass.view = view.address;
  pass.framebuffer = framebuffer.address;
  frame.pass = pass.address;
  frame.lighting = lighting.address;
  frame.display = display.address;
  frame.nodes = nodes.address;
  return { frame, pass, target, arena, view, framebuffer, lighting, display, nodes };
}
