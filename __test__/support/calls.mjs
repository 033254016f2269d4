import { openCall } from "invoke-scope";

/** Runs `body` on an open call, and closes it. */
export async function withCall(scope, options, body) {
  const call = openCall(scope, { callId: "outer", ...options });
  try {
    return await body(call);
  } finally {
    call.close();
  }
}

/** Why `call` refuses the tool, or `null`. */
export function reasonOf(call, tool, input) {
  return call.authorize(tool, input).then(
    () => null,
    (error) => error.details?.reason ?? error.code,
  );
}
