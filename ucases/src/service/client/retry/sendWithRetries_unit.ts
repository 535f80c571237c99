import { once } from "node:events";
import { createServer } from "node:http";
import { expect, onTestFinished, test } from "vitest";
import { sendWithRetries } from "../../../../../src/service/client/retry.ts";

/** Status 0 drops the connection. */
async function answering(...statuses: number[]): Promise<URL> {
  const server = createServer((request, response) => {
    const status = statuses.shift();
    if (status) response.writeHead(status, { location: "/elsewhere", connection: "close" }).end();
    else request.socket.destroy();
  }).listen(0, "127.0.0.1");
  await once(server, "listening");
  onTestFinished(() => void server.close());
  return new URL(`http://127.0.0.1:${server.address().port}`);
}
const POST = { method: "POST", headers: {}, body: "data" };

test("a dropped connection and a 5xx are tried again, after a longer wait each", async () => {
  const waits: number[] = [];
  const onRetry = (message: string) => waits.push(Number(/in ([\d.]+) s/.exec(message)[1]));
  expect((await sendWithRetries(await answering(0, 503, 200), { ...POST, onRetry })).status).toBe(200);
  expect(waits).toHaveLength(2);
  expect(waits[1]).toBeGreaterThan(waits[0]);
});

test.for([422, 307])("a %i is final", async (status) => {
  expect((await sendWithRetries(await answering(status, 200), POST)).status).toBe(status);
});

test("after its last try it names the address", async () => {
  const url = await answering(0, 0, 200);
  await expect(sendWithRetries(url, { ...POST, tries: 2 })).rejects.toThrow(`Cannot reach ${url.origin}`);
});
