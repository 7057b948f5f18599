export const effect = () => {};
