// Walks over a tree of nodes. None of them recurses, since a chain of bones may be deeper than the stack.

interface TreeNode<Node> {
  readonly parent: Node | null;
  readonly children: readonly Node[];
  readonly childArray: readonly Node[];
}

/** The first node that matches, depth first and parents first. */
export function search<Node extends TreeNode<Node>>(root: Node, matches: (node: Node) => unknown): Node | null {
  const pending = [root];
  for (let node = pending.pop(); node; node = pending.pop()) {
    if (matches(node)) return node;
    const children = node.childArray;
    for (let index = children.length - 1; index >= 0; index--) pending.push(children[index]);
  }
  return null;
}

/** Each step costs the same however many children a node has, which `childArray` does not promise. */
function* descendantsOf<Node extends TreeNode<Node>>(root: Node): Generator<Node> {
  const parents = [root];
  for (const parent of parents) {
    for (const child of parent.children) {
      yield child;
      parents.push(child);
    }
  }
}

/**
 * No path down from `ancestor` is longer than it has descendants, so they are counted while climbing from `node`. That
 * stops at the smaller of the depth and the subtree, whether a tree is built from the top or from the bottom.
 */
export function isWithin<Node extends TreeNode<Node>>(node: Node, ancestor: Node): boolean {
  let descendants: Generator<Node> | undefined;
  for (let above = node; above !== ancestor; above = above.parent) {
    if (!above.parent || ancestor.children.length === 0) return false;
    descendants ??= descendantsOf(ancestor);
    if (descendants.next().done) return false;
  }
  return true;
}
