// Queries and sync objects. Their results appear only once the app has returned to the event loop.
import * as GL from "../../gl-enums/index.ts";
import type { Context } from "../context/context.ts";
import { checkEnum, invalidEnum, invalidOperation, invalidValue } from "../errors.ts";
import { type Calls, command, getter } from "../idl/entry.ts";
import { GLenum, GLintptr, GLuint, GLuint64, WebGLQuery, WebGLSync } from "../idl/types.ts";
import { Measurement, Query, Sync } from "../objects/query.ts";
import { creator, deleter, tester } from "./lifetimes.ts";

const TARGETS = [GL.ANY_SAMPLES_PASSED, GL.ANY_SAMPLES_PASSED_CONSERVATIVE, GL.TRANSFORM_FEEDBACK_PRIMITIVES_WRITTEN];

/** The two kinds of occlusion query share a slot. */
function slotOf(target: number): "primitivesQuery" | "occlusionQuery" {
  checkEnum("target", target, TARGETS);
  return target === GL.TRANSFORM_FEEDBACK_PRIMITIVES_WRITTEN ? "primitivesQuery" : "occlusionQuery";
}

function activeQuery(gl: Context, target: number): Query | undefined {
  const query = gl[slotOf(target)];
  return query?.target === target ? query : undefined;
}

function isActive(gl: Context, query: Query): boolean {
  return query === gl.occlusionQuery || query === gl.primitivesQuery;
}

export const queryCalls = {
  webgl2: {
    createQuery: creator((gl) => new Query(gl)),
    isQuery: tester(WebGLQuery),
    deleteQuery: deleter(WebGLQuery, (gl, query) => {
      if (isActive(gl, query)) gl[slotOf(query.target)] = null;
    }),
    beginQuery: command([GLenum, WebGLQuery], (gl, target, query) => {
      gl.checkUsable(query);
      const slot = slotOf(target);
      if (gl[slot]) throw invalidOperation("a query of this kind is already active");
      if (query.wasBound && query.target !== target) throw invalidOperation("the query was used with another target");
      query.wasBound = true;
      query.target = target;
      query.measurement = new Measurement();
      gl[slot] = query;
    }),
    endQuery: command([GLenum], (gl, target) => {
      const query = activeQuery(gl, target);
      if (!query) throw invalidOperation("no query of this kind is active");
      query.measurement.fence = gl.createFence();
      gl[slotOf(target)] = null;
    }),
    getQuery: getter([GLenum, GLenum], (gl, target, name) => {
      checkEnum("parameter", name, [GL.CURRENT_QUERY]);
      return activeQuery(gl, target)?.handle ?? null;
    }),
    getQueryParameter: getter([WebGLQuery, GLenum], (gl, query, name) => {
      gl.checkUsable(query);
      const { fence, anyPassed, primitivesWritten } = query.measurement;
      if (!fence) throw invalidOperation("the query has not ended");
      if (name === GL.QUERY_RESULT_AVAILABLE) return fence.isSignaled;
      if (name === GL.QUERY_RESULT) return fence.isSignaled ? primitivesWritten + Number(anyPassed) : 0;
      throw invalidEnum("parameter", name);
    }),

    fenceSync: getter([GLenum, GLuint], (gl, condition, flags) => {
      checkEnum("condition", condition, [GL.SYNC_GPU_COMMANDS_COMPLETE]);
      if (flags !== 0) throw invalidValue("flags must be 0");
      return new Sync(gl, gl.createFence()).handle;
    }),
    isSync: tester(WebGLSync),
    deleteSync: deleter(WebGLSync),
    clientWaitSync: getter(
      [WebGLSync, GLuint, GLuint64],
      (gl, sync, flags, timeout) => {
        gl.checkUsable(sync);
        if (flags & ~GL.SYNC_FLUSH_COMMANDS_BIT) throw invalidValue("flags must be 0 or SYNC_FLUSH_COMMANDS_BIT");
        if (timeout > 0) throw invalidOperation("timeout is above MAX_CLIENT_WAIT_TIMEOUT_WEBGL, which is 0");
        return sync.fence.isSignaled ? GL.ALREADY_SIGNALED : GL.TIMEOUT_EXPIRED;
      },
      GL.WAIT_FAILED,
    ),
    // The device works in order, so it has nothing to wait for.
    waitSync: command([WebGLSync, GLuint, GLintptr], (gl, sync, flags, timeout) => {
      gl.checkUsable(sync);
      if (flags !== 0 || timeout !== GL.TIMEOUT_IGNORED)
        throw invalidValue("flags must be 0, and timeout TIMEOUT_IGNORED");
    }),
    getSyncParameter: getter([WebGLSync, GLenum], (gl, sync, name) => {
      gl.checkUsable(sync);
      switch (name) {
        case GL.OBJECT_TYPE:
          return GL.SYNC_FENCE;
        case GL.SYNC_STATUS:
          return sync.fence.isSignaled ? GL.SIGNALED : GL.UNSIGNALED;
        case GL.SYNC_CONDITION:
          return GL.SYNC_GPU_COMMANDS_COMPLETE;
        case GL.SYNC_FLAGS:
          return 0;
      }
      throw invalidEnum("parameter", name);
    }),
  },
} satisfies Calls;
