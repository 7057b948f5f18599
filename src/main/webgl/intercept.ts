export type Method = (this: unknown, ...values: unknown[]) => unknown;

/** Puts a proxy in place of a method or a constructor, so that it keeps its name, its length and its statics. */
export function intercept(holder: object | undefined, name: string, handler: ProxyHandler<Method>): void {
  const members = holder as Record<string, Method> | undefined;
  const original = members?.[name];
  if (!members || !original) return;
  members[name] = new Proxy(original, handler);
  if (handler.construct) original.prototype.constructor = members[name];
}
