import type { RequestHandlerExtra } from "@modelcontextprotocol/sdk/shared/protocol.js";
import type { ServerNotification, ServerRequest } from "@modelcontextprotocol/sdk/types.js";

export type Request = RequestHandlerExtra<ServerRequest, ServerNotification>;

/** A client may give up on a call that is silent, so the last step is repeated. */
const REPEAT_MILLISECONDS = 5000;

/** Tells a client that asked for it how far its call is. The number only counts the notices: no total is known. */
export function startProgress({ _meta, sendNotification }: Request): { tell(step: string): void; end(): void } {
  const progressToken = _meta?.progressToken;
  if (progressToken === undefined) return { tell() {}, end() {} };
  let progress = 0;
  let message = "Waiting for an earlier call to end";
  const send = (): void => {
    progress += 1;
    // A client that has gone is noticed where its stream closes.
    sendNotification({ method: "notifications/progress", params: { progressToken, progress, message } }).catch(
      () => {},
    );
  };
  const timer = setInterval(send, REPEAT_MILLISECONDS);
  return {
    tell(step) {
      if (step === message) return;
      message = step;
      send();
    },
    end: () => clearInterval(timer),
  };
}
