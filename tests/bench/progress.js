/** Tells on stderr what is running: on one line that is rewritten in a terminal, and line by line in a log. */
export class Progress {
  #start = performance.now();

  show(text) {
    const line = `[${Math.round((performance.now() - this.#start) / 1000)} s] ${text}`;
    this.clear();
    process.stderr.write(process.stderr.isTTY ? line.slice(0, (process.stderr.columns || 80) - 1) : `${line}\n`);
  }

  clear() {
    if (process.stderr.isTTY) process.stderr.write("\r\x1b[K");
  }
}
