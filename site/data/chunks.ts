// Unpacks a chunk when it is first asked for: from the page itself, or in a site, from a script beside it.
import type { Chunks } from "../../src/render/chunks.ts";

const loaded = new Map<string, Promise<unknown>>();

function fetched(name: string): Promise<string> {
  // A script element works from file:// too, where fetch does not.
  return new Promise((resolve, reject) => {
    const script: HTMLScriptElement & { chunk?: string } = document.createElement("script");
    script.src = `data/${name}.js?v=${document.documentElement.dataset.stamp}`;
    script.onload = script.onerror = () => {
      script.remove();
      if (script.chunk) resolve(script.chunk);
      else reject(new Error(`data/${name}.js could not be loaded. Publish the whole site folder, then reload.`));
    };
    document.head.append(script);
  });
}

function bytesOf(base64: string): Uint8Array<ArrayBuffer> {
  // Many times faster, where the browser has it.
  const native = (Uint8Array as { fromBase64?(text: string): Uint8Array<ArrayBuffer> }).fromBase64?.(base64);
  if (native) return native;
  const binary = atob(base64);
  return new Uint8Array(binary.length).map((_, at) => binary.charCodeAt(at));
}

export async function chunkText(name: string): Promise<string> {
  const bytes = bytesOf(document.getElementById(`chunk-${name}`)?.textContent ?? (await fetched(name)));
  const stream = new Response(bytes).body as ReadableStream;
  return new Response(stream.pipeThrough(new DecompressionStream("gzip"))).text();
}

export function loadChunk<Name extends keyof Chunks>(name: Name): Promise<Chunks[Name]> {
  const loading = loaded.get(name) ?? chunkText(name).then(JSON.parse);
  loaded.set(name, loading);
  loading.catch(() => loaded.delete(name));
  return loading as Promise<Chunks[Name]>;
}
