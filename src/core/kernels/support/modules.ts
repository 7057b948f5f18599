/** From the job board: runs the `entry`th function that another module exports. It is cheap enough for each batch. */
export declare function call(module: i32, entry: i32, record: usize): void;
