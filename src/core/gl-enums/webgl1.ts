// The constants of WebGL 1, by value.
