type Sets = (Float32Array | undefined)[];

/** As many as a geometry has for each vertex, and as one set of the file's has. */
const INFLUENCES = 4;

/** Of two sets of joints, keeps the four that weigh most on each vertex. */
export function heaviestInfluences([firstJoints, moreJoints]: Sets, [firstWeights, moreWeights]: Sets) {
  if (!firstJoints || !firstWeights) return {};
  if (!moreJoints || !moreWeights) return { joints: firstJoints, weights: firstWeights };
  const [joints, weights] = [firstJoints.slice(), firstWeights.slice()];
  for (let extra = 0; extra < moreWeights.length; extra++) {
    const first = extra - (extra % INFLUENCES);
    let lightest = first;
    for (let place = first + 1; place < first + INFLUENCES; place++)
      if (weights[place] < weights[lightest]) lightest = place;
    if (moreWeights[extra] <= weights[lightest]) continue;
    joints[lightest] = moreJoints[extra];
    weights[lightest] = moreWeights[extra];
  }
  return { joints, weights };
}
