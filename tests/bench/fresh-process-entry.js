async function answer({ moduleUrl, exportName, args }) {
  try {
    return { result: await (await import(moduleUrl))[exportName](...args) };
  } catch (error) {
    return { error: error.stack };
  }
}

process.once("message", async (call) => process.send(await answer(call), () => process.exit()));
