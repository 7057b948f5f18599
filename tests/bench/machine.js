import { arch, availableParallelism, cpus, platform, totalmem } from "node:os";

/** What a timing depends on besides the code. */
export function thisMachine() {
  return {
    cpu: cpus()[0]?.model.trim() ?? "unknown CPU",
    cores: availableParallelism(),
    memoryGiB: Math.round(totalmem() / 2 ** 30),
    system: `${platform()} ${arch()}`,
    node: process.versions.node,
  };
}

export function describeMachine({ cpu, cores, memoryGiB, system, node }) {
  return `${cpu}, ${cores} ${cores === 1 ? "core" : "cores"}, ${memoryGiB} GiB, ${system}, Node ${node}`;
}

/** Spare memory does not change a timing, and Node changes its compiler only between major versions. */
export function isSameMachine(a, b) {
  const traits = ({ cpu, cores, system, node }) => [cpu, cores, system, node.split(".")[0]].join("\n");
  return traits(a) === traits(b);
}
